package value

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// ErrTooLarge is the error of an encoding that passes Format.MaxBytes.
var ErrTooLarge = errors.New("too large")

// Format says how to write JSON. Its zero value is compact and unbounded.
type Format struct {
	Indent string
	// MaxBytes stops the encoding once the whole buffer is longer than this. A
	// small value can repeat one part so often that it would never end.
	MaxBytes int
}

// AppendJSON appends v as compact JSON.
func AppendJSON(dst []byte, v Value) ([]byte, error) { return Format{}.Append(dst, v) }

// Append appends v as JSON.
func (f Format) Append(dst []byte, v Value) ([]byte, error) {
	if f.MaxBytes == 0 {
		f.MaxBytes = math.MaxInt
	}
	e := encoder{Format: f, out: dst, last: afterKey, nextLook: f.MaxBytes}
	if watched, ok := v.(*stoppable); ok { // looking as the output grows costs nothing
		v, e.ctx, e.nextLook = watched.Value, watched.ctx, min(f.MaxBytes, len(dst)+bytesPerLook)
	}
	err := v.Walk(&e)
	if errors.Is(err, ErrTooLarge) || len(e.out) > f.MaxBytes {
		return dst, ErrTooLarge
	}
	return e.out, err
}

// encoder is the Sink that writes JSON.
type encoder struct {
	Format
	out   []byte
	depth int
	last  position

	ctx      context.Context // may be nil
	nextLook int             // the length past which the limit and ctx are looked at
}

const (
	bytesPerLook  = 64 << 10
	shortValue    = 32
	doublingLimit = 4 << 20 // past this, unused room costs more than copying
)

type position uint8

const (
	afterValue position = iota
	afterOpener
	afterKey
)

// separate writes what comes before a value or a key.
func (e *encoder) separate() {
	// Left to append, a large buffer would grow by quarters and be copied five times over.
	if n := len(e.out); cap(e.out)-n < shortValue && n < doublingLimit {
		e.out = slices.Grow(e.out, n+shortValue)
	}
	if e.last == afterValue {
		e.out = append(e.out, ',')
	}
	if e.Indent != "" && e.last != afterKey {
		e.newline()
	}
	e.last = afterValue
}

func (e *encoder) newline() {
	e.out = append(e.out, '\n')
	for range e.depth {
		e.out = append(e.out, e.Indent...)
	}
}

func (e *encoder) checkSize() error {
	if len(e.out) <= e.nextLook {
		return nil
	}
	return e.look()
}

func (e *encoder) look() error {
	if len(e.out) > e.MaxBytes {
		return ErrTooLarge
	}
	e.nextLook = min(e.MaxBytes, len(e.out)+bytesPerLook)
	return e.ctx.Err()
}

func (e *encoder) literal(text string) error {
	e.separate()
	e.out = append(e.out, text...)
	return e.checkSize()
}

func (e *encoder) open(opener string) error {
	err := e.literal(opener)
	e.depth++
	e.last = afterOpener
	return err
}

func (e *encoder) close(closer byte) error {
	e.depth--
	if e.Indent != "" && e.last != afterOpener {
		e.newline()
	}
	e.last = afterValue
	e.out = append(e.out, closer)
	return nil
}

func (e *encoder) Null() error                { return e.literal("null") }
func (e *encoder) Bool(b bool) error          { return e.literal(strconv.FormatBool(b)) }
func (e *encoder) BigInt(digits string) error { return e.literal(digits) }
func (e *encoder) Empty() error               { return e.literal("[]") }
func (e *encoder) BeginList(int) error        { return e.open("[") }
func (e *encoder) EndList() error             { return e.close(']') }
func (e *encoder) BeginDict(int) error        { return e.open("{") }
func (e *encoder) EndDict() error             { return e.close('}') }

func (e *encoder) Int(n int64) error {
	e.separate()
	e.out = strconv.AppendInt(e.out, n, 10)
	return e.checkSize()
}

func (e *encoder) Float(f float64) error {
	if math.IsNaN(f) {
		return errors.New("NaN cannot be written as JSON")
	}
	if math.IsInf(f, 0) {
		return errors.New("infinity cannot be written as JSON")
	}
	e.separate()
	start := len(e.out)
	if size := math.Abs(f); size >= 0.001 && size < 1e12 && math.Round(size*1000)/1000 == size {
		e.out = appendThousandths(e.out, f < 0, uint64(math.Round(size*1000)))
	} else if size != 0 && (size < 1e-6 || size >= 1e21) {
		e.out = strconv.AppendFloat(e.out, f, 'e', -1, 64)
	} else if e.out = strconv.AppendFloat(e.out, f, 'f', -1, 64); !slices.Contains(e.out[start:], '.') {
		e.out = append(e.out, ".0"...) // so that it reads back as a float
	}
	return e.checkSize()
}

// appendThousandths writes a number such as a price as strconv would, but sooner.
// With at most 15 digits, the decimal that reads back as a float is its shortest.
func appendThousandths(dst []byte, negative bool, n uint64) []byte {
	if negative {
		dst = append(dst, '-')
	}
	dst = append(strconv.AppendUint(dst, n/1000, 10), '.', byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
	switch {
	case n%100 == 0:
		return dst[:len(dst)-2]
	case n%10 == 0:
		return dst[:len(dst)-1]
	}
	return dst
}

func (e *encoder) String(s string) error {
	if len(s) > e.MaxBytes {
		return ErrTooLarge
	}
	e.separate()
	e.out = rawjson.AppendString(e.out, s)
	return e.checkSize()
}

func (e *encoder) Bytes(b string) error {
	if len(b) > e.MaxBytes {
		return ErrTooLarge
	}
	e.separate()
	e.out = append(base64.StdEncoding.AppendEncode(append(e.out, '"'), []byte(b)), '"')
	return e.checkSize()
}

func (e *encoder) Key(key string) error {
	err := e.String(key)
	e.out = append(e.out, ':')
	if e.Indent != "" {
		e.out = append(e.out, ' ')
	}
	e.last = afterKey
	return err
}

func (e *encoder) Handle(h Handle) error {
	if record, ok := h.(Record); ok {
		if data, ok := record.Data(); ok {
			return data.Walk(e)
		}
	}
	return fmt.Errorf("%s cannot be written as JSON", Describe(h))
}
