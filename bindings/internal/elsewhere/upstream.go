package elsewhere

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// An upstream is another server, with one connection for new calls. It is safe for concurrent use.
type upstream struct {
	script     *builtin.Script
	label      string // names it in messages
	server     client.Server
	checkGrant func() error
	life       context.Context
	end        context.CancelFunc
	lastOutput atomic.Pointer[string] // the program's last line on stderr

	mu      sync.Mutex
	current *attempt
	users   map[*client.Client]int // how many calls are using each connection
	watcher watcher
}

// An attempt is one start of the server. The calls that come meanwhile share it.
type attempt struct {
	done   chan struct{}
	client *client.Client // nil if it failed
	err    error

	examined chan struct{} // while examine runs; guarded by upstream.mu
}

func newUpstream(script *builtin.Script) *upstream {
	u := &upstream{script: script, users: map[*client.Client]int{}}
	u.life, u.end = context.WithCancel(context.Background())
	u.watcher.upstream = u
	return u
}

// connection returns a client that is likely to work, and starts the server if it must.
func (u *upstream) connection(ctx context.Context) (*client.Client, error) {
	if err := u.checkGrant(); err != nil {
		return nil, err
	}
	for fresh := false; ; fresh = true {
		a := u.attempt()
		if err := await(ctx, a.done); err != nil {
			return nil, err
		}
		if a.err != nil || fresh || !a.client.Silent() {
			return a.client, a.err
		}
		if err := await(ctx, u.examine(a)); err != nil {
			return nil, err
		}
	}
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// examine replaces a server that hangs. It outlasts the call, whose timeout may be shorter than the wait for a ping.
func (u *upstream) examine(a *attempt) (done <-chan struct{}) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if a.examined != nil {
		return a.examined
	}
	examined := make(chan struct{})
	a.examined = examined
	go func() {
		defer close(examined)
		if a.client.Hung(u.life) {
			u.print("it does not answer, so it is started again")
			u.retire(a)
		}
		u.mu.Lock()
		defer u.mu.Unlock()
		a.examined = nil
	}()
	return examined
}

// retire ends a connection once no call is using it. The server may only be busy,
// and one call's cancellation must not cost another its answer.
func (u *upstream) retire(a *attempt) {
	inUse := func() bool {
		u.mu.Lock()
		defer u.mu.Unlock()
		return u.users[a.client] > 0
	}
	if !inUse() {
		a.client.Close() // first, since its successor may need its port or its files
		return
	}
	u.mu.Lock()
	if u.current == a {
		u.current = nil
	}
	u.mu.Unlock()
	go func() {
		const pause = 100 * time.Millisecond
		for inUse() && u.life.Err() == nil {
			time.Sleep(pause)
		}
		a.client.Close()
	}()
}

// using runs fn, during which retire leaves the connection open.
func (u *upstream) using(connection *client.Client, fn func(*client.Client) error) error {
	count := func(n int) {
		u.mu.Lock()
		defer u.mu.Unlock()
		if u.users[connection] += n; u.users[connection] == 0 {
			delete(u.users, connection)
		}
	}
	count(+1)
	defer count(-1)
	return fn(connection)
}

func (u *upstream) attempt() *attempt {
	u.mu.Lock()
	defer u.mu.Unlock()
	if a := u.current; a != nil && !a.isOver() {
		return a
	}
	a := &attempt{done: make(chan struct{})}
	u.current = a
	go func() { // it outlasts a call that is cancelled
		defer close(a.done)
		a.client, a.err = u.start()
	}()
	return a
}

func (a *attempt) isOver() bool {
	select {
	case <-a.done:
		return a.err != nil || a.client.Err() != nil
	default:
		return false
	}
}

func (u *upstream) start() (*client.Client, error) {
	ctx, stop := context.WithTimeoutCause(u.life, limits.UpstreamStartWait, fmt.Errorf("no answer within %v", limits.UpstreamStartWait))
	defer stop()
	u.lastOutput.Store(nil)
	c, err := client.Connect(ctx, u.server, client.Options{
		Capabilities: []string{"elicitation", "sampling", "roots"}, LogLevel: backend.LevelDebug,
		Notify: u.hear, Stray: func(line []byte) { u.print(string(line)) },
	})
	if err != nil {
		return nil, u.blame(err)
	}
	if err := u.watcher.attach(ctx, c); err != nil {
		c.Close()
		return nil, u.blame(err)
	}
	return c, nil
}

// blame names the server in an error, and adds what its program said last.
func (u *upstream) blame(err error) error {
	if status, ok := errors.AsType[*client.StatusError](err); ok && (status.Status == 401 || status.Status == 403) {
		return fmt.Errorf("%s: %w\ncheck the auth of mcp.connect", u.label, err)
	}
	if last := u.lastOutput.Load(); last != nil {
		return fmt.Errorf("%s: %w; its last output was: %.300s", u.label, err, u.script.Secrets.Mask(*last))
	}
	return fmt.Errorf("%s: %w", u.label, err)
}

// hear takes the notifications that belong to no call.
func (u *upstream) hear(method string, params client.Object) {
	if method != "notifications/message" {
		u.watcher.hear(method, params)
	} else if level, message := logOf(params); level >= backend.LevelWarning {
		u.print(level.String() + ": " + message)
	}
}

// close ends the server for good.
func (u *upstream) close() {
	u.end()
	u.mu.Lock()
	a := u.current
	u.mu.Unlock()
	if a == nil {
		return
	}
	go func() { // the call that ends need not wait for the program to exit
		if <-a.done; a.client != nil {
			a.client.Close()
		}
	}()
}

func (u *upstream) print(line string) {
	_, _ = fmt.Fprintf(u.script.Stderr, "[%s] %s\n", u.label, line) // there is nowhere to report a failure
}

func (u *upstream) noteOutput(line string) {
	u.print(line)
	u.lastOutput.Store(&line)
}

// A lineWriter passes on whole lines that are not blank, so that they can be labelled and masked.
type lineWriter struct {
	line       func(string)
	secrets    *secret.Set
	unfinished []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.unfinished = append(w.unfinished, piece...)
		end := len(w.unfinished)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			if end < limits.PrintLineBytes {
				continue
			}
			end = w.secrets.Settled(string(w.unfinished)) // a long line is not cut inside a secret
		}
		if line := bytes.TrimRight(w.unfinished[:end], " \r\n"); len(line) > 0 {
			w.line(string(line))
		}
		w.unfinished = append(w.unfinished[:0], w.unfinished[end:]...)
	}
	return len(data), nil
}
