package document

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// ErrTooLong ends a writer whose Output is full.
var ErrTooLong = errors.New("too long")

// Encode has write turn a plain copy of v into text.
func Encode(c *builtin.Call, v value.Value, write func(*Output, value.Value) error) (value.Value, error) {
	v, size, err := Plain(c, v)
	if err != nil {
		return nil, err
	}
	return builtin.Compute(c, size, func() (value.Value, error) {
		var out Output
		err := write(&out, v)
		if errors.Is(err, ErrTooLong) || out.full {
			return nil, builtin.TextTooLong()
		}
		return value.String(out.text.String()), err
	})
}

// Plain copies a value that is to be written, and says about how many bytes it has.
func Plain(c *builtin.Call, v value.Value) (_ value.Value, size int, err error) {
	// A small value can repeat one part so often that copying it would never end.
	var m meter
	if err = value.Until(c, v).Walk(&m); errors.Is(err, ErrTooLong) {
		return nil, 0, builtin.TextTooLong()
	}
	if err == nil {
		v, err = value.Plain(value.Until(c, v))
	}
	return v, m.size, err
}

// An Output is text that stops growing at the limit.
type Output struct {
	text strings.Builder
	full bool
}

func (o *Output) Write(parts ...string) {
	for _, part := range parts {
		if o.full = o.full || o.text.Len()+len(part) > limits.BuiltTextBytes; !o.full {
			o.text.WriteString(part)
		}
	}
}

// Full reports whether the text has met the limit.
func (o *Output) Full() bool { return o.full }

// String returns what has been written.
func (o *Output) String() string { return o.text.String() }

// Len returns how many bytes have been written.
func (o *Output) Len() int { return o.text.Len() }

// A meter is a Sink that fails for a value that is too large to write, or that
// holds anything but data.
type meter struct{ size int }

func (m *meter) add(n int) error {
	const perValue = 8
	if m.size += perValue + n; m.size > limits.BuiltTextBytes {
		return ErrTooLong
	}
	return nil
}

func (m *meter) Null() error           { return m.add(0) }
func (m *meter) Bool(bool) error       { return m.add(0) }
func (m *meter) Int(int64) error       { return m.add(0) }
func (m *meter) Float(float64) error   { return m.add(0) }
func (m *meter) Empty() error          { return m.add(0) }
func (m *meter) BeginList(int) error   { return m.add(0) }
func (m *meter) BeginDict(int) error   { return m.add(0) }
func (m *meter) EndList() error        { return nil }
func (m *meter) EndDict() error        { return nil }
func (m *meter) BigInt(s string) error { return m.add(len(s)) }
func (m *meter) String(s string) error { return m.add(len(s)) }
func (m *meter) Bytes(s string) error  { return m.add(len(s)) }
func (m *meter) Key(s string) error    { return m.add(len(s)) }

func (m *meter) Handle(h value.Handle) error {
	if data, ok := AsData(h).(value.Dict); ok {
		return data.Walk(m)
	}
	return fmt.Errorf("%s is not data", value.Describe(h))
}

// AsData returns the dict that an object stands for, and any other value as it is.
func AsData(v value.Value) value.Value {
	if record, ok := v.(value.Record); ok {
		if data, ok := record.Data(); ok {
			if plain, err := value.Plain(data); err == nil {
				return plain
			}
		}
	}
	return v
}

// AsJSON writes a boolean, a finite number, bytes or an empty container, which
// YAML and TOML spell as JSON does.
func AsJSON(v value.Value) string {
	text, _ := value.AppendJSON(nil, v)
	return string(text)
}

// FloatText writes f. dot is what precedes inf and nan.
func FloatText(f value.Float, dot string) string {
	switch {
	case math.IsNaN(float64(f)):
		return dot + "nan"
	case math.IsInf(float64(f), 1):
		return dot + "inf"
	case math.IsInf(float64(f), -1):
		return "-" + dot + "inf"
	}
	text := AsJSON(f)
	if !strings.Contains(text, ".") { // YAML 1.1 takes 1e+30 for a string
		return strings.Replace(text, "e", ".0e", 1)
	}
	return text
}

// Quoted writes s in double quotes, with the escapes that YAML and TOML share.
func Quoted(s string) string {
	text := []byte{'"'}
	for _, r := range s {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			text = append(text, '\\', `"\nrt`[i])
		case Unprintable(r):
			text = fmt.Appendf(text, `\u%04X`, r)
		default:
			text = utf8.AppendRune(text, r)
		}
	}
	return string(append(text, '"'))
}

// Unprintable reports whether r needs an escape.
func Unprintable(r rune) bool {
	return unicode.IsControl(r) || strings.ContainsRune("\u2028\u2029\ufeff\ufffd\ufffe\uffff", r)
}

// NotInXML reports whether XML has no way to write r.
func NotInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}
