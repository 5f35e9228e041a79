// Package logqueue stands between the server and a stderr that may never be read.
package logqueue

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Queue is a writer that never blocks and holds a bounded amount. What does
// not fit is dropped and counted. It is safe for concurrent use.
type Queue struct {
	out io.Writer

	mu      sync.Mutex
	waiting []byte
	writing int           // bytes that out has been handed and has not yet taken
	dropped int           // lines since the last notice
	midLine bool          // the last text that was kept did not end its line
	drained chan struct{} // closed when the writing goroutine ends; nil if there is none
}

// New returns a Queue that writes to out.
func New(out io.Writer) *Queue { return &Queue{out: out} }

// Write queues p whole or drops it whole. It never fails.
func (q *Queue) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.writing+len(q.waiting)+len(p) > limits.StderrQueueBytes {
		q.dropped += max(1, bytes.Count(p, []byte{'\n'}))
	} else {
		q.noteDropped()
		q.waiting, q.midLine = append(q.waiting, p...), p[len(p)-1] != '\n'
	}
	if q.drained == nil {
		q.drained = make(chan struct{})
		go q.drain()
	}
	return len(p), nil
}

// Flush waits, briefly, until all that was queued has been written.
func (q *Queue) Flush() {
	q.mu.Lock()
	drained := q.drained
	q.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-time.After(limits.StderrFlushWait):
		}
	}
}

func (q *Queue) noteDropped() {
	if q.dropped == 0 {
		return
	}
	if q.midLine {
		q.waiting = append(q.waiting, '\n')
	}
	q.waiting = fmt.Appendf(q.waiting, "mcpscript: dropped %d lines because stderr was not read fast enough\n", q.dropped)
	q.dropped, q.midLine = 0, false
}

func (q *Queue) drain() {
	for batch := q.next(nil); batch != nil; batch = q.next(batch) {
		_, _ = q.out.Write(batch) // there is nowhere to report a failure
	}
}

// next trades a written batch for the next one, or for nil when all is written.
func (q *Queue) next(written []byte) []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.noteDropped()
	batch := q.waiting
	q.waiting, q.writing = written[:0], len(batch)
	if len(batch) == 0 {
		close(q.drained)
		q.waiting, q.drained = nil, nil
		return nil
	}
	return batch
}
