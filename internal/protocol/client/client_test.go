package client

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
)

const roleVariable = "CLIENT_TEST_ROLE"

func TestMain(m *testing.M) {
	switch role := os.Getenv(roleVariable); role {
	case "":
		os.Exit(m.Run())
	case "official":
		_ = official().Run(context.Background(), &sdk.StdioTransport{})
	default:
		serveOld(role)
	}
}

func inRole(role string) Server {
	return Program(func() (*exec.Cmd, error) {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), roleVariable+"="+role)
		return cmd, nil
	})
}

func official() *sdk.Server {
	s := sdk.NewServer(&sdk.Implementation{Name: "official", Version: "1"}, &sdk.ServerOptions{PageSize: 2})
	for _, name := range []string{"a", "b", "c", "naïve", "e"} {
		s.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"zone":{"type":"string","x-mcp-header":"Zone"}}}`)},
			func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				if token := r.Params.GetProgressToken(); token != nil {
					_ = r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: 1, Total: 2})
				}
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(r.Params.Arguments)}}}, nil
			})
	}
	return s
}

// serveOld is a server of the first revision, which treats a first message that
// is not initialize as its role says.
func serveOld(role string) {
	fmt.Println("starting up")
	for lines, begun := bufio.NewScanner(os.Stdin), false; lines.Scan(); {
		m := ObjectOf(lines.Bytes())
		reply := func(member string) { fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\r\n", m["id"], member) }
		switch method := m.Text("method"); {
		case method == "initialize":
			begun = true
			reply(`"result":{"protocolVersion":"2024-11-05","capabilities":{}}`)
		case !begun && role == "exits", method == "die":
			os.Exit(3)
		case !begun && role == "ignores", m["id"] == nil:
		case method == "hang":
			_, _ = io.Copy(io.Discard, os.Stdin)
		case method == "ignore":
		default:
			reply(`"error":{"code":-32601,"message":"unknown"}`)
		}
	}
}

func connect(t *testing.T, server Server, options Options) *Client {
	t.Helper()
	c, err := Connect(t.Context(), server, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func overLoopback(t *testing.T, handler http.Handler) Server {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return HTTP(s.URL, s.Client().Do)
}

func TestOffersTheNewestRevisions(t *testing.T) {
	if all := mcp.Revisions(); all[0] != statelessRevision || slices.DeleteFunc(all, mcp.IsStateless)[0] != handshakeRevision {
		t.Errorf("the server speaks %v", mcp.Revisions())
	}
}

func TestAgainstTheOfficialServer(t *testing.T) {
	web := func(options sdk.StreamableHTTPOptions) Server {
		s := official()
		return overLoopback(t, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s }, &options))
	}
	for name, server := range map[string]Server{
		"stdio": inRole("official"), "sessions": web(sdk.StreamableHTTPOptions{}), "stateless": web(sdk.StreamableHTTPOptions{Stateless: true}),
	} {
		for _, handshake := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " handshake=", handshake), func(t *testing.T) {
				c := connect(t, server, Options{Handshake: handshake})
				if handshake && c.stateless || c.Info.Text("name") != "official" {
					t.Errorf("revision %s, info %s", c.Revision, Encode(c.Info))
				}
				if tools, err := c.List(t.Context(), Tools); err != nil || len(tools) != 5 {
					t.Fatalf("%d tools, %v", len(tools), err)
				}
				const arguments = `{"zone":" süd "}`
				result, err := c.Do(t.Context(), Call{Method: "tools/call", Params: Object{"name": Encode("a"), "arguments": []byte(arguments)}, Progress: func(p Object) {
					if ProgressOf(p) != (backend.Progress{Done: 1, Total: 2}) {
						t.Errorf("progress %s", Encode(p))
					}
				}})
				if err != nil || ObjectOf(ObjectOf(result).Items("content")[0]).Text("text") != arguments {
					t.Errorf("%s, %v", result, err)
				}
				_, err = c.Request(t.Context(), "tools/call", Object{"name": Encode("missing")})
				if refusal, ok := errors.AsType[*Error](err); !ok || refusal.Code != -32602 {
					t.Errorf("a missing tool: %v", err)
				}
			})
		}
	}
}

func TestFallsBackToTheHandshake(t *testing.T) {
	for _, role := range []string{"refuses", "exits", "ignores"} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			stray := make(chan string, 2)
			c := connect(t, inRole(role), Options{Stray: func(line []byte) { stray <- string(line) }})
			if line := <-stray; c.Revision != "2024-11-05" || line != "starting up" {
				t.Errorf("revision %s, stray line %q", c.Revision, line)
			}
			if _, err := c.Request(t.Context(), "die", nil); err == nil || err.Error() != "the server ended (exit status 3) before it answered die" {
				t.Error(err)
			}
		})
	}
}

func TestTellsAHungServerFromASlowCall(t *testing.T) {
	for method, want := range map[string]bool{"ignore": false, "hang": true} {
		c := connect(t, inRole("refuses"), Options{Handshake: true})
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			for waiting := 0; waiting == 0; {
				c.mu.Lock()
				waiting = len(c.pending)
				c.mu.Unlock()
			}
			cancel()
		}()
		if _, err := c.Request(ctx, method, nil); !errors.Is(err, context.Canceled) || c.Hung(t.Context()) != want {
			t.Errorf("%s: %v, and hung is not %v", method, err, want)
		}
	}
}

func TestAQuestionOnStdioNeverReachesAnotherOwner(t *testing.T) {
	ask := func(context.Context, []backend.Question) ([]backend.Answer, error) { return nil, nil }
	c := &Client{pending: map[string]*pending{
		"1": {Call: &Call{Owner: "ann", Ask: ask}, number: 1}, "2": {Call: &Call{Owner: "ann", Ask: ask}, number: 2},
	}}
	question := &message{ID: []byte("7"), Method: backend.Elicit}
	if c.addressee(question, route{unknown: true}) != c.pending["2"] {
		t.Error("one owner did not get it")
	}
	c.pending["3"] = &pending{Call: &Call{Owner: "bob", Ask: ask}, number: 3}
	if c.addressee(question, route{unknown: true}) != nil || c.addressee(question, route{request: c.pending["1"]}) != c.pending["1"] {
		t.Error("with two owners, only its own stream may deliver it")
	}
}

func TestHTTPResumesAStreamAndNoticesAnEndedSession(t *testing.T) {
	var mu sync.Mutex
	var id []byte
	c := connect(t, overLoopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		m := ObjectOf(body)
		w.Header().Set("Content-Type", streamType)
		switch method := m.Text("method"); {
		case method == "initialize":
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set(sessionHeader, "s")
			_, _ = fmt.Fprintf(w, "{\n \"jsonrpc\": \"2.0\",\n \"id\": %s,\n \"result\": {}\n}", m["id"])
		case method == "slow":
			id = m["id"]
			_, _ = io.WriteString(w, "id: first\r\nretry: 1\r\ndata:\r\n\r\n")
		case r.Header.Get("Last-Event-Id") == "first" && r.Header.Get(sessionHeader) == "s":
			_, _ = fmt.Fprintf(w, ": hello\ndata: {\"jsonrpc\":\"2.0\",\"id\":%s,\ndata: \"result\":{\"a\":\ndata: 1}}\n\n", id)
		case method == "cut":
		case method == "late":
			w.WriteHeader(http.StatusNotFound)
		}
	})), Options{Handshake: true})
	if result, err := c.Request(t.Context(), "slow", nil); string(result) != `{"a":1}` {
		t.Errorf("%s, %v", result, err)
	}
	if _, err := c.Request(t.Context(), "cut", nil); err == nil || !strings.Contains(err.Error(), "closed the stream") {
		t.Error(err)
	}
	if _, err := c.Request(t.Context(), "late", nil); !errors.Is(err, ErrExpired) || c.Err() == nil {
		t.Error(err)
	}
}

// mute is a transport to a server that hears nothing.
type mute struct{}

func (mute) send(context.Context, *outgoing) {}
func (mute) close()                          {}

func TestALateQuestionNeverReachesAnotherOwner(t *testing.T) {
	ask := func(context.Context, []backend.Question) ([]backend.Answer, error) { return nil, nil }
	c := &Client{transport: mute{}, pending: map[string]*pending{"2": {Call: &Call{Owner: "bob", Ask: ask}, number: 2}}}
	reachesBob := func() bool {
		return c.addressee(&message{ID: []byte("7"), Method: backend.Elicit}, route{unknown: true}) != nil
	}
	if c.cancel("1", &Call{Owner: "ann", Ask: ask}); reachesBob() {
		t.Error("bob got a question that may be ann's")
	}
	if c.addressee(&message{ID: []byte("1")}, route{unknown: true}); !reachesBob() {
		t.Error("ann's request still counts once it is answered")
	}
	c.cancel("3", &Call{Owner: "ann", Ask: ask})
	if c.givenUp[0].at = time.Now().Add(-time.Hour); !reachesBob() {
		t.Error("ann's request counts for ever")
	}
}
