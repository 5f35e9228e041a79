package builtin

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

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
