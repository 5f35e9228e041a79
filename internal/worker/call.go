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

// A call is a request as the server sees it. It implements backend.Running.
type call struct {
	s          *Supervisor
	id         uint64
	method     backend.Method
	name       string
	timeout    time.Duration
	ownTimeout bool // it is the tool's, not the server's

	state    callState
	request  link.Message  // kept in case its worker dies without reading it
	worker   *instance     // nil while it waits for one
	offset   int64         // of the request in the worker's link
	deadline instant       // to finish, or to stop; never if its clock is not running
	latest   instant       // the deadline, however long it waits for a worker
	left     time.Duration // while parked

	telling  sync.Mutex // the listener hears one thing at a time
	listener backend.Listener
}

type callState uint8

const (
	active callState = iota
	parked
	stopping  // it was cancelled or timed out, and its worker has yet to confirm
	unwinding // its worker says that it runs no more script code
	settled
)

// wanted reports whether anybody still waits for the call's outcome.
func (c *call) wanted() bool { return c.state <= parked }

// Start implements backend.Backend.
func (s *Supervisor) Start(req *backend.Request, l backend.Listener) backend.Running {
	c := &call{s: s, id: s.lastID.Add(1), method: req.Method, name: req.Name, timeout: s.options.Timeout, listener: l}
	c.request = link.EncodeRequest(c.id, req)
	now := s.now()
	s.mu.Lock()
	defer s.unlock()
	if own, ok := s.timeouts[c.name]; ok && c.method == backend.CallTool {
		c.timeout, c.ownTimeout = own, true
	}
	c.latest = now.add(c.timeout).add(limits.RestartWait)
	c.deadline = c.latest
	switch {
	case s.closed:
		s.fail(c, c.notRun(shuttingDown))
	case s.ready():
		s.send(c, now)
	default:
		s.waiting = append(s.waiting, c)
		s.restart()
	}
	s.startClock()
	return c
}

// ready reports whether a call can be sent. None goes to a worker that has yet
// to stop another, because it would be lost if that worker is stuck.
func (s *Supervisor) ready() bool { return s.current != nil && s.current.stopping == 0 }

func (s *Supervisor) send(c *call, now instant) {
	w := s.current
	c.worker, c.deadline = w, min(c.deadline, now.add(c.timeout))
	c.offset = w.process.To.Send(c.request)
	w.calls[c.id] = c
}

func (s *Supervisor) sendWaiting() {
	if !s.ready() || len(s.waiting) == 0 {
		return
	}
	now := s.now()
	for _, c := range s.waiting {
		if c.wanted() {
			s.send(c, now)
		}
	}
	s.waiting = nil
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
	var lost []*call
	for _, c := range w.calls {
		switch {
		case !c.wanted():
			c.state = settled
		case c.offset >= unreadFrom:
			c.worker, c.deadline = nil, c.latest
			s.waiting = append(s.waiting, c)
		default:
			lost = append(lost, c)
		}
	}
	w.calls = nil
	slices.SortFunc(s.waiting, func(a, b *call) int { return cmp.Compare(a.id, b.id) })
	for _, c := range lost {
		s.fail(c, c.lost(w.cause, len(lost)-1))
	}
}

func (s *Supervisor) fail(c *call, message string) {
	s.stop(c)
	s.later = append(s.later, func() { c.finish(backend.Outcome{Failure: &backend.Failure{Message: message}}) })
}

// stop gives up a call that is wanted, and has its worker stop it.
func (s *Supervisor) stop(c *call) {
	c.request = link.Message{}
	w := c.worker
	if w == nil || w.calls[c.id] == nil {
		c.state = settled
		return
	}
	c.state, c.deadline = stopping, s.now().add(limits.StopWait)
	w.stopping++
	w.process.To.Send(link.Signal(link.Cancel, c.id))
	s.startClock()
}

// confirmStop notes that a call's worker is not stuck in it.
func (s *Supervisor) confirmStop(c *call) {
	if c.state == stopping {
		c.state, c.deadline = unwinding, never
		c.worker.stopping--
		s.sendWaiting()
	}
}

// Cancel implements backend.Running.
func (c *call) Cancel() {
	c.s.mu.Lock()
	defer c.s.unlock()
	if c.wanted() {
		c.s.stop(c)
	}
}

// Park implements backend.Running.
func (c *call) Park() {
	c.s.mu.Lock()
	defer c.s.unlock()
	if c.state == active && c.worker != nil {
		c.state, c.left, c.deadline = parked, time.Duration(c.deadline-c.s.now()), never
	}
}

// Answer implements backend.Running.
func (c *call) Answer(answers []backend.Answer) {
	message := link.EncodeAnswers(c.id, answers)
	c.s.mu.Lock()
	defer c.s.unlock()
	if c.state == parked {
		c.state, c.deadline = active, c.s.now().add(c.left)
		c.s.startClock()
	}
	if c.state == active && c.worker != nil {
		c.worker.process.To.Send(message)
	}
}

// finish is the last that the listener hears.
func (c *call) finish(outcome backend.Outcome) {
	c.telling.Lock()
	defer c.telling.Unlock()
	c.listener.Done(outcome)
	c.listener = nil
}

// tell passes a frame from the worker to the listener.
func (c *call) tell(f link.Frame) {
	if f.Kind == link.Done {
		c.finish(f.Outcome())
		return
	}
	c.telling.Lock()
	defer c.telling.Unlock()
	switch {
	case c.listener == nil: // it timed out meanwhile
	case f.Kind == link.Progress:
		c.listener.Progress(f.Progress())
	case f.Kind == link.Log:
		c.listener.Log(f.Log())
	case f.Kind == link.Questions:
		c.listener.Ask(f.Questions())
	}
}
