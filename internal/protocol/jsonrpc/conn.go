// Package jsonrpc is JSON-RPC 2.0 for a server: it parses messages, keeps the
// table of requests in flight, and answers each exactly once. It knows no
// methods and no transport.
package jsonrpc

import (
	"fmt"
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Sink receives all that is sent in response to one incoming message. Its methods are
// called one at a time for each Conn, from any goroutine. They must neither block nor call
// the Conn, and they own the bytes that they are given.
type Sink interface {
	// Send takes a notification or a request of ours.
	Send(message []byte)
	// Finish is called last, exactly once for each message handled. The answer
	// is nil when there is none: for a notification, a response or a cancelled
	// request. The code is that of an error answer, and 0 otherwise.
	Finish(answer []byte, code int)
	// Queued returns how many bytes the peer has yet to take. A Sink that keeps
	// a queue calls Conn.Resume when it shrinks.
	Queued() int
}

// A Handler serves methods. It must not block: it answers now or later.
type Handler interface {
	Request(*Request)
	Notification(*Message)
}

// A QuickHandler is a Handler with methods that it answers at once, and that change nothing.
type QuickHandler interface {
	IsQuick(method string) bool
}

// A Conn is the state shared with one peer. It is safe for concurrent use.
type Conn struct {
	handler Handler

	mu       sync.Mutex
	changed  sync.Cond // there may be room to run or to wait
	inFlight map[string]*Request
	waiting  []*Request
	paced    []paced
	starting bool // a goroutine is starting the waiting requests
	load     load
	calls    map[string]*outgoingCall
	lastCall int
	idle     chan struct{} // made by Drain
	closed   *Error
}

// load is what admission bounds.
type load struct {
	open         int // requests that Drain waits for
	running      int
	runningBytes int
	waitingBytes int
	batchBytes   int // answers held until their batch is whole
	started      int
}

// NewConn returns a Conn that hands requests and notifications to handler.
func NewConn(handler Handler) *Conn {
	c := &Conn{handler: handler, inFlight: map[string]*Request{}}
	c.changed.L = &c.mu
	return c
}

// Handle takes one message or batch. Requests start in the order given, and
// wait their turn while too many are running or out is backed up; other
// messages take effect at once. Handle blocks only when too many are waiting.
func (c *Conn) Handle(m *Message, out Sink) {
	switch {
	case m.Batch != nil:
		all := &batch{conn: c, out: out, left: len(m.Batch)}
		for _, member := range m.Batch {
			member.From = m.From
			c.Handle(member, all)
		}
		return
	case m.Invalid != nil || m.IsRequest():
		c.admit(&Request{Message: m, conn: c, out: out})
		return
	case m.Method == "":
		c.deliver(m)
	default:
		c.handler.Notification(m)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	out.Finish(nil, 0)
}

func (c *Conn) admit(r *Request) {
	if r.Invalid == nil {
		r.key = idKey(r.ID)
	}
	c.mu.Lock()
	c.load.open++
	switch {
	case c.closed != nil:
		c.finish(r, c.closed.Answer(r.ID), c.closed.Code)
		c.mu.Unlock()
		return
	case r.key == "":
	case c.inFlight[r.key] != nil:
		r.Message, r.key = Refused(CodeInvalidRequest, fmt.Sprintf("the id %.100s is already in flight", r.ID)), ""
	default:
		c.inFlight[r.key] = r
	}
	if !c.starting && c.hasRoom(r) || c.mayPass(r) {
		c.markRunning(r)
		c.mu.Unlock()
		c.start(r)
		return
	}
	c.waiting = append(c.waiting, r)
	c.load.waitingBytes += r.weight()
	if !c.starting {
		c.starting = true
		go c.startWaiting()
	}
	for c.load.waitingBytes > limits.WaitingRequestBytes {
		c.changed.Wait()
	}
	c.mu.Unlock()
}

func (c *Conn) hasRoom(r *Request) bool {
	return !c.crowded() && r.out.Queued() < limits.QueuedOutputBytes
}

func (c *Conn) crowded() bool {
	return c.load.running >= limits.RunningRequests || c.load.runningBytes >= limits.RunningRequestBytes
}

// mayPass lets a request that is answered at once go ahead of those that wait
// for others to end.
func (c *Conn) mayPass(r *Request) bool {
	quick, ok := c.handler.(QuickHandler)
	return ok && c.crowded() && r.out.Queued() < limits.QueuedOutputBytes && quick.IsQuick(r.Method)
}

func (c *Conn) markRunning(r *Request) {
	r.running = true
	c.load.running++
	c.load.runningBytes += r.weight()
}

// startWaiting starts the requests that were waiting for room. It runs on its own
// goroutine, so that the one which made room by delivering an answer is not held up.
func (c *Conn) startWaiting() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.waiting) > 0 {
		r := c.waiting[0]
		if !r.done && !c.hasRoom(r) {
			c.changed.Wait()
			continue
		}
		c.waiting[0], c.waiting = nil, c.waiting[1:]
		c.load.waitingBytes -= r.weight()
		c.load.started++
		c.changed.Broadcast()
		if !r.done {
			c.markRunning(r)
			c.mu.Unlock()
			c.start(r)
			c.mu.Lock()
		}
	}
	c.waiting, c.starting = nil, false
}

