package testkit

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// An Endpoint is a server on Streamable HTTP. Its methods take further headers
// as name, value, name, value; an empty value takes a header away.
type Endpoint struct {
	URL    string
	Client *http.Client
	Header []string // sent with every request
	T      testing.TB
}

// NewEndpoint returns an Endpoint that has connections of its own.
func NewEndpoint(t testing.TB, url string) Endpoint {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: Patience}
	t.Cleanup(client.CloseIdleConnections)
	return Endpoint{URL: url, Client: client, T: t}
}

// ServeHTTP starts `mcpscript serve --http :0 args...` with more variables, and
// stops it when the test ends.
func ServeHTTP(t testing.TB, env []string, args ...string) (*Session, Endpoint) {
	t.Helper()
	cmd := exec.Command(Binary(t), append([]string{"serve", "--http", ":0"}, args...)...)
	cmd.Env = append(append(os.Environ(), "MCPSCRIPT_TOKEN="), env...)
	s := Start(t, cmd)
	t.Cleanup(s.Stop)
	const announcement = `^mcpscript: serving (https?://\S+)\n`
	s.AwaitStderr(announcement)
	return s, NewEndpoint(t, regexp.MustCompile("(?m)" + announcement).FindStringSubmatch(s.Stderr())[1])
}

// With returns an Endpoint that sends more headers.
func (e Endpoint) With(header ...string) Endpoint {
	e.Header = append(e.Header[:len(e.Header):len(e.Header)], header...)
	return e
}

// Try sends a request, and returns once the headers of its response are in.
func (e Endpoint) Try(ctx context.Context, method string, body io.Reader, header ...string) (*Reply, error) {
	r, err := http.NewRequestWithContext(ctx, method, e.URL, body)
	if err != nil {
		return nil, err
	}
	r.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for header = e.With(header...).Header; len(header) > 0; header = header[2:] {
		r.Header.Set(header[0], header[1])
	}
	maps.DeleteFunc(r.Header, func(_ string, values []string) bool { return values[0] == "" })
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	response, err := e.Client.Do(r) //nolint:bodyclose // when it has been read, or ctx ends
	if err != nil {
		return nil, err
	}
	return &Reply{response, bufio.NewReader(response.Body), e.T}, nil
}

// Do is Try for a request that must get a response.
func (e Endpoint) Do(method, body string, header ...string) *Reply {
	e.T.Helper()
	reply, err := e.Try(e.T.Context(), method, strings.NewReader(body), header...)
	if err != nil {
		e.T.Fatal(err)
	}
	return reply
}

// Post sends one message.
func (e Endpoint) Post(body string, header ...string) *Reply {
	e.T.Helper()
	return e.Do(http.MethodPost, body, header...)
}

// Initialize is the handshake of a client that can be asked questions.
const Initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"elicitation":{}},"clientInfo":{"name":"test","version":"1"}}}`

// Open returns an Endpoint that is in a new session.
func (e Endpoint) Open() Endpoint {
	e.T.Helper()
	reply := e.Post(Initialize)
	reply.Expect(http.StatusOK, `"protocolVersion":"2025-11-25"`)
	e = e.With("Mcp-Session-Id", reply.Header.Get("Mcp-Session-Id"), "MCP-Protocol-Version", "2025-11-25")
	e.Post(`{"jsonrpc":"2.0","method":"notifications/initialized"}`).Expect(http.StatusAccepted)
	return e
}

// Stateless returns a request of 2026-07-28 and its headers. The members, which
// end in a comma, go in its params.
func Stateless(method, name, members string) (body string, header []string) {
	const meta = `"_meta":{"progressToken":"p","io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	if name != "" {
		members += fmt.Sprintf(`"name":%q,`, name)
	}
	body = fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s%s}}`, method, members, meta)
	return body, []string{"MCP-Protocol-Version", "2026-07-28", "Mcp-Method", method, "Mcp-Name", name}
}

// Call calls a tool on 2026-07-28.
func (e Endpoint) Call(tool, arguments string, header ...string) *Reply {
	e.T.Helper()
	body, standard := Stateless("tools/call", tool, `"arguments":`+arguments+`,`)
	return e.Post(body, append(standard, header...)...)
}

// A Reply is a response whose body is still to be read.
type Reply struct {
	*http.Response
	lines *bufio.Reader
	t     testing.TB
}

// Expect reads the rest of the body, checks it and the status, and returns it.
func (r *Reply) Expect(status int, parts ...string) string {
	r.t.Helper()
	body, err := io.ReadAll(r.lines)
	if err != nil || r.StatusCode != status {
		r.t.Errorf("want status %d, got %d: %.2000s (error: %v)", status, r.StatusCode, body, err)
	}
	for _, part := range parts {
		if !strings.Contains(string(body), part) {
			r.t.Errorf("want %s in %.2000s", part, body)
		}
	}
	return string(body)
}

// Line returns the next line of an event stream that starts with prefix.
func (r *Reply) Line(prefix string) string {
	r.t.Helper()
	for {
		line, err := r.lines.ReadString('\n')
		if err != nil {
			r.t.Fatalf("the response (%s) has no more lines that start with %q: %v %.2000s", r.Status, prefix, err, line)
		}
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			return rest
		}
	}
}

// Event returns the next message of an event stream, which must have that method.
func (r *Reply) Event(method string) Message {
	r.t.Helper()
	m := Message{Line: r.Line("data: ")}
	if err := json.Unmarshal([]byte(m.Line), &m); err != nil || m.Method != method {
		r.t.Fatalf("want an event with the method %q, got %.2000s", method, m.Line)
	}
	return m
}
