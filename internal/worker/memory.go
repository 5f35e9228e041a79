package worker

import "github.com/mcpscript/mcpscript/internal/worker/link"

// measure returns the memory of all workers. A loading worker is there to replace
// the current one, so only the larger of the two counts, or scripts that take
// half of the limit could never be reloaded.
func (s *Supervisor) measure() (total int64) {
	var incoming, outgoing int64
	for _, w := range s.workers {
		if w.memory = 0; w.process != nil && w.state != dead {
			w.memory = w.process.Memory()
		}
		switch w.state {
		case loading:
			incoming += w.memory
		case serving:
			outgoing = w.memory
		default:
			total += w.memory
		}
	}
	return total + max(incoming, outgoing)
}

func (s *Supervisor) checkMemory() {
	total := s.measure()
	for ; total > s.options.MaxMemory; total = s.measure() {
		// Nobody knows which call holds the memory, and it would take more meanwhile.
		w := s.cheapestToLose()
		w.blame(s.outOfMemory())
		s.kill(w)
	}
	for _, w := range s.workers {
		if w.state == serving || w.state == draining {
			s.share(w, s.options.MaxMemory-(total-w.memory))
		}
	}
}

// cheapestToLose returns a worker that nobody waits for, or else the one that
// has grown most since it loaded.
func (s *Supervisor) cheapestToLose() (worst *instance) {
	for _, w := range s.workers {
		switch {
		case w.memory == 0:
		case w.state > serving && !w.needed():
			return w
		case worst == nil || w.memory-w.loadedMemory > worst.memory-worst.loadedMemory:
			worst = w
		}
	}
	return worst
}

// share tells a worker what the others leave it, so that it collects its garbage in time.
func (s *Supervisor) share(w *instance, bytes int64) {
	step := s.options.MaxMemory / 16
	if bytes = min(bytes, s.options.MaxMemory); bytes > w.share+step || bytes < w.share-step {
		w.share = bytes
		w.process.To.Send(link.EncodeShare(bytes))
	}
}

// fitsBesideCurrent reports whether a worker that has loaded can take over
// without the calls of the current one being lost for lack of memory.
func (s *Supervisor) fitsBesideCurrent(w *instance) bool {
	if s.current == nil || !s.current.needed() {
		return true
	}
	total := s.measure() + min(w.memory, s.current.memory)
	for _, other := range s.workers {
		if other.state == leaving {
			total -= other.memory
		}
	}
	return total <= s.options.MaxMemory
}
