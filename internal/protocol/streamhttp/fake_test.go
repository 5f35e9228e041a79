package streamhttp

import (
	"context"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const routedSchema = `{"type":"object","properties":{
	"region":{"type":"string","x-mcp-header":"region"},
	"options":{"type":"object","properties":{
		"shard":{"type":"integer","x-mcp-header":"Shard"},
		"dry":{"type":"boolean","x-mcp-header":"Dry"}}}}}`

// A rig is a Server on a backend that hands the test each call of "manual", and
// answers any other tool at once.
type rig struct {
	testkit.Endpoint
	server   *Server
	catalog  *backend.Catalog
	calls    chan *manualCall
	announce func(what string)
	shutDown func()
}

type manualCall struct {
	backend.Listener
	cancelled chan struct{}
	answers   chan []backend.Answer
}

func (c *manualCall) Cancel()                         { close(c.cancelled) }
func (c *manualCall) Park()                           {}
func (c *manualCall) Answer(answers []backend.Answer) { c.answers <- answers }

func (c *manualCall) finish(text string) {
	c.Done(backend.Outcome{Result: []byte(`{"content":[{"type":"text","text":"` + text + `"}]}`)})
}

func (c *manualCall) ask() {
	c.Ask([]backend.Question{{Key: "1", Method: backend.Elicit, Params: []byte(`{"message":"Sure?","requestedSchema":{"type":"object","properties":{}}}`)}})
}

func (r *rig) Catalog() *backend.Catalog      { return r.catalog }
func (r *rig) OnChange(announce func(string)) { r.announce = announce }

func (r *rig) Start(request *backend.Request, l backend.Listener) backend.Running {
	c := &manualCall{l, make(chan struct{}), make(chan []backend.Answer, 1)}
	if request.Name == "manual" {
		r.calls <- c
	} else {
		c.finish("done")
	}
	return c
}

// newRig checks, when the test ends, that every quota has been given back.
func newRig(t *testing.T, adjust func(*Server)) *rig {
	t.Parallel()
	r := &rig{calls: make(chan *manualCall, 16), catalog: &backend.Catalog{Tools: []backend.Tool{{Name: "routed", InputSchema: []byte(routedSchema)}}}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r.server = NewServer(mcp.NewServer(r, mcp.Options{}), listener, &Gate{}, io.Discard)
	if adjust != nil {
		adjust(r.server)
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := r.server.Serve(); err != nil {
			t.Error(err)
		}
	})
	r.shutDown = sync.OnceFunc(func() { r.server.Shutdown(t.Context()) })
	t.Cleanup(func() {
		s := r.server
		r.shutDown()
		serving.Wait()
		for name, q := range map[string]*quota{"connections": &s.connections, "requests": &s.accounts.all.requests, "streams": &s.accounts.all.streams, "bodies": &s.accounts.all.bodies, "unsent": &s.unsent.quota} {
			awaitUsed(t, name, q, 0)
		}
	})
	r.Endpoint = testkit.NewEndpoint(t, "http://"+listener.Addr().String()+Path)
	return r
}

func awaitUsed(t testing.TB, name string, q *quota, want int64) {
	t.Helper()
	for start := time.Now(); q.used.Load() != want; time.Sleep(time.Millisecond) {
		if time.Since(start) > testkit.Patience {
			t.Fatalf("%s: %d in use, want %d", name, q.used.Load(), want)
		}
	}
}

func await[T any](t testing.TB, what string, c <-chan T) T {
	t.Helper()
	select {
	case value := <-c:
		return value
	case <-time.After(testkit.Patience):
		t.Fatalf("waited in vain for %s", what)
		panic("unreachable")
	}
}

// A pendingCall has reached the backend. Its reply comes with the first output.
type pendingCall struct {
	*manualCall
	reply      func() *testkit.Reply
	disconnect func()
}

func (r *rig) begin(from testkit.Endpoint, body string, header ...string) pendingCall {
	r.T.Helper()
	ctx, cancel := context.WithCancel(r.T.Context())
	replies := make(chan *testkit.Reply, 1)
	go func() {
		if reply, err := from.Try(ctx, "POST", strings.NewReader(body), header...); err == nil {
			replies <- reply
		}
	}()
	reply := sync.OnceValue(func() *testkit.Reply { return await(r.T, "a response", replies) })
	return pendingCall{await(r.T, "the call", r.calls), reply, cancel}
}

func (r *rig) beginStateless() pendingCall {
	body, header := testkit.Stateless("tools/call", "manual", "")
	return r.begin(r.Endpoint, body, header...)
}

func (r *rig) dial(request string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimSuffix(strings.TrimPrefix(r.URL, "http://"), Path))
	if err != nil {
		r.T.Fatal(err)
	}
	r.T.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(testkit.Patience))
	_, _ = io.WriteString(conn, request) // the server may have refused already
	return conn
}

const (
	manual = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"manual","_meta":{"progressToken":1}}}`
	cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`
	ping   = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
)
