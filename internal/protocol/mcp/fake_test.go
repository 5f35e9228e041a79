package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// backend leaves every call to the test, except for those that instant serves.
type fakeBackend struct {
	catalog atomic.Pointer[backend.Catalog]
	changed func(what string)
	instant func(*run)
	runs    chan *run
}

// run is one call, as the script side sees it.
type run struct {
	backend.Request
	backend.Listener
	cancelled, parked atomic.Bool
	answers           chan []backend.Answer
}

func (r *run) Cancel() { r.cancelled.Store(true) }
func (r *run) Park()   { r.parked.Store(true) }
func (r *run) Answer(answers []backend.Answer) {
	r.parked.Store(false)
	r.answers <- answers
}

func (r *run) succeed(result string) { r.Done(backend.Outcome{Result: []byte(result)}) }

func (r *run) fail(kind backend.FailureKind, message string) {
	r.Done(backend.Outcome{Failure: &backend.Failure{Kind: kind, Message: message}})
}

func (b *fakeBackend) Catalog() *backend.Catalog { return b.catalog.Load() }
func (b *fakeBackend) OnChange(f func(string))   { b.changed = f }

func (b *fakeBackend) Start(req *backend.Request, l backend.Listener) backend.Running {
	r := &run{Request: *req, Listener: l}
	if b.instant == nil || req.Name != "instant" {
		r.answers = make(chan []backend.Answer, 1)
		b.runs <- r
	} else {
		b.instant(r)
	}
	return r
}

const (
	anObject = `{"type":"object"}`
	noBlocks = `{"content":[]}`
	listed   = `"resultType":"complete","ttlMs":0,"cacheScope":"public",` + signed
	signed   = `"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"demo","version":"1"}}`
	canAsk   = `{"elicitation":{},"sampling":{},"roots":{}}`
	modern   = "2026-07-28"
	classic  = "2025-11-25"
)

func newBackend() *fakeBackend {
	b := &fakeBackend{runs: make(chan *run, 1<<13), instant: func(r *run) { r.succeed(noBlocks) }}
	b.catalog.Store(&backend.Catalog{
		Name: "demo", Version: "1",
		Tools: []backend.Tool{
			{Name: "look", Title: "Look", InputSchema: []byte(anObject), OutputSchema: []byte(anObject), ReadOnly: new(true)},
			{Name: "pay", Description: "Pay.", InputSchema: []byte(anObject)},
		},
		Prompts: []backend.Prompt{{Name: "greet", Title: "Greet", Completes: true, Arguments: []backend.PromptArgument{{Name: "who", Required: true}}}},
		Resources: []backend.Resource{
			{URI: "note://a", Name: "a", MIMEType: "text/plain"},
			{URI: "note://{id}", Name: "note", Variables: []string{"id"}},
		},
	})
	return b
}

// client talks to a Server over in-memory pipes, in a bubble with a fake clock.
type client struct {
	*fakeBackend
	t      *testing.T
	in     *io.PipeWriter
	out    *io.PipeReader
	lines  chan string
	stderr testkit.LockedBuffer
	stop   context.CancelFunc
	served chan struct{}
	meta   string // the protocol's members of "_meta", on a stateless revision
}

// connect returns a client that reads nothing until listen.
func connect(t *testing.T, options Options) *client {
	c := &client{fakeBackend: newBackend(), t: t, lines: make(chan string, 1<<10), served: make(chan struct{})}
	options.Stderr = &c.stderr
	server := NewServer(c.fakeBackend, options)
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	c.in, c.out = in, out
	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.Background())
	go func() {
		defer close(c.served)
		defer func() { _ = stdout.Close() }()
		if err := server.ServeStdio(ctx, stdin, stdout); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() {
		c.stop()
		_, _ = in.Close(), out.Close()
		<-c.served
	})
	return c
}

func (c *client) listen() *client {
	go func() {
		for r := bufio.NewReader(c.out); ; {
			line, err := r.ReadString('\n')
			if err != nil {
				return
			}
			c.lines <- strings.TrimSuffix(line, "\n")
		}
	}()
	return c
}

// open starts a revision with those capabilities.
func (c *client) open(revision, capabilities string) *client {
	if IsStateless(revision) {
		c.meta = fmt.Sprintf(`%q:%q,%q:%s`, metaRevision, revision, metaCapabilities, capabilities)
		return c
	}
	c.request(0, "initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":%s`, revision, capabilities))
	c.expectPart(`"protocolVersion":"` + revision)
	return c
}

// bubble runs a test with a client of that revision, or with no opening if it is empty.
func bubble(t *testing.T, revision string, test func(*testing.T, *client)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, Options{}).listen()
		if revision != "" {
			c.open(revision, canAsk)
		}
		test(t, c)
		c.expectNothing()
	})
}

func (c *client) send(line string) {
	if _, err := io.WriteString(c.in, line+"\n"); err != nil {
		c.t.Error(err)
	}
}

// request sends params with those members, and with more members in "_meta".
func (c *client) request(id int, method, members string, meta ...string) {
	if c.meta != "" {
		meta = append(meta, c.meta)
	}
	if len(meta) > 0 {
		members = strings.TrimPrefix(members+`,"_meta":{`+strings.Join(meta, ",")+`}`, ",")
	}
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, members))
}

func (c *client) call(id int, tool string, meta ...string) *run {
	c.request(id, "tools/call", `"name":"`+tool+`"`, meta...)
	return <-c.runs
}

func (c *client) cancel(id int) {
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
	synctest.Wait()
}

func (c *client) next() string {
	c.t.Helper()
	synctest.Wait()
	select {
	case line := <-c.lines:
		return line
	default:
		c.t.Fatal("the server sent nothing")
		return ""
	}
}

func (c *client) expectNothing() {
	c.t.Helper()
	if synctest.Wait(); len(c.lines) > 0 {
		c.t.Fatalf("the server also sent %.300s", <-c.lines)
	}
}

// expect compares the next message, but for its "jsonrpc", with those members.
func (c *client) expect(members string) {
	c.t.Helper()
	line := c.next()
	var got, want any
	if err := json.Unmarshal([]byte(`{"jsonrpc":"2.0",`+members+`}`), &want); err != nil {
		c.t.Fatal(err)
	}
	if json.Unmarshal([]byte(line), &got) != nil || !reflect.DeepEqual(got, want) {
		c.t.Errorf("got  %.600s\nwant %s", line, members)
	}
}

func (c *client) expectPart(parts ...string) string {
	c.t.Helper()
	line := c.next()
	if !json.Valid([]byte(line)) {
		c.t.Errorf("not JSON: %.600s", line)
	}
	for _, part := range parts {
		if !strings.Contains(line, part) {
			c.t.Errorf("got %.600s\nwhich lacks %s", line, part)
		}
	}
	return line
}

func (c *client) expectError(id any, code int, parts ...string) {
	c.t.Helper()
	c.expectPart(append(parts, fmt.Sprintf(`"id":%v,"error":{"code":%d,`, id, code))...)
}
