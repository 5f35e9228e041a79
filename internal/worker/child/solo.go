package child

import (
	"runtime"
	"sync"
)

// soloAfter is how many calls in a row must come alone between two checkups. So
// they took under a millisecond each.
const soloAfter = 256

// solo keeps the worker to one thread while a client makes quick calls, one after
// another. Otherwise passing each from the reader to the pool wakes a second thread
// for nothing, which is about a quarter of such a call's time on two cores.
//
// A call that comes beside another ends it, and so does each checkup, so a slow
// call does not stay on one thread.
type solo struct {
	mu      sync.Mutex
	streak  int
	threads int // to go back to
}

func (s *solo) noteCall(alone bool) {
	if !alone {
		s.end()
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.streak++; s.streak == soloAfter {
		s.threads = runtime.GOMAXPROCS(1)
	}
}

func (s *solo) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.streak >= soloAfter {
		runtime.GOMAXPROCS(s.threads)
	}
	s.streak = 0
}
