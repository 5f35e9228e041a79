package stdio

import (
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/sys/rawpipe"
)

// joinSize bounds a write that joins several lines. A pipe takes this much
// whole or not at all, so a process that ends while its peer is not reading
// leaves no half of a short line behind.
const joinSize = 4096

// pieceSize bounds a write of a long line, so that a slow reader is seen to be reading.
const pieceSize = 128 << 10

// A Writer sends whole lines from any number of goroutines, in the order they
// were queued. It writes as soon as it can, and joins what has piled up.
type Writer struct {
	out     io.Writer
	written func()
	queued  atomic.Int64
	aborted atomic.Bool
	wake    chan struct{}
	done    chan struct{}
	finish  func()

	mu     sync.Mutex
	chunks [][]byte // each ends with a newline
	spare  []byte
	closed bool
	err    error
}

// NewWriter returns a Writer on out. It calls written, which may be nil, after
// each write, so that a caller who watches Queued can go on.
func NewWriter(out io.Writer, written func()) *Writer {
	w := &Writer{written: written, wake: make(chan struct{}, 1), done: make(chan struct{})}
	w.finish = sync.OnceFunc(func() {
		w.Close()
		close(w.done)
	})
	w.out = tuneOutput(out, w.finish)
	go w.run()
	return w
}

// Send queues line, which must hold no newline and now belongs to the Writer.
// It never blocks: the caller bounds the queue by watching Queued. A long line
// with one byte of spare capacity is not copied.
func (w *Writer) Send(line []byte) {
	w.mu.Lock()
	if w.closed {
		w.mu.Unlock()
		return
	}
	w.queued.Add(int64(len(line) + 1))
	last := len(w.chunks) - 1
	switch {
	case len(line) >= joinSize/2:
		w.chunks = append(w.chunks, append(line, '\n'))
	case last >= 0 && len(w.chunks[last])+len(line) < joinSize:
		w.chunks[last] = append(append(w.chunks[last], line...), '\n')
	default:
		if w.spare == nil {
			w.spare = make([]byte, 0, joinSize)
		}
		w.chunks = append(w.chunks, append(append(w.spare, line...), '\n'))
		w.spare = nil
	}
	w.mu.Unlock()
	if last < 0 {
		w.signal()
	}
}

// Queued returns the number of bytes that have been sent but not yet written.
func (w *Writer) Queued() int { return int(w.queued.Load()) }

// Close makes the Writer drop further lines and finish those it has.
// It does not wait for that, and does not close the stream.
func (w *Writer) Close() {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.signal()
}

// Abort is Close, but finishes only the lines that have begun, so that the
// stream ends with a whole line as soon as it can.
func (w *Writer) Abort() {
	w.aborted.Store(true)
	w.Close()
	rawpipe.MakeRoom(w.out)
}

// Done is closed when nothing more will be written: after Close once the queue
// is empty, or when the other end of the stream is gone.
func (w *Writer) Done() <-chan struct{} { return w.done }

// Err returns the error of a write that failed, as on a full disk. It is nil if
// the reader has only gone away.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

func (w *Writer) fail(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !errors.Is(err, io.ErrClosedPipe) && !errors.Is(err, os.ErrClosed) && !isHangUp(err) {
		w.err = err
	}
}

func (w *Writer) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Writer) run() {
	defer w.finish()
	var batch [][]byte
	var used []byte
	for closed := false; !closed; {
		<-w.wake
		w.mu.Lock()
		batch, w.chunks, closed = w.chunks, batch[:0], w.closed
		if w.spare == nil {
			w.spare, used = used, nil
		}
		w.mu.Unlock()
		for i, chunk := range batch {
			if w.aborted.Load() {
				return
			}
			if err := w.write(chunk); err != nil {
				w.fail(err)
				return
			}
			if batch[i] = nil; cap(chunk) == joinSize {
				used = chunk[:0]
			}
		}
	}
}

func (w *Writer) write(chunk []byte) error {
	for piece := range slices.Chunk(chunk, pieceSize) {
		if _, err := w.out.Write(piece); err != nil {
			return err
		}
		w.queued.Add(-int64(len(piece)))
		if w.written != nil {
			w.written()
		}
	}
	return nil
}
