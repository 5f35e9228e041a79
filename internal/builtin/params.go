package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/value"
)

// Data is a parameter that takes a string or bytes.
type Data string

// A Param is one parameter of a builtin.
type Param struct {
	Name, Doc string
	Type      string // in Starlark's notation
	Default   string // JSON, or "" for none
	Optional  bool
	Rest      bool
	// ByPosition is set when a Lua table in this place is the argument itself,
	// not the table of options.
	ByPosition bool

	field []int
}

// Params returns f's parameters in order. They are worked out on first use,
// which keeps reflection out of start-up.
func (f *Func) Params() []Param {
	f.once.Do(func() {
		for _, field := range reflect.VisibleFields(f.args) {
			tag, ok := field.Tag.Lookup("arg")
			if !ok {
				continue
			}
			name, mode, _ := strings.Cut(tag, ",")
			def := field.Tag.Get("default")
			f.params = append(f.params, Param{
				Name: name, Doc: field.Tag.Get("doc"), Default: def,
				Type:     cmp.Or(field.Tag.Get("type"), typeName(field.Type)),
				Optional: mode == "optional" || mode == "positional" || def != "", Rest: mode == "rest",
				ByPosition: mode == "positional" || name == "default",
				field:      field.Index,
			})
		}
	})
	return f.params
}

func typeName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch reflect.New(t).Interface().(type) {
	case *string:
		return "str"
	case *Data:
		return "str | bytes"
	case *bool:
		return "bool"
	case *int:
		return "int"
	case *float64:
		return "float"
	case *[]string:
		return "list[str]"
	case *[]value.Value:
		return "list"
	case *value.Dict:
		return "dict"
	case *Function:
		return "function"
	case *value.Value:
		return "any"
	}
	panic("builtin: no parameter can have the type " + t.String())
}

// store converts v to the type of field and sets it.
func store(field reflect.Value, v value.Value) (err error) {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch to := field.Addr().Interface().(type) {
	case *value.Value:
		*to = v
	case *string:
		*to, err = AsString(v)
	case *Data:
		*to, err = AsData(v)
	case *bool:
		var b value.Bool
		b, err = plain[value.Bool](v, value.KindBool, "a boolean")
		*to = bool(b)
	case *int:
		*to, err = asInt(v)
	case *float64:
		*to, err = AsFloat(v)
	case *[]string:
		*to, err = AsStrings(v)
	case *[]value.Value:
		*to, err = AsList(v)
	case *value.Dict:
		*to, err = AsDict(v)
	case *Function:
		*to, err = AsFunction(v)
	}
	return err
}

// Mismatch is the error for a value of the wrong type. want reads like "a string".
func Mismatch(want string, got value.Value) error {
	return MismatchError{want, value.Describe(got)}
}

// A MismatchError names two types, which an interpreter may put in its own words.
type MismatchError struct{ Want, Got string }

func (e MismatchError) Error() string { return "want " + e.Want + ", got " + e.Got }

func plain[T value.Value](v value.Value, kind value.Kind, want string) (T, error) {
	var zero T
	if v.Kind() != kind {
		return zero, Mismatch(want, v)
	}
	copied, err := value.Plain(v)
	if err != nil {
		return zero, err
	}
	typed, ok := copied.(T)
	if !ok {
		return zero, errors.New("the number is too large")
	}
	return typed, nil
}

// AsString converts a string argument.
func AsString(v value.Value) (string, error) {
	s, err := plain[value.String](v, value.KindString, "a string")
	return string(s), err
}

// AsData converts an argument that is a string or bytes.
func AsData(v value.Value) (Data, error) {
	if v.Kind() == value.KindString {
		s, err := AsString(v)
		return Data(s), err
	}
	b, err := plain[value.Bytes](v, value.KindBytes, "a string or bytes")
	if v.Kind() == value.KindDict || v.Kind() == value.KindList {
		err = fmt.Errorf("%w\nturn it into text first, as json.encode does", err)
	}
	return Data(b), err
}

// AsFloat converts a number argument.
func AsFloat(v value.Value) (float64, error) {
	if v.Kind() == value.KindInt {
		n, err := plain[value.Int](v, value.KindInt, "")
		if err == nil {
			return float64(n), nil
		}
		digits, _ := plain[value.BigInt](v, value.KindInt, "")
		if f, tooLarge := strconv.ParseFloat(string(digits), 64); tooLarge == nil {
			return f, nil
		}
		return 0, err
	}
	f, err := plain[value.Float](v, value.KindFloat, "a number")
	return float64(f), err
}

func asInt(v value.Value) (int, error) {
	if v.Kind() == value.KindFloat {
		f, err := AsFloat(v)
		if err == nil && (f != math.Trunc(f) || math.Abs(f) > 1<<53) {
			err = fmt.Errorf("want an integer, got %v", f)
		}
		return int(f), err
	}
	n, err := plain[value.Int](v, value.KindInt, "an integer")
	return int(n), err
}

// AsList converts a list argument. Its items are not copied.
func AsList(v value.Value) ([]value.Value, error) {
	if items, ok := value.Items(v); ok {
		return items, nil
	}
	return plain[value.List](v, value.KindList, "a list")
}

// AsStrings converts an argument that is a list of strings.
func AsStrings(v value.Value) ([]string, error) {
	if v.Kind() == value.KindString {
		one, _ := AsString(v)
		return nil, fmt.Errorf("%w\nwrite [%.200q], or in Lua {%.200[2]q}", Mismatch("a list of strings", v), one)
	}
	items, err := AsList(v)
	if err != nil {
		return nil, Mismatch("a list of strings", v)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i], err = AsString(item); err != nil {
			return nil, fmt.Errorf("want a list of strings, but one item is %s", value.Describe(item))
		}
	}
	return texts, nil
}

// AsDict copies a dict argument.
func AsDict(v value.Value) (value.Dict, error) {
	if v.Kind() == value.KindEmpty {
		return value.Dict{}, nil
	}
	return plain[value.Dict](v, value.KindDict, "a dict")
}

// AsFunction converts a function argument.
func AsFunction(v value.Value) (Function, error) {
	if fn, ok := v.(Function); ok {
		return fn, nil
	}
	return nil, Mismatch("a function", v)
}

// AsText returns a string as it is, and any other value as its JSON.
func AsText(v value.Value) (string, error) {
	if v.Kind() == value.KindString {
		return AsString(v)
	}
	text, err := value.AppendJSON(nil, v)
	return string(text), err
}
