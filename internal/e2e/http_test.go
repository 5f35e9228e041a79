package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const webTools = `
mcp.allow(env = ["*"])
def add(a: int, b: int):
    return a + b
def variable(name: str):
    return env.get(name)
def wait(path: str):
    mcp.progress(1)
    while not fs.exists(path):
        time.sleep(0.005)
    return "waited"
def ask():
    return mcp.elicit("Sure?", {"type": "object", "properties": {}})["action"]
[mcp.tool(f) for f in [add, variable, wait, ask]]
`

const addInSession = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add","arguments":{"a":1,"b":2}}}`

func serveWebTools(t *testing.T, env []string, flags ...string) (*testkit.Session, testkit.Endpoint) {
	t.Parallel()
	return testkit.ServeHTTP(t, env, append(flags, testkit.WriteFile(t, "tools.star", webTools))...)
}

func expectServing(server testkit.Endpoint) {
	server.T.Helper()
	server.Call("add", `{"a":1,"b":2}`).Expect(http.StatusOK, `"text":"3"`)
}

func addressOf(server testkit.Endpoint) string {
	u, _ := url.Parse(server.URL)
	return u.Host
}

// sendRaw opens a connection and writes the start of a request.
func sendRaw(server testkit.Endpoint, text string) net.Conn {
	conn, err := net.Dial("tcp", addressOf(server))
	if err != nil {
		server.T.Fatal(err)
	}
	server.T.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(limits.ServeStall + testkit.Patience))
	if _, err := io.WriteString(conn, text); err != nil {
		server.T.Fatal(err)
	}
	return conn
}

const rawPost = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"

func TestHTTPRefusesStrangers(t *testing.T) {
	_, stranger := serveWebTools(t, []string{"MCPSCRIPT_TOKEN=open-sesame\n"},
		"--http-host", "mcp.example.com", "--http-origin", "https://app.example.com")
	if !strings.HasPrefix(stranger.URL, "http://127.0.0.1:") {
		t.Errorf("a port alone is served at %s", stranger.URL)
	}
	server := stranger.With("Authorization", "Bearer open-sesame")
	for _, c := range []struct {
		header, value string
		status        int
		says          string
	}{
		{"Origin", "https://other.example.com", http.StatusForbidden, "--http-origin"},
		{"Host", "other.example.com", http.StatusForbidden, "--http-host"},
		{"Authorization", "", http.StatusUnauthorized, "Authorization: Bearer"},
		{"Authorization", "Bearer open-sesam", http.StatusUnauthorized, "MCPSCRIPT_TOKEN"},
		{"Origin", "https://app.example.com", http.StatusOK, `"text":"3"`},
		{"Host", "mcp.example.com", http.StatusOK, `"text":"3"`},
	} {
		server.Call("add", `{"a":1,"b":2}`, c.header, c.value).Expect(c.status, c.says)
	}
	stranger.URL = strings.Replace(stranger.URL, "/mcp", "/healthz", 1)
	stranger.Do(http.MethodGet, "", "Host", "probe").Expect(http.StatusOK, "ok")
}

func TestScriptsCannotReadTheServersSecrets(t *testing.T) {
	_, server := serveWebTools(t, []string{"MCPSCRIPT_TOKEN=secret", "MCPSCRIPT_STATE_KEY=secret", "PLAIN=visible"},
		"--allow-env", "MCPSCRIPT_*")
	server = server.With("Authorization", "Bearer secret")
	server.Call("variable", `{"name":"PLAIN"}`).Expect(http.StatusOK, "visible")
	for _, name := range []string{"MCPSCRIPT_TOKEN", "MCPSCRIPT_STATE_KEY"} {
		server.Call("variable", `{"name":"`+name+`"}`).Expect(http.StatusOK, `"isError":true`, "is not allowed")
	}
}

func TestHTTPRefusesWhatIsTooLarge(t *testing.T) {
	_, server := serveWebTools(t, nil)
	expectStatus := func(conn net.Conn, status string) {
		t.Helper()
		if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.HasPrefix(line, "HTTP/1.1 "+status) {
			t.Errorf("want %s, got %q (error: %v)", status, line, err)
		}
		expectServing(server)
	}
	expectStatus(sendRaw(server, fmt.Sprintf("%sContent-Length: %d\r\n\r\n", rawPost, limits.LineBytes+1)), "413")
	spaces := strings.Repeat(" ", limits.LineBytes+1)
	expectStatus(sendRaw(server, fmt.Sprintf("%sTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", rawPost, len(spaces), spaces)), "413")
	expectStatus(sendRaw(server, rawPost+"Padding: "+strings.Repeat("x", 2*limits.ServeHeaderBytes)+"\r\n\r\n"), "431")

	server.Post(testkit.Initialize+spaces[:limits.LineBytes-len(testkit.Initialize)]).Expect(http.StatusOK, "serverInfo")
}

func TestHTTPDropsStalledRequests(t *testing.T) {
	_, server := serveWebTools(t, nil)
	silent, inHeaders := sendRaw(server, ""), sendRaw(server, rawPost)
	inBody := sendRaw(server, rawPost+"Content-Length: 100\r\n\r\n{")
	expectServing(server)
	for conn, says := range map[net.Conn]string{silent: "", inHeaders: "", inBody: "HTTP/1.1 408"} {
		if got, err := io.ReadAll(conn); err != nil || !strings.HasPrefix(string(got), says) {
			t.Errorf("want %q and a closed connection, got %q (error: %v)", says, got, err)
		}
	}
	expectServing(server)
}

func TestAbandonedSessionsAreBounded(t *testing.T) {
	_, server := serveWebTools(t, nil)
	working := server.Open()
	ids := make([]string, 10_000)
	inParallel(len(ids), 8, func(i int) {
		reply, err := server.Try(t.Context(), http.MethodPost, strings.NewReader(testkit.Initialize))
		if err != nil {
			t.Error(err)
			return
		}
		reply.Expect(http.StatusOK)
		ids[i] = reply.Header.Get("Mcp-Session-Id")
	})
	statuses := map[int]int{}
	for _, id := range ids {
		reply := server.Do(http.MethodDelete, "", "Mcp-Session-Id", id)
		_, _ = io.Copy(io.Discard, reply.Body)
		statuses[reply.StatusCode]++
	}
	if statuses[http.StatusNoContent] != limits.ServeNewSessions || statuses[http.StatusNotFound] != len(ids)-limits.ServeNewSessions {
		t.Errorf("want %d sessions left, but deleting them all gave the statuses %v", limits.ServeNewSessions, statuses)
	}
	working.Post(addInSession).Expect(http.StatusOK, `"text":"3"`)
	server.Open().Post(addInSession).Expect(http.StatusOK, `"text":"3"`)
}

// inParallel runs job for each number below count, so many at a time.
func inParallel(count, atOnce int, job func(i int)) {
	var all sync.WaitGroup
	for first := range atOnce {
		all.Go(func() {
			for i := first; i < count; i += atOnce {
				job(i)
			}
		})
	}
	all.Wait()
}
