package streamhttp

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestAFullServerStillTakesCancellations(t *testing.T) {
	r := newRig(t, func(s *Server) {
		s.accounts.all.requests.limit, s.accounts.all.streams.limit, s.accounts.all.bodies.limit = 1, 1, 0
	})
	session := r.Open()
	session.Post("["+ping+","+manual+"]").Expect(http.StatusServiceUnavailable, "too many requests")
	session.Post(ping+strings.Repeat(" ", freeBytes)).Expect(http.StatusServiceUnavailable, "too many large requests")
	session.Do(http.MethodGet, "").Line(":")
	session.Do(http.MethodGet, "").Expect(http.StatusServiceUnavailable, "too many streams")

	awaitUsed(t, "requests", &r.server.accounts.all.requests, 0)
	r.begin(session, manual)
	refused := r.Call("quick", `{}`)
	refused.Expect(http.StatusServiceUnavailable, `"id":1`, "too many requests")
	expectHeader(t, refused, "Retry-After", "1")
	session.Post(ping).Expect(http.StatusOK)
	session.Post(cancel).Expect(http.StatusAccepted)
	awaitUsed(t, "requests", &r.server.accounts.all.requests, 0)
	r.Call("quick", `{}`).Expect(http.StatusOK)
}

func TestConnectionsAreBounded(t *testing.T) {
	r := newRig(t, func(s *Server) { s.connections.limit = 1 })
	first := r.dial("")
	if got, _ := io.ReadAll(r.dial("")); !strings.HasPrefix(string(got), "HTTP/1.1 503") {
		t.Errorf("a second connection got %q", got)
	}
	_ = first.Close()
	awaitUsed(t, "connections", &r.server.connections, 0)
	r.Call("quick", `{}`).Expect(http.StatusOK)
}

func rawCall(tool string, padding int) string {
	body, header := testkit.Stateless("tools/call", tool, "")
	text := fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n", len(body)+padding)
	for ; len(header) > 0; header = header[2:] {
		text += header[0] + ": " + header[1] + "\r\n"
	}
	return text + "\r\n" + body
}

func TestASlowBodyThatKeepsMovingIsServed(t *testing.T) {
	r := newRig(t, func(s *Server) { s.stall = 2 * time.Second })
	const strides = 25
	conn := r.dial(rawCall("quick", strides*stride))
	for range strides {
		time.Sleep(100 * time.Millisecond)
		_, _ = io.WriteString(conn, strings.Repeat(" ", stride))
	}
	if line, err := bufio.NewReader(conn).ReadString('\n'); line != "HTTP/1.1 200 OK\r\n" {
		t.Errorf("got %q (error: %v)", line, err)
	}
}

func TestAPromisedBodyTakesNoMemory(t *testing.T) {
	r := newRig(t, func(s *Server) { s.stall, s.accounts.all.bodies.limit = time.Second, 0 })
	if got, _ := io.ReadAll(r.dial(rawCall("quick", 30<<20))); !strings.HasPrefix(string(got), "HTTP/1.1 408") {
		t.Errorf("got %q", got)
	}
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	r := newRig(t, func(s *Server) { s.stall = time.Second })
	r.dial(rawCall("manual", 0))
	call := await(t, "the call", r.calls)
	message := strings.Repeat("x", 1<<20)
	for n, start := 1.0, time.Now(); time.Since(start) < testkit.Patience; n++ {
		select {
		case <-call.cancelled:
			return
		case <-time.After(10 * time.Millisecond):
			call.Progress(backend.Progress{Done: n, Message: message})
		}
	}
	t.Error("the call was never cancelled")
}

func TestTheSlowestReaderPaysForUnreadResults(t *testing.T) {
	r := newRig(t, func(s *Server) { s.stall, s.unsent.limit = testkit.Patience, 50<<20 })
	large := strings.Repeat("x", 20<<20)
	unread := r.dial(rawCall("manual", 0))
	await(t, "the call", r.calls).finish(large)
	late := r.dial(rawCall("manual", 0))
	await(t, "the call", r.calls).finish(large)
	// The second reader moves, far past what a socket holds, and the first does not.
	_, err := io.CopyN(io.Discard, late, 10<<20)
	testkit.Must(t, err)

	prompt := r.beginStateless()
	prompt.finish(large)
	prompt.reply().Expect(http.StatusOK, large)
	if n, _ := io.Copy(io.Discard, unread); n >= int64(len(large)) {
		t.Errorf("the slowest reader kept its connection, and got %d bytes", n)
	}
	_, err = io.CopyN(io.Discard, late, 10<<20)
	testkit.Must(t, err)
	awaitUsed(t, "unsent", &r.server.unsent.quota, 0)
}
