package streamhttp

import (
	"sync"
	"time"
)

// A backlog is the output that all clients together have yet to read. Past its
// limit, those that have gone longest without reading lose their connections.
type backlog struct {
	quota

	mu    sync.Mutex
	large map[*outbox]time.Time // since when each has held more than a stride
}

func (l *backlog) note(b *outbox, isLarge bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isLarge {
		l.large[b] = time.Now()
	} else {
		delete(l.large, b)
	}
}

// makeRoom spares the outbox that needs the room. No outbox may be locked.
func (l *backlog) makeRoom(spared *outbox) {
	for l.used.Load() > l.limit {
		slowest := l.slowest(spared)
		if slowest == nil {
			return
		}
		slowest.evict()
	}
}

func (l *backlog) slowest(spared *outbox) (slowest *outbox) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var earliest time.Time
	for b, since := range l.large {
		if moved := b.response.moved.Load(); moved != nil && moved.After(since) {
			since = *moved
		}
		if b != spared && (slowest == nil || since.Before(earliest)) {
			slowest, earliest = b, since
		}
	}
	return slowest
}
