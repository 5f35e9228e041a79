package worker

import (
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// successorDelay is the pause before another successor is loaded, when one could not take over.
const successorDelay = 10 * time.Second

// needed reports whether anybody waits for one of the worker's calls.
func (w *instance) needed() bool {
	for _, c := range w.calls {
		if c.wanted() {
			return true
		}
	}
	return false
}

// wedged reports whether the worker holds work that only its end will stop.
func (w *instance) wedged() bool { return w.stuck > 0 || w.leftover == link.TooMuchLeftover }

// seekSuccessor starts a worker to take over after a save, or from one that is
// wedged. The current one serves until then. Where a limit is in the way the
// change waits, since making room would cost calls their answers.
func (s *Supervisor) seekSuccessor(now instant) {
	w := s.current
	wedged := w != nil && w.wedged()
	if s.closed || !s.saved && !wedged {
		return
	}
	s.startClock()
	old, oldWedged := s.countOld()
	idle := w == nil || !w.needed()
	switch {
	case old >= limits.OldWorkers:
	case s.saved && (idle || now >= w.nextSuccessor):
		s.saved = false
		s.launch(reloaded, nil)
	case !wedged || now < w.nextSuccessor || s.loading(restarted) != nil || s.loading(reloaded) != nil:
	case idle || oldWedged < limits.StuckWorkers:
		w.nextSuccessor = now.add(successorDelay)
		s.say("the worker is being replaced, because %s", w.whyWedged())
		s.launch(restarted, s.good)
	}
}

func (s *Supervisor) countOld() (all, wedged int) {
	for _, w := range s.workers {
		if w.state == draining {
			if all++; w.wedged() {
				wedged++
			}
		}
	}
	return all, wedged
}

// postpone sends away a successor that has no room beside the current worker.
func (s *Supervisor) postpone(w *instance) {
	s.say("%s", s.noRoomForSuccessor())
	w.failsLoad = false
	s.saved = s.saved || w.purpose == reloaded
	s.current.nextSuccessor = s.now().add(successorDelay)
}

// drain lets a worker that has been replaced finish its calls, however long they take.
func (s *Supervisor) drain(w *instance) {
	if w.state != draining && len(w.calls) > 0 {
		w.process.To.Send(link.Signal(link.Replaced, 0))
	}
	switch w.state = draining; {
	case len(w.calls) == 0, w.wedged() && !w.needed():
		s.dismiss(w)
	case w.wedged() && !w.retired:
		w.retired = true
		w.process.To.Send(link.Signal(link.Retire, 0))
	}
}
