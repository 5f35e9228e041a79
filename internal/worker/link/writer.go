package link

import (
	"io"
	"os"
	"sync"

	"github.com/mcpscript/mcpscript/internal/rawpipe"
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
	done chan struct{}

	mu      sync.Mutex
	work    sync.Cond // something is queued, or the Writer has stopped
	room    sync.Cond // something was written, or the Writer has stopped
	pieces  [][]byte
	joined  []byte // follows pieces
	queued  int64  // bytes since the start
	written int64
	stopped bool
}

// NewWriter returns a Writer on pipe.
func NewWriter(pipe *os.File) *Writer {
	w := &Writer{pipe: pipe, done: make(chan struct{})}
	w.work.L, w.room.L = &w.mu, &w.mu
	go w.run(rawpipe.Writer(pipe))
	return w
}

// Send queues m without blocking, and returns its offset in the stream.
func (w *Writer) Send(m Message) (offset int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	offset = w.queued
	w.queued += int64(len(m.head) + len(m.tail))
	if !w.stopped {
		w.add(m.head)
		w.add(m.tail)
		w.work.Signal()
	}
	return offset
}

func (w *Writer) add(b []byte) {
	if len(b) <= copySize {
		w.joined = append(w.joined, b...)
		return
	}
	if len(w.joined) > 0 {
		w.pieces, w.joined = append(w.pieces, w.joined), nil
	}
	w.pieces = append(w.pieces, b)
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
	w.stop()
	<-w.done
	return w.written - rawpipe.Unread(w.pipe)
}

func (w *Writer) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped, w.pieces, w.joined = true, nil, nil
	w.work.Signal()
	w.room.Broadcast()
}

func (w *Writer) run(out io.Writer) {
	defer close(w.done)
	defer w.stop()
	var pieces [][]byte
	var joined []byte
	for {
		if pieces, joined = w.trade(pieces, joined); pieces == nil {
			return
		}
		for _, piece := range pieces {
			n, err := out.Write(piece)
			w.wrote(n)
			if err != nil {
				return
			}
		}
	}
}

// trade waits for something to write, and takes the last batch's buffers in
// exchange. joined is the buffer of the last piece, if it can be used again.
func (w *Writer) trade(usedPieces [][]byte, usedJoined []byte) (pieces [][]byte, joined []byte) {
	clear(usedPieces)
	if cap(usedJoined) > 2*pipeSize {
		usedJoined = nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.queued == w.written && !w.stopped {
		w.work.Wait()
	}
	if w.stopped {
		return nil, nil
	}
	if pieces, joined = w.pieces, w.joined; len(joined) > 0 {
		pieces = append(pieces, joined)
	}
	w.pieces, w.joined = usedPieces[:0], usedJoined[:0]
	return pieces, joined
}

func (w *Writer) wrote(n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.written += int64(n)
	w.room.Broadcast()
}
