package link

import (
	"io"
	"os"
	"sync"

	"github.com/mcpscript/mcpscript/internal/sys/rawpipe"
)

const (
	// copySize is the most that is copied so as to share a write with others.
	copySize = 16 << 10
	// roomSize is how much may be queued before WaitForRoom waits.
	roomSize = 1 << 20
	// pipeSize is the usual capacity of a pipe.
	pipeSize = 64 << 10
)

// A Writer sends messages from any number of goroutines, in order. It writes
// as soon as its goroutine runs, and joins what has been queued by then.
type Writer struct {
	pipe *os.File
	out  io.Writer

	mu      sync.Mutex
	work    sync.Cond // something is queued, or the Writer has stopped
	room    sync.Cond // something was written, or the Writer has stopped
	next    batch
	spare   batch // the buffers of the last write
	queued  int64 // bytes since the start
	written int64
	writing bool
	stopped bool
}

// A batch is what has been queued for one turn of writing.
type batch struct {
	pieces [][]byte
	joined []byte // follows pieces
}

// NewWriter returns a Writer on pipe.
func NewWriter(pipe *os.File) *Writer {
	w := &Writer{pipe: pipe, out: rawpipe.Writer(pipe)}
	w.work.L, w.room.L = &w.mu, &w.mu
	go w.run()
	return w
}

// Send queues m without blocking, and returns its offset in the stream.
func (w *Writer) Send(m Message) (offset int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	offset = w.queued
	w.queue(m)
	w.work.Signal()
	return offset
}

// Deliver is Send for a goroutine that has nothing else to do, and may block.
// When nothing is ahead of m it does the writing, which saves waking a thread.
func (w *Writer) Deliver(m Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	first := w.queued == w.written
	if w.queue(m); first && !w.stopped {
		w.write()
	}
	if w.queued != w.written {
		w.work.Signal()
	}
}

func (w *Writer) queue(m Message) {
	w.queued += int64(m.Size())
	if !w.stopped {
		w.next.add(m.head)
		w.next.add(m.tail)
	}
}

func (b *batch) add(data []byte) {
	if len(data) <= copySize {
		b.joined = append(b.joined, data...)
		return
	}
	if len(b.joined) > 0 {
		b.pieces, b.joined = append(b.pieces, b.joined), nil
	}
	b.pieces = append(b.pieces, data)
}

// WaitForRoom holds back a sender that could otherwise queue without end.
func (w *Writer) WaitForRoom() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.queued-w.written > roomSize && !w.stopped {
		w.room.Wait()
	}
}

// Finish ends the Writer once the reading process has died. It returns an
// offset from which that process certainly read nothing.
func (w *Writer) Finish() (unreadFrom int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.stop(); w.writing; {
		w.room.Wait()
	}
	return w.written - rawpipe.Unread(w.pipe)
}

func (w *Writer) stop() {
	w.stopped, w.next = true, batch{}
	w.work.Signal()
	w.room.Broadcast()
}

func (w *Writer) run() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for !w.stopped {
		if w.writing || w.queued == w.written {
			w.work.Wait()
		} else {
			w.write()
		}
	}
}

// write sends all that is queued. It needs w.mu, and lets go of it for each write.
func (w *Writer) write() {
	b := w.next
	w.next, w.spare, w.writing = w.spare, batch{}, true
	if len(b.joined) > 0 {
		b.pieces = append(b.pieces, b.joined)
	}
	for _, piece := range b.pieces {
		w.mu.Unlock()
		n, err := w.out.Write(piece)
		w.mu.Lock()
		w.written += int64(n)
		w.room.Broadcast()
		if err != nil {
			w.stop()
			break
		}
	}
	clear(b.pieces)
	if cap(b.joined) > 2*pipeSize {
		b.joined = nil
	}
	w.spare, w.writing = batch{b.pieces[:0], b.joined[:0]}, false
}
