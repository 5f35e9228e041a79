package store

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Values have an encoding of their own, which docs/databases.md describes. JSON
// has no bytes, no NaN and no strings that are not UTF-8.

func encode(v value.Value) (value.Bytes, error) {
	var e encoder
	err := v.Walk(&e)
	if errors.Is(err, value.ErrTooLarge) {
		return "", fmt.Errorf("larger than the limit of %d MiB", limits.StoreValueBytes>>20)
	}
	return value.Bytes(e.out.String()), err
}

type encoder struct{ out strings.Builder }

func (e *encoder) put(parts ...string) error {
	for _, part := range parts {
		if e.out.Len()+len(part) > limits.StoreValueBytes {
			return value.ErrTooLarge
		}
		e.out.WriteString(part)
	}
	return nil
}

func (e *encoder) Null() error                { return e.put("n") }
func (e *encoder) Bool(b bool) error          { return e.put(strconv.FormatBool(b)[:1]) }
func (e *encoder) Int(n int64) error          { return e.BigInt(strconv.FormatInt(n, 10)) }
func (e *encoder) BigInt(digits string) error { return e.put("i", digits, ";") }
func (e *encoder) Float(f float64) error      { return e.put("d", strconv.FormatFloat(f, 'g', -1, 64), ";") }
func (e *encoder) String(s string) error      { return e.put("s", strconv.Itoa(len(s)), ";", s) }
func (e *encoder) Bytes(b string) error       { return e.put("b", strconv.Itoa(len(b)), ";", b) }
func (e *encoder) Empty() error               { return e.put("e") }
func (e *encoder) BeginList(int) error        { return e.put("[") }
func (e *encoder) EndList() error             { return e.put("]") }
func (e *encoder) BeginDict(int) error        { return e.put("{") }
func (e *encoder) Key(key string) error       { return e.String(key) }
func (e *encoder) EndDict() error             { return e.put("}") }

func (e *encoder) KeyIsNotString() error {
	return errors.New("a key that is not a string would come back as one\nconvert it with str in Starlark, or tostring in Lua")
}

func (e *encoder) Handle(h value.Handle) error {
	if record, ok := h.(value.Record); ok {
		if data, ok := record.Data(); ok {
			return data.Walk(e)
		}
	}
	return fmt.Errorf("%s cannot be stored", value.Describe(h))
}

var errDamaged = errors.New("damaged")

func decode(data string) (value.Value, error) {
	d := decoder{rest: data}
	v, err := d.value(0)
	if err != nil || d.rest != "" {
		return nil, errDamaged
	}
	return v, nil
}

type decoder struct{ rest string }

func (d *decoder) take(prefix string) (found bool) {
	d.rest, found = strings.CutPrefix(d.rest, prefix)
	return found
}

func (d *decoder) value(depth int) (value.Value, error) {
	if d.rest == "" || depth > limits.NestingDepth {
		return nil, errDamaged
	}
	tag := d.rest[0]
	d.rest = d.rest[1:]
	switch tag {
	case 'n':
		return value.Null{}, nil
	case 't', 'f':
		return value.Bool(tag == 't'), nil
	case 'e':
		return value.Empty{}, nil
	case '[':
		return d.list(depth)
	case '{':
		return d.dict(depth)
	}
	return d.scalar(tag)
}

func (d *decoder) scalar(tag byte) (value.Value, error) {
	number, rest, ok := strings.Cut(d.rest, ";")
	if d.rest = rest; !ok {
		return nil, errDamaged
	}
	if tag == 'd' {
		f, err := strconv.ParseFloat(number, 64)
		return value.Float(f), err
	}
	n, err := strconv.ParseInt(number, 10, 64)
	switch {
	case tag == 'i' && errors.Is(err, strconv.ErrRange) && strings.Trim(number[1:], "0123456789") == "":
		return value.BigInt(number), nil
	case tag == 'i':
		return value.Int(n), err
	case err != nil || n < 0 || n > int64(len(rest)):
	case tag == 's':
		d.rest = rest[n:]
		return value.String(rest[:n]), nil
	case tag == 'b':
		d.rest = rest[n:]
		return value.Bytes(rest[:n]), nil
	}
	return nil, errDamaged
}

func (d *decoder) list(depth int) (value.Value, error) {
	list := value.List{}
	for !d.take("]") {
		item, err := d.value(depth + 1)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, nil
}

func (d *decoder) dict(depth int) (value.Value, error) {
	dict := value.Dict{}
	for !d.take("}") {
		if !d.take("s") {
			return nil, errDamaged
		}
		key, err := d.scalar('s')
		if err != nil {
			return nil, err
		}
		item, err := d.value(depth + 1)
		if err != nil {
			return nil, err
		}
		dict = append(dict, value.F(string(key.(value.String)), item))
	}
	return dict, nil
}
