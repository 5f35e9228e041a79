package mcp

import (
	"context"
	"sync"

	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// Exchange handles one message for a client in this process, and returns its
// answer, or nil if it has none. Notifications and requests that belong to the
// message go to related, if that is not nil, on the calling goroutine; it may
// call Exchange to respond. When ctx ends, the request is cancelled.
func (s *Session) Exchange(ctx context.Context, message []byte, related func(message []byte)) ([]byte, error) {
	m, box := jsonrpc.Parse(message), &mailbox{arrived: make(chan struct{}, 1)}
	s.Handle(m, box)
	for {
		select {
		case <-ctx.Done():
			s.Cancel(m.ID)
			return nil, ctx.Err()
		case <-box.arrived:
		}
		box.mu.Lock()
		messages, answer, finished := box.messages, box.answer, box.finished
		box.messages, box.size = nil, 0
		box.mu.Unlock()
		for _, message := range messages {
			if related != nil {
				related(message)
			}
		}
		if finished {
			return answer, nil
		}
		s.Resume()
	}
}

type mailbox struct {
	arrived chan struct{}

	mu       sync.Mutex
	messages [][]byte
	size     int
	answer   []byte
	finished bool
}

func (b *mailbox) Send(message []byte) {
	b.update(func() { b.messages, b.size = append(b.messages, message), b.size+len(message) })
}

func (b *mailbox) Finish(answer []byte, _ int) {
	b.update(func() { b.answer, b.finished = answer, true })
}

func (b *mailbox) Queued() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.size
}

func (b *mailbox) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}
