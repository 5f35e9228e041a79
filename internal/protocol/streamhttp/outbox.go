package streamhttp

import (
	"sync"
)

// An outbox is the jsonrpc.Sink of one HTTP request. It holds messages until
// the request's own goroutine writes them.
type outbox struct {
	arrived  chan struct{}
	unsent   *backlog
	response *response

	mu      sync.Mutex
	pending delivery
	size    int  // of what is pending or being written
	evicted bool // its messages are only discarded, so they no longer count
	closed  bool
}

// A delivery is what has arrived in an outbox since it was last looked at.
type delivery struct {
	messages [][]byte
	finished bool
	answer   []byte
	code     int
	size     int
}

func (s *Server) newOutbox(w *response) *outbox {
	return &outbox{arrived: make(chan struct{}, 1), unsent: &s.unsent, response: w}
}

func (b *outbox) Send(message []byte) {
	b.hold(len(message), func() { b.pending.messages = append(b.pending.messages, message) })
}

func (b *outbox) Finish(answer []byte, code int) {
	b.hold(len(answer), func() { b.pending.finished, b.pending.answer, b.pending.code = true, answer, code })
}

func (b *outbox) Queued() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.size
}

func (b *outbox) hold(size int, add func()) {
	b.mu.Lock()
	if !b.closed {
		add()
		b.pending.size += size
		b.count(size)
	}
	b.mu.Unlock()
	select {
	case b.arrived <- struct{}{}:
	default:
	}
	b.unsent.makeRoom(b)
}

// count needs b.mu.
func (b *outbox) count(more int) {
	if b.evicted {
		return
	}
	wasLarge := b.size > stride
	b.size += more
	b.unsent.add(more)
	if isLarge := b.size > stride; isLarge != wasLarge {
		b.unsent.note(b, isLarge)
	}
}

// evict closes the connection, which lets go of what it holds.
func (b *outbox) evict() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.size > stride { // else it has been read or closed meanwhile
		b.count(-b.size)
		b.evicted = true
		b.response.cutOff()
	}
}

// take returns what is pending, which counts as queued until it is written.
func (b *outbox) take() (d delivery) {
	b.mu.Lock()
	defer b.mu.Unlock()
	d, b.pending = b.pending, delivery{}
	return d
}

func (b *outbox) written(d delivery) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count(-d.size)
}

func (b *outbox) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count(-b.size)
	b.closed = true
}
