package pyerr

import (
	"strings"

	"go.starlark.net/starlark"
)

// An Error is an exception: both a Go error and the value that `except … as e` binds.
type Error struct {
	Class  *Class
	Args   starlark.Tuple
	Fields starlark.StringDict // besides args, such as a JSONDecodeError's msg
	Cause  error               // the Go error that it stands for, if any
}

// Error is the message, or the last line of Python's traceback where the message alone says too little.
func (e *Error) Error() string {
	switch text := e.Str(); {
	case e.Cause != nil:
		return e.Cause.Error()
	case text == "":
		return e.Class.name
	case e.Class == KeyError:
		return "KeyError: " + text
	default:
		return text
	}
}

func (e *Error) Unwrap() error { return e.Cause }

// Str is str(e).
func (e *Error) Str() string {
	switch len(e.Args) {
	case 0:
		return ""
	case 1:
		text, isText := e.Args[0].(starlark.String)
		if isText && !e.Class.Extends(KeyError) {
			return string(text)
		}
		return quote(e.Args[0])
	}
	return "(" + e.arguments() + ")"
}

// String is repr(e).
func (e *Error) String() string { return e.Class.name + "(" + e.arguments() + ")" }

func (e *Error) arguments() string {
	texts := make([]string, len(e.Args))
	for i, arg := range e.Args {
		texts[i] = quote(arg)
	}
	return strings.Join(texts, ", ")
}

// quote prefers single quotes, as Python does.
func quote(v starlark.Value) string {
	printed := v.String()
	if text, ok := v.(starlark.String); ok && !strings.Contains(string(text), "'") {
		return "'" + strings.ReplaceAll(printed[1:len(printed)-1], `\"`, `"`) + "'"
	}
	return printed
}

func (e *Error) Type() string          { return e.Class.name }
func (e *Error) Freeze()               { e.Args.Freeze() }
func (e *Error) Truth() starlark.Bool  { return true }
func (e *Error) Hash() (uint32, error) { return e.Class.Hash() }
func (e *Error) AttrNames() []string   { return append(e.Fields.Keys(), "args") }

func (e *Error) Attr(name string) (starlark.Value, error) {
	switch name {
	case "args":
		return e.Args, nil
	case "__class__":
		return e.Class, nil
	}
	return e.Fields[name], nil
}
