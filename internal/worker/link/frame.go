// Package link is the pair of pipes between the server and a worker, and the
// frames that they carry. Both ends are the same executable, so the format has
// no version.
package link

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"github.com/mcpscript/mcpscript/internal/sys/rawpipe"
)

// Kind says what a frame holds.
type Kind uint8

// The frames of the server, then those of the worker.
const (
	Load Kind = iota + 1
	Request
	Cancel
	Answers
	Proceed  // answers Pace
	Share    // how much memory the other workers leave this one
	Retire   // the worker is stuck, and another has taken over
	Replaced // another has taken over, while this one still has calls

	Loaded
	Sources  // a Report with only a Snapshot, which has grown
	Relisted // a Report with a Catalog that has changed while the worker runs
	Done
	Progress
	Log
	Questions
	Changed
	Stopping  // answers Cancel
	Stuck     // the call has had its time to stop
	Queued    // the call waits for its script's turn
	Resumed   // and no longer does
	Returned  // in place of Done, after Retire: the call has run nothing
	Pace      // asks for room for more of the call's reports
	Lingering // how much given-up work goes on
)

const (
	headerSize = 4 + 1 + 8 // the body's length, the kind, the call's id
	bufferSize = 64 << 10
)

// A Frame is one message. Its body, and the bytes decoded from it, last until
// the next frame is read, unless Keep says otherwise.
type Frame struct {
	Kind Kind
	Call uint64
	body []byte
}

// Keep returns a Frame that lasts. A large one is not copied.
func (f Frame) Keep() Frame {
	if len(f.body) <= bufferSize {
		f.body = bytes.Clone(f.body)
	}
	return f
}

// A Reader reads frames.
type Reader struct {
	in *bufio.Reader
}

// NewReader returns a Reader on in.
func NewReader(in io.Reader) *Reader {
	return &Reader{bufio.NewReaderSize(rawpipe.Reader(in), bufferSize)}
}

// Next waits for a frame. Any error means that the other end is gone.
func (r *Reader) Next() (Frame, error) {
	header, err := r.take(headerSize)
	if err != nil {
		return Frame{}, err
	}
	f := Frame{Kind: Kind(header[4]), Call: binary.LittleEndian.Uint64(header[5:])}
	f.body, err = r.take(int(binary.LittleEndian.Uint32(header)))
	return f, err
}

func (r *Reader) take(n int) ([]byte, error) {
	if n > bufferSize {
		own := make([]byte, n)
		_, err := io.ReadFull(r.in, own)
		return own, err
	}
	shared, err := r.in.Peek(n)
	_, _ = r.in.Discard(len(shared)) // it is in the buffer
	return shared, err
}

// A Message is a frame that is ready to send. It never changes, so it can be
// sent again to another worker.
type Message struct {
	head []byte
	tail []byte // the rest of the body, which is too large to copy lightly
}

// Size returns the length of the frame.
func (m Message) Size() int { return len(m.head) + len(m.tail) }

// An encoder is the head of a Message in the making.
type encoder []byte

func begin(kind Kind, call uint64, room int) encoder {
	e := make(encoder, headerSize, headerSize+room)
	e[4] = byte(kind)
	binary.LittleEndian.PutUint64(e[5:], call)
	return e
}

func (e encoder) number(n uint64) encoder { return binary.AppendUvarint(e, n) }
func (e encoder) text(s string) encoder   { return append(e.number(uint64(len(s))), s...) }
func (e encoder) bytes(b []byte) encoder  { return append(e.number(uint64(len(b))), b...) }

func (e encoder) flag(set bool) encoder {
	if set {
		return append(e, 1)
	}
	return append(e, 0)
}

func (e encoder) end(tail []byte) Message {
	binary.LittleEndian.PutUint32(e, uint32(len(e)-headerSize+len(tail)))
	return Message{e, tail}
}

// A decoder is the unread part of a body. Past its end everything is zero.
type decoder []byte

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(*d)
	*d = (*d)[max(size, 0):]
	return n
}

// count reads the length of a list, each of whose items takes at least a byte.
func (d *decoder) count() int {
	n := d.number()
	return int(min(n, uint64(len(*d))))
}

func (d *decoder) bytes() []byte {
	n := d.count()
	if n == 0 {
		return nil
	}
	b := (*d)[:n:n]
	*d = (*d)[n:]
	return b
}

func (d *decoder) text() string { return string(d.bytes()) }
