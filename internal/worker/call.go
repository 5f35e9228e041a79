package worker

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// A supervisedCall is a request as the server sees it. It implements backend.Running.
type supervisedCall struct {
	s       *Supervisor
	id      uint64
	method  backend.Method
	name    string
	timeout time.Duration
	setting string // what changes the timeout; "" if the request has its own
	weight  int64  // see weigh

	state    callState
	request  link.Message  // kept in case its worker dies without reading it
	worker   *instance     // nil while it waits for one
	offset   int64         // of the request in the worker's link
	deadline instant       // to finish, or to stop; never if its clock is not running
	latest   instant       // the deadline, however long it waits for a worker
	left     time.Duration // while its clock is stopped

	telling  sync.Mutex // the listener hears one thing at a time
	listener backend.Listener
}

type callState uint8

const (
	active callState = iota
	queued           // it waits while other calls have its script's turn
	parked
	stopping  // it was cancelled or timed out, and its worker has yet to confirm
	unwinding // its worker has told it
	stuck     // it has had its time to stop
	settled
)

// wanted reports whether anybody still waits for the call's outcome.
func (c *supervisedCall) wanted() bool { return c.state <= parked }

// Start implements backend.Backend.
func (s *Supervisor) Start(req *backend.Request, l backend.Listener) backend.Running {
	c := &supervisedCall{s: s, id: s.lastID.Add(1), method: req.Method, name: req.Name, listener: l}
	c.weight = s.weigh(req.Arguments)
	c.request = link.EncodeRequest(c.id, req)
	now := s.now()
	s.mu.Lock()
	defer s.unlock()
	c.timeout, c.setting = s.timeoutOf(req)
	c.latest = now.add(c.timeout).add(limits.RestartWait)
	c.deadline = c.latest
	switch {
	case s.closed:
		s.fail(c, c.notRun(shuttingDown))
	case c.weight > s.argumentRoom():
		s.fail(c, c.tooHeavy())
	case s.current != nil && c.weight == 0:
		s.send(c, now)
	default:
		s.waiting = append(s.waiting, c)
		s.sendWaiting()
		s.restart()
	}
	s.startClock()
	return c
}

func (s *Supervisor) timeoutOf(req *backend.Request) (_ time.Duration, setting string) {
	name := req.Name
	if backend.IsIndirect(req) && len(s.timeouts) > 0 && s.catalog.Load().Search {
		name = backend.NamedTool(req)
	}
	switch own, ok := s.timeouts[name]; {
	case req.Timeout > 0:
		return req.Timeout, ""
	case req.Method != backend.CallTool:
		return s.options.Timeout, "--timeout"
	case ok:
		return own, "its timeout= option"
	}
	return s.options.Timeout, "--timeout or the tool's timeout= option"
}

func (s *Supervisor) send(c *supervisedCall, now instant) {
	w := s.current
	c.worker, c.deadline = w, min(c.deadline, now.add(c.timeout))
	c.offset = w.process.To.Send(c.request)
	w.calls[c.id] = c
	s.arguments += c.weight
}

// sendWaiting keeps large calls in their order, and lets small ones pass them. One
// that waits for a task to end holds up no other, since that may take a day.
func (s *Supervisor) sendWaiting() {
	if s.current == nil || len(s.waiting) == 0 {
		return
	}
	now, full, lasting := s.now(), false, s.lastingWeight()
	s.waiting = slices.DeleteFunc(s.waiting, func(c *supervisedCall) bool {
		if !c.wanted() {
			return true
		}
		if lasting+c.weight > s.argumentRoom() {
			return false
		}
		if full = full || s.arguments+c.weight > s.argumentRoom(); full && c.weight > 0 {
			return false
		}
		s.send(c, now)
		return true
	})
}

// requeue has a call that certainly ran nothing wait for another worker.
func (s *Supervisor) requeue(c *supervisedCall) {
	c.become(active, c.latest)
	c.worker = nil
	at, _ := slices.BinarySearchFunc(s.waiting, c.id, func(other *supervisedCall, id uint64) int { return cmp.Compare(other.id, id) })
	s.waiting = slices.Insert(s.waiting, at, c)
}

func (s *Supervisor) failWaiting(why string) {
	for _, c := range s.waiting {
		if c.wanted() {
			s.fail(c, c.notRun(why))
		}
	}
	s.waiting = nil
}

// settleLost deals with the calls of a worker that has died. Only those that it
// never read are tried again.
func (s *Supervisor) settleLost(w *instance, unreadFrom int64) {
	var lost []*supervisedCall
	for _, c := range w.calls {
		switch s.arguments -= c.weight; {
		case !c.wanted():
			c.become(settled, never)
		case c.offset >= unreadFrom:
			s.requeue(c)
		default:
			lost = append(lost, c)
		}
	}
	w.calls = nil
	for _, c := range lost {
		s.fail(c, c.lost(w.cause, len(lost)-1))
	}
}

func (s *Supervisor) fail(c *supervisedCall, message string) {
	s.stop(c)
	s.later = append(s.later, func() { c.finish(backend.Outcome{Failure: &backend.Failure{Message: message}}) })
}

// stop gives up a call that is wanted, and has its worker stop it.
func (s *Supervisor) stop(c *supervisedCall) {
	c.request = link.Message{}
	w := c.worker
	if w == nil || w.calls[c.id] == nil {
		c.state = settled
		return
	}
	c.become(stopping, s.now().add(limits.FrozenWait))
	w.process.To.Send(link.Signal(link.Cancel, c.id))
	s.startClock()
}

// Cancel implements backend.Running.
func (c *supervisedCall) Cancel() {
	c.s.mu.Lock()
	defer c.s.unlock()
	if c.wanted() {
		c.s.stop(c)
	}
}

// Park implements backend.Running.
func (c *supervisedCall) Park() {
	c.s.mu.Lock()
	defer c.s.unlock()
	if c.state == active && c.worker != nil {
		c.pause(parked)
	}
}

// Answer implements backend.Running.
func (c *supervisedCall) Answer(answers []backend.Answer) {
	message := link.EncodeAnswers(c.id, answers)
	c.s.mu.Lock()
	defer c.s.unlock()
	if c.state == parked {
		c.resume()
	}
	if c.wanted() && c.worker != nil {
		c.worker.process.To.Send(message)
	}
}
