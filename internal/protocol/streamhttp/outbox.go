package streamhttp

import (
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// An outbox is the jsonrpc.Sink of one HTTP request. It holds messages until
// the request's own goroutine writes them.
type outbox struct {
	arrived chan struct{}
	unsent  *quota
	id      []byte // of the request

	mu      sync.Mutex
	pending delivery
	size    int // of what is pending or being written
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

func (s *Server) newOutbox(id []byte) *outbox {
	return &outbox{arrived: make(chan struct{}, 1), unsent: &s.unsent, id: id}
}

func (b *outbox) Send(message []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed {
		b.pending.messages = append(b.pending.messages, message)
		b.hold(message)
	}
}

func (b *outbox) Finish(answer []byte, code int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return
	}
	if len(answer) > stride && !b.fits(len(answer)) {
		dropped := jsonrpc.Exception("the call ran, but its result was dropped: clients have left too much output unread")
		answer, code = dropped.Answer(b.id), dropped.Code
	}
	b.pending.finished, b.pending.answer, b.pending.code = true, answer, code
	b.hold(answer)
}

// Queued claims to be full when all outboxes together are, but not while this
// one is empty: then no write would follow that resumes the session.
func (b *outbox) Queued() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.size > 0 && !b.fits(0) {
		return max(b.size, limits.QueuedOutputBytes)
	}
	return b.size
}

func (b *outbox) fits(size int) bool { return b.unsent.used.Load()+int64(size) <= b.unsent.limit }

// hold needs b.mu.
func (b *outbox) hold(message []byte) {
	b.pending.size += len(message)
	b.size += len(message)
	b.unsent.add(len(message))
	select {
	case b.arrived <- struct{}{}:
	default:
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
	b.size -= d.size
	b.unsent.add(-d.size)
}

func (b *outbox) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unsent.add(-b.size)
	b.size, b.closed = 0, true
}
