package gofunc

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A source is where a value comes from. A script's string is bytes as it is,
// and a client's is base64.
type source bool

const (
	fromScript source = true
	fromClient source = false
)

// decode copies v, which is plain, to into, whose type has the shape s.
func (from source) decode(s *shape, v value.Value, into reflect.Value) error {
	switch s.kind {
	case boolean:
		var b bool
		err := builtin.Store(reflect.ValueOf(&b).Elem(), v)
		into.SetBool(b)
		return err
	case integer:
		return decodeInteger(v, into)
	case number:
		f, err := builtin.AsFloat(v)
		if into.SetFloat(f); into.OverflowFloat(f) {
			return fmt.Errorf("%v is out of range for %s", f, into.Kind())
		}
		return err
	case text:
		t, err := builtin.AsString(v)
		into.SetString(t)
		return err
	case data:
		return from.decodeData(v, into)
	case list:
		return from.decodeList(s, v, into)
	case dict:
		return from.decodeDict(s, v, into)
	case record:
		return from.decodeRecord(s, v, into)
	case pointer:
		if v.Kind() == value.KindNull {
			return nil
		}
		into.Set(reflect.New(into.Type().Elem()))
		return from.decode(s.elem, v, into.Elem())
	}
	encoded, err := value.AppendJSON(nil, v)
	if err != nil {
		return err
	}
	if s.kind != anything {
		return json.Unmarshal(encoded, into.Addr().Interface())
	}
	var held any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&held); err != nil || held == nil {
		return err
	}
	into.Set(reflect.ValueOf(withFloats(held)))
	return nil
}

// withFloats makes each number a float64, as encoding/json would. An integer that
// might lose digits stays a json.Number.
func withFloats(held any) any {
	switch held := held.(type) {
	case json.Number:
		if f, err := held.Float64(); err == nil && (math.Abs(f) < maxExact || strings.ContainsAny(string(held), ".eE")) {
			return f
		}
	case []any:
		for i, item := range held {
			held[i] = withFloats(item)
		}
	case map[string]any:
		for key, item := range held {
			held[key] = withFloats(item)
		}
	}
	return held
}

func decodeInteger(v value.Value, into reflect.Value) error {
	var digits string
	switch n := v.(type) {
	case value.Int:
		if into.CanInt() && !into.OverflowInt(int64(n)) {
			into.SetInt(int64(n))
			return nil
		}
		digits = strconv.FormatInt(int64(n), 10)
	case value.BigInt:
		digits = string(n)
	case value.Float:
		if f := float64(n); f != math.Trunc(f) || math.Abs(f) > maxExact {
			return fmt.Errorf("want an integer, got %v", f)
		}
		return decodeInteger(value.Int(n), into)
	default:
		return builtin.Mismatch("an integer", v)
	}
	n, err := strconv.ParseUint(digits, 10, into.Type().Bits())
	if err != nil || !into.CanUint() {
		return fmt.Errorf("%.40s is out of range for %s", digits, into.Kind())
	}
	into.SetUint(n)
	return nil
}

func (from source) decodeData(v value.Value, into reflect.Value) error {
	given, err := builtin.AsData(v)
	if err != nil || from == fromScript {
		into.SetBytes([]byte(given))
		return err
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(string(given), "=\r\n"))
	if err != nil {
		return fmt.Errorf("want base64, got %.40q", given)
	}
	into.SetBytes(decoded)
	return nil
}

func (from source) decodeList(s *shape, v value.Value, into reflect.Value) error {
	items, err := builtin.AsList(v)
	if err != nil {
		return err
	}
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	} else if into.Len() != len(items) {
		return fmt.Errorf("want %d items, got %d", into.Len(), len(items))
	}
	for i, item := range items {
		if err := from.decode(s.elem, item, into.Index(i)); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return nil
}

// membersOf is builtin.AsDict without its copy.
func membersOf(v value.Value) (value.Dict, error) {
	if members, ok := v.(value.Dict); ok {
		return members, nil
	}
	if object, ok := v.(value.Record); ok {
		if members, ok := object.Data(); ok {
			return builtin.AsDict(members)
		}
	}
	return builtin.AsDict(v)
}

func (from source) decodeDict(s *shape, v value.Value, into reflect.Value) error {
	members, err := membersOf(v)
	if err != nil {
		return err
	}
	t := into.Type()
	into.Set(reflect.MakeMapWithSize(t, len(members)))
	for _, member := range members {
		item := reflect.New(t.Elem()).Elem()
		if err := from.decode(s.elem, member.Value, item); err != nil {
			return value.AtKey(err, member.Key)
		}
		into.SetMapIndex(reflect.ValueOf(member.Key).Convert(t.Key()), item)
	}
	return nil
}

func (from source) decodeRecord(s *shape, v value.Value, into reflect.Value) error {
	members, err := membersOf(v)
	if err != nil {
		return err
	}
	for _, member := range members {
		if !slices.ContainsFunc(s.fields, func(f field) bool { return f.name == member.Key }) {
			return value.AtKey(s.unknown(member.Key), member.Key)
		}
	}
	for _, f := range s.fields {
		if err := from.decodeField(f, members.Get(f.name), into); err != nil {
			return value.AtKey(err, f.name)
		}
	}
	return nil
}

// decodeField sets f in the struct into. v is nil when it was omitted.
func (from source) decodeField(f field, v value.Value, into reflect.Value) error {
	switch omitted := v == nil || v.Kind() == value.KindNull; {
	case omitted && f.def != nil:
		v, _ = value.Plain(f.def) // it was checked with the field
		from = fromClient
	case omitted && f.optional():
		return nil
	case v == nil:
		return errors.New("missing; want " + f.notation())
	}
	return from.decode(f.shape, v, into.FieldByIndex(f.index))
}

func (s *shape) unknown(name string) error {
	known := make([]string, len(s.fields))
	for i, f := range s.fields {
		known[i] = f.name
	}
	return fmt.Errorf("unknown (want only %s)%s", strings.Join(known, ", "), suggest.Hint(name, known))
}
