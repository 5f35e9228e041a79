package worker

import (
	"math"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// tickPeriod is how often deadlines and memory are checked while scripts run.
// One timer for all calls costs less than one for each.
const tickPeriod = 20 * time.Millisecond

// An instant is a time since the Supervisor started.
type instant int64

const never instant = math.MaxInt64

func (s *Supervisor) now() instant { return instant(time.Since(s.epoch)) }

func (t instant) add(d time.Duration) instant {
	if d > time.Duration(never-t) {
		return never
	}
	return t + instant(d)
}

func (s *Supervisor) startClock() {
	switch {
	case s.ticking:
	case s.clock == nil:
		s.clock = time.AfterFunc(tickPeriod, s.tick)
	default:
		s.clock.Reset(tickPeriod)
	}
	s.ticking = true
}

// tick runs again as long as anything runs or waits.
func (s *Supervisor) tick() {
	s.mu.Lock()
	defer s.unlock()
	s.ticking = false
	now := s.now()
	for _, w := range s.workers {
		if w.state != dead {
			s.checkCalls(w, now)
			s.checkWorker(w, now)
		}
	}
	s.checkMemory()
	s.seekSuccessor(now)
	s.waiting = slices.DeleteFunc(s.waiting, func(c *supervisedCall) bool {
		if c.wanted() && now >= c.deadline {
			s.fail(c, c.timedOutWaiting())
		}
		return !c.wanted()
	})
	if s.sendWaiting(); len(s.waiting) > 0 {
		s.startClock()
	}
}

func (s *Supervisor) checkCalls(w *instance, now instant) {
	for _, c := range w.calls {
		if c.state != parked {
			s.startClock()
		}
		switch {
		case c.state == queued && c.deadline == never && w.wedged():
			// The turn may never come.
			c.deadline = now.add(c.left).add(s.options.Timeout)
		case now < c.deadline:
		case c.state == stopping:
			c.become(stuck, never)
		default:
			message := c.timedOut()
			s.say("%s", message)
			s.fail(c, message)
		}
	}
}

func (s *Supervisor) checkWorker(w *instance, now instant) {
	if w.state == draining {
		s.drain(w)
	}
	switch {
	case now >= w.deadline:
		if w.state == loading {
			w.blame(s.loadTimedOut())
		}
		s.kill(w)
	case w.deadline != never || w.leftover != link.NoLeftover:
		s.startClock()
	}
}

const (
	firstDelay = 50 * time.Millisecond
	// healthyLife is how long a worker must serve for its death not to count
	// as one in a row. Finishing a call does as well.
	healthyLife = 10 * time.Second
)

// A backOff spaces out the restarts of a worker that keeps dying.
type backOff struct {
	deaths    int // in a row
	notBefore instant
	timer     *time.Timer // set while a restart is being put off
}

func (b *backOff) noteDeath(now, born instant) {
	if now > born.add(healthyLife) {
		b.deaths = 0
	}
	if b.notBefore = now; b.deaths > 0 {
		b.notBefore = now.add(min(firstDelay<<min(b.deaths-1, 16), limits.RestartDelay))
	}
	b.deaths++
}

func (b *backOff) cancel() {
	if b.timer != nil {
		b.timer.Stop()
		b.timer = nil
	}
}
