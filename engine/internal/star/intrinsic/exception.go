package intrinsic

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A Host is a thread that can tell an exception from the end of its call.
type Host interface {
	// Exception returns what an except clause sees of err, or nil for a cancellation or a limit.
	Exception(err error) *pyerr.Error
}

// A Raised is the error of a raise statement, whose message is meant for the client.
type Raised struct{ Exception *pyerr.Error }

func (r Raised) Error() string { return r.Exception.Error() }
func (r Raised) Unwrap() error { return r.Exception }

// A caught is the outcome of a try block that failed.
type caught struct {
	unseen
	err       error // with its traceback
	exception *pyerr.Error
}

func (c *caught) Attr(string) (starlark.Value, error) { return c.exception, nil }

func try(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	outcome, err := pyval.Call(t, args[0], nil, nil)
	if err == nil {
		return outcome, nil
	}
	exception := pyval.HostOf(t).(Host).Exception(err)
	if exception == nil {
		return nil, err
	}
	return &caught{err: err, exception: exception}, nil
}

func catches(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	c, failed := args[0].(*caught)
	if !failed || len(args) == 1 {
		return starlark.Bool(failed), nil
	}
	found, err := isAmong(c.exception, args[1])
	return starlark.Bool(found), err
}

func isAmong(e *pyerr.Error, classes starlark.Value) (bool, error) {
	switch classes := classes.(type) {
	case *pyerr.Class:
		return e.Class.Extends(classes), nil
	case starlark.Tuple:
		for _, class := range classes {
			if found, err := isAmong(e, class); found || err != nil {
				return found, err
			}
		}
		return false, nil
	}
	return false, pyerr.TypeError.Errorf("except takes an exception class or a tuple of them, not a %s", classes.Type())
}

func rethrow(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	if c, failed := args[0].(*caught); failed {
		return nil, c.err
	}
	return starlark.None, nil
}

func raise(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	switch v := args[0].(type) {
	case *pyerr.Class:
		return nil, Raised{v.New()}
	case *pyerr.Error:
		return nil, Raised{v}
	}
	return nil, pyerr.TypeError.Errorf("raise takes an exception, not a %s\nwrite raise ValueError(\"what went wrong\")", args[0].Type())
}

// failAssert is no Raised: its place is often all that tells what failed.
func failAssert(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return nil, pyerr.AssertionError.New(args...)
}

func method(v starlark.Value, name string) starlark.Value {
	if object, ok := v.(starlark.HasAttrs); ok {
		if m, err := object.Attr(name); err == nil {
			return m
		}
	}
	return nil
}

func enter(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	if m := method(args[0], "__enter__"); m != nil {
		return starlark.Call(t, m, nil, nil)
	}
	if method(args[0], "close") == nil {
		return nil, pyerr.TypeError.Errorf("with takes something to close, such as open(path), not a %s\nassign it to a variable instead", args[0].Type())
	}
	return args[0], nil
}

func exit(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	m := method(args[0], "__exit__")
	if m == nil {
		m = method(args[0], "close")
	}
	return starlark.Call(t, m, nil, nil)
}
