package jsonrpc

import (
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Request is a request in flight. It is safe for concurrent use, and once it
// has been answered or cancelled its methods do nothing.
type Request struct {
	*Message
	conn *Conn
	out  Sink
	key  string

	// Guarded by conn.mu.
	running   bool
	standing  bool
	done      bool
	aborted   bool
	canceller Canceller
}

// A Canceller is work that stops when its request is cancelled.
type Canceller interface{ Cancel() }

// weight estimates the memory that r holds.
func (r *Request) weight() int {
	const bookkeeping = 512
	return len(r.Raw) + bookkeeping
}

// Reply answers with the result that the parts make up. If the result cannot
// be sent, it says why and leaves r for the caller to answer in another way.
func (r *Request) Reply(parts ...[]byte) error {
	const head, middle = `{"jsonrpc":"2.0","id":`, `,"result":`
	size := len(head) + len(r.ID) + len(middle) + len("}")
	for _, part := range parts {
		size += len(part)
	}
	if size > limits.LineBytes {
		return fmt.Errorf("the result is %d bytes, and a message may hold %d MiB: return less at a time", size, limits.LineBytes>>20)
	}
	answer := make([]byte, 0, size+1) // with room for a transport's newline
	answer = append(append(append(answer, head...), r.ID...), middle...)
	for _, part := range parts {
		answer = append(answer, part...)
	}
	answer = append(answer, '}')

	c := r.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	const smallerThanAnError = 512
	if size > smallerThanAnError && r.out.Queued()+c.load.batchBytes+size > limits.UnreadResultBytes {
		return fmt.Errorf("the call ran, but its result was dropped: the client has left %d MiB of output unread", limits.UnreadResultBytes>>20)
	}
	c.finish(r, answer, 0)
	return nil
}

// Fail answers with an error.
func (r *Request) Fail(e *Error) {
	answer := e.Answer(r.ID)
	r.conn.mu.Lock()
	defer r.conn.mu.Unlock()
	r.conn.finish(r, answer, e.Code)
}

// Recover, when deferred, turns a panic into an error answer.
func (r *Request) Recover() {
	if cause := recover(); cause != nil {
		r.Fail(Exception(fmt.Sprint("panic: ", cause)))
	}
}

// Notify sends a notification that belongs to r. It reports false when the
// notification was dropped, because r has ended or the peer is not reading.
func (r *Request) Notify(method string, params []byte) bool {
	r.conn.mu.Lock()
	defer r.conn.mu.Unlock()
	return !r.done && offer(r.out, notification(method, params), limits.QueuedOutputBytes)
}

// Report is Notify for a sender that waits for WhenRoom between notifications. It drops
// one only at a much higher limit, which takes many such senders at once to reach.
func (r *Request) Report(method string, params []byte) {
	r.conn.mu.Lock()
	defer r.conn.mu.Unlock()
	if !r.done {
		offer(r.out, notification(method, params), limits.UnreadReportBytes)
	}
}

// WhenRoom calls proceed once the peer has room for more of r's notifications,
// or r has ended. proceed must neither block nor call the Conn.
func (r *Request) WhenRoom(proceed func()) {
	c := r.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paced = append(c.paced, paced{r, proceed})
	c.releasePaced()
}

type paced struct {
	*Request
	proceed func()
}

// releasePaced needs c.mu. It stops well short of the point at which requests wait.
func (c *Conn) releasePaced() {
	c.paced = slices.DeleteFunc(c.paced, func(p paced) bool {
		room := p.done || p.out.Queued() < limits.QueuedOutputBytes/2
		if room {
			p.proceed()
		}
		return room
	})
}

// Stand accepts r as a request that stays open until someone ends it, so that
// Drain does not wait for it. The notification that says so is never dropped.
func (r *Request) Stand(method string, params []byte) {
	r.conn.mu.Lock()
	defer r.conn.mu.Unlock()
	if !r.done {
		r.out.Send(notification(method, params))
		r.standing = true
		r.conn.load.open--
		r.conn.noteIdle()
	}
}

// Notify is Request.Notify for a notification that belongs to no request.
func (c *Conn) Notify(out Sink, method string, params []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return offer(out, notification(method, params), limits.QueuedOutputBytes)
}

func offer(out Sink, message []byte, mostUnread int) bool {
	if out.Queued() >= mostUnread {
		return false
	}
	if len(message) <= limits.LineBytes {
		out.Send(message)
	}
	return true
}

// OnCancel names the work to stop if r is cancelled, or was already.
func (r *Request) OnCancel(work Canceller) {
	r.conn.mu.Lock()
	r.canceller = work
	aborted := r.aborted
	r.conn.mu.Unlock()
	if aborted {
		work.Cancel()
	}
}

// abort ends r from outside its handler, with an error answer or with none.
func (r *Request) abort(why *Error) {
	var answer []byte
	var code int
	if why != nil {
		answer, code = why.Answer(r.ID), why.Code
	}
	var work Canceller
	r.conn.mu.Lock()
	if r.conn.finish(r, answer, code) {
		r.aborted, work = true, r.canceller
	}
	r.conn.mu.Unlock()
	if work != nil {
		work.Cancel()
	}
}
