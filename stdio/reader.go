// Package stdio frames messages as lines on a pair of byte streams. It knows
// nothing of what the lines hold.
package stdio

import (
	"bytes"
	"errors"
	"io"
)

// ErrTooLong reports a line that passed the limit and was discarded.
var ErrTooLong = errors.New("line too long")

const (
	readSize = 64 << 10
	// keptSize is the largest buffer that a Reader keeps for the next line.
	keptSize = 4 << 20

	byteOrderMark = "\xef\xbb\xbf"
)

// A Reader splits a stream into lines. One goroutine may use it at a time.
type Reader struct {
	in      io.Reader
	limit   int
	buf     []byte // buf[start:] is unread, and buf[start:scanned] has no newline
	start   int
	scanned int
	err     error
}

// NewReader returns a Reader for lines of at most limit bytes, not counting
// the line ending.
func NewReader(in io.Reader, limit int) *Reader {
	return &Reader{in: tuneInput(in), limit: limit}
}

// Next returns the next line that is not blank, without its line ending or a
// byte order mark. The line belongs to the caller. After ErrTooLong, Next goes
// on with the following line; any other error is final.
func (r *Reader) Next() ([]byte, error) {
	for {
		line, err := r.rawLine()
		if err != nil {
			return nil, err
		}
		line = bytes.TrimPrefix(line, []byte(byteOrderMark))
		line = bytes.TrimSuffix(line, []byte("\r"))
		switch {
		case len(line) > r.limit:
			r.shrink()
			return nil, ErrTooLong
		case len(line) == 0 || line[0] != '{' && len(bytes.TrimLeft(line, " \t\r")) == 0:
			r.shrink()
		case r.shrink():
			return line, nil
		default:
			return bytes.Clone(line), nil
		}
	}
}

// rawLine returns the bytes up to the next newline or the end of the stream.
func (r *Reader) rawLine() ([]byte, error) {
	discarding := false
	for {
		end := bytes.IndexByte(r.buf[r.scanned:], '\n')
		if end >= 0 || r.err != nil {
			line := r.take(end)
			switch {
			case discarding:
				r.shrink()
				return nil, ErrTooLong
			case end < 0 && len(line) == 0:
				return nil, r.err
			}
			return line, nil
		}
		r.scanned = len(r.buf)
		if discarding || r.scanned-r.start > r.limit+len(byteOrderMark+"\r") {
			discarding = true
			r.start = r.scanned
			r.shrink()
		}
		r.fill()
	}
}

// take consumes a line whose newline is end bytes past the scanned part, or
// all that is left when end is negative.
func (r *Reader) take(end int) []byte {
	stop, next := len(r.buf), len(r.buf)
	if end >= 0 {
		stop = r.scanned + end
		next = stop + 1
	}
	line := r.buf[r.start:stop:stop]
	r.start, r.scanned = next, next
	return line
}

// shrink lets go of a buffer that one huge line made, and reports whether it did.
func (r *Reader) shrink() bool {
	unread := r.buf[r.start:]
	if cap(r.buf) <= keptSize || len(unread) > keptSize/2 {
		return false
	}
	r.buf = append(make([]byte, 0, len(unread)+readSize), unread...)
	r.start, r.scanned = 0, r.scanned-r.start
	return true
}

func (r *Reader) fill() {
	if r.start > 0 {
		r.buf = r.buf[:copy(r.buf, r.buf[r.start:])]
		r.start, r.scanned = 0, r.scanned-r.start
	}
	if cap(r.buf)-len(r.buf) < readSize/2 {
		size := min(2*len(r.buf), r.limit) + readSize
		r.buf = append(make([]byte, 0, size), r.buf...)
	}
	// Reading a bounded step keeps what follows a huge line small enough for shrink.
	room := r.buf[len(r.buf):min(cap(r.buf), len(r.buf)+keptSize/2)]
	n, err := r.in.Read(room)
	r.buf, r.err = r.buf[:len(r.buf)+n], err
}