func (c *Conn) start(r *Request) {
	if r.Invalid != nil {
		r.Fail(r.Invalid)
		return
	}
	defer r.Recover()
	c.handler.Request(r)
}

// finish needs c.mu, and reports whether it was the one to end r.
func (c *Conn) finish(r *Request, answer []byte, code int) bool {
	if r.done {
		return false
	}
	r.done = true
	delete(c.inFlight, r.key)
	r.out.Finish(answer, code)
	if r.running {
		c.load.running--
		c.load.runningBytes -= r.weight()
	}
	if !r.standing {
		c.load.open--
		c.noteIdle()
	}
	c.releasePaced()
	c.changed.Broadcast()
	return true
}

// noteIdle needs c.mu.
func (c *Conn) noteIdle() {
	if c.load.open == 0 && c.idle != nil {
		close(c.idle)
		c.idle = make(chan struct{})
	}
}

// Resume tells c that a Sink's queue has shrunk.
func (c *Conn) Resume() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.releasePaced()
	c.changed.Broadcast()
}

// Started counts the requests that left the waiting line, so that a caller can
// tell a long line that moves from one that is stuck.
func (c *Conn) Started() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.load.started
}

// Cancel ends the request with that id, if there is one, without an answer.
func (c *Conn) Cancel(id []byte) {
	if !IsID(id) {
		return
	}
	c.mu.Lock()
	r := c.inFlight[idKey(id)]
	c.mu.Unlock()
	if r != nil {
		r.abort(nil)
	}
}

// Drain says that the peer will send no more, which fails our requests to it. The channel
// is closed once every request has finished, except those kept open with Stand.
func (c *Conn) Drain() <-chan struct{} {
	c.mu.Lock()
	if c.idle == nil {
		c.idle = make(chan struct{})
	}
	idle := c.idle
	c.noteIdle()
	calls := c.calls
	c.calls = nil
	c.mu.Unlock()
	for _, call := range calls {
		call.done(nil, ErrPeerGone)
	}
	return idle
}

// Close stops every request and answers it with why, as it will any later one.
func (c *Conn) Close(why *Error) {
	c.mu.Lock()
	c.closed = why
	for _, r := range c.waiting {
		c.finish(r, why.Answer(r.ID), why.Code)
	}
	running := make([]*Request, 0, len(c.inFlight))
	for _, r := range c.inFlight {
		running = append(running, r)
	}
	c.mu.Unlock()
	for _, r := range running {
		r.abort(why)
	}
	c.Drain()
}
