package worker

import (
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

func (s *Supervisor) receive(w *instance, f link.Frame) {
	if f.Kind == link.Loaded || f.Kind == link.Sources || f.Kind == link.Relisted {
		s.receiveReport(w, f)
		return
	}
	s.mu.Lock()
	c := w.calls[f.Call]
	wanted := c != nil && c.wanted()
	switch {
	case f.Kind == link.Changed:
		s.announce(f.Changed())
	case f.Kind == link.Lingering:
		w.leftover = f.Leftover()
		s.startClock()
	case c != nil:
		s.update(w, c, f.Kind)
	}
	s.unlock()
	if wanted {
		c.tell(w, f)
	}
}

// update applies what a worker says of one of its calls.
func (s *Supervisor) update(w *instance, c *supervisedCall, news link.Kind) {
	switch {
	case news == link.Done, news == link.Returned:
		s.takeOff(w, c, news == link.Returned)
	case news == link.Stopping && !c.wanted():
		c.become(unwinding, never)
	case news == link.Stuck && !c.wanted():
		c.become(stuck, never)
	case news == link.Queued && c.state == active:
		c.pause(queued)
	case news == link.Resumed && c.state == queued:
		c.resume()
	}
}

// takeOff removes a call from its worker: it has ended, or has come back untouched.
func (s *Supervisor) takeOff(w *instance, c *supervisedCall, untouched bool) {
	delete(w.calls, c.id)
	s.arguments -= c.weight
	if untouched && c.wanted() {
		c.latest = s.now().add(c.timeout).add(limits.RestartWait)
		s.requeue(c)
		s.restart()
		s.startClock()
	} else {
		c.become(settled, never)
		c.request = link.Message{}
	}
	if w == s.current {
		s.backOff.deaths = 0
	} else if len(w.calls) == 0 {
		s.dismiss(w)
	}
	if untouched || c.weight > 0 {
		s.sendWaiting()
	}
}

// become keeps count of the stuck calls of c's worker.
func (c *supervisedCall) become(state callState, deadline instant) {
	if c.state == stuck {
		c.worker.stuck--
	}
	if c.state, c.deadline = state, deadline; state == stuck {
		c.worker.stuck++
	}
}

// pause stops the call's clock.
func (c *supervisedCall) pause(state callState) {
	if c.left = backend.NoTimeout; c.deadline != never {
		c.left = time.Duration(c.deadline - c.s.now())
	}
	c.become(state, never)
}

func (c *supervisedCall) resume() {
	c.become(active, c.s.now().add(c.left))
	c.s.startClock()
}

// finish is the last that the listener hears.
func (c *supervisedCall) finish(outcome backend.Outcome) {
	c.telling.Lock()
	defer c.telling.Unlock()
	c.listener.Done(outcome)
	c.listener = nil
}

// tell passes a frame from the worker to the listener.
func (c *supervisedCall) tell(w *instance, f link.Frame) {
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
	case f.Kind == link.Pace:
		proceed := func() { w.process.To.Send(link.Signal(link.Proceed, c.id)) }
		if pacer, ok := c.listener.(backend.Pacer); ok {
			pacer.WhenRoom(proceed)
		} else {
			proceed()
		}
	}
}
