package child

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/process"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

const (
	// timeSlice is how long Go lets a goroutine run while others wait.
	timeSlice = 10 * time.Millisecond
	// leastShare counts for a round in which the process had no core, or needed
	// none, so that a call that is blocked for good is found too.
	leastShare = timeSlice / 5
)

// stops watches the calls that were told to stop, and the work that builtins gave
// up. It counts the time that they had on a core, not the time on the clock, so
// that a busy worker or a busy machine does not make them look stuck.
type stops struct {
	worker *worker

	mu       sync.Mutex
	calls    []stoppedCall
	work     []givenUp
	leftover link.Leftover // as the server last heard
	watching bool
}

type stoppedCall struct {
	*scriptCall
	ran time.Duration
}

type givenUp struct {
	ended <-chan struct{}
	ran   time.Duration
}

func (s *stops) watchCall(c *scriptCall) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, stoppedCall{scriptCall: c})
	s.start()
}

func (s *stops) watchWork(ended <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.work = append(s.work, givenUp{ended: ended})
	s.checkWork(0)
	s.start()
}

func (s *stops) start() {
	if !s.watching {
		s.watching = true
		go s.watch()
	}
}

// watch goes to the back of the scheduler's queue once a round, so in each round
// every goroutine that can run gets about one slice, however many there are.
func (s *stops) watch() {
	for used, more := process.CPUTime(), true; more; {
		time.Sleep(timeSlice)
		runtime.Gosched()
		before := used
		used = process.CPUTime()
		more = s.check(min(max(used-before, leastShare), timeSlice))
		s.worker.keepToCoresInUse()
	}
}

func (s *stops) check(share time.Duration) (more bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = slices.DeleteFunc(s.calls, func(c stoppedCall) bool { return c.ended.Load() })
	for i := range s.calls {
		if c := &s.calls[i]; c.ran < limits.StopWait && c.mayRun() {
			if c.ran += share; c.ran >= limits.StopWait {
				s.worker.out.Send(link.Signal(link.Stuck, c.id))
			}
		}
	}
	s.checkWork(share)
	s.watching = len(s.calls)+len(s.work) > 0
	return s.watching
}

func (s *stops) checkWork(share time.Duration) {
	s.work = slices.DeleteFunc(s.work, func(w givenUp) bool {
		select {
		case <-w.ended:
			return true
		default:
			return false
		}
	})
	leftover := link.NoLeftover
	for i := range s.work {
		leftover = max(leftover, link.SomeLeftover)
		if s.work[i].ran += share; s.work[i].ran >= limits.GivenUpWait || i >= limits.GivenUpWork {
			leftover = link.TooMuchLeftover
		}
	}
	if leftover != s.leftover {
		s.leftover = leftover
		s.worker.out.Send(link.EncodeLeftover(leftover))
	}
}

// keepToCoresInUse leaves a retired worker one core for each call that somebody
// waits for, however many are stuck.
func (w *worker) keepToCoresInUse() {
	if !w.retired.Load() {
		return
	}
	wanted := len(slices.DeleteFunc(w.allCalls(), func(c *scriptCall) bool { return c.ctx.Err() != nil }))
	if cores := max(wanted, 1); cores < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(cores)
	}
}
