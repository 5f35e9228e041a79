// Package pyerr holds Python's exception classes, and the Go error that carries an exception.
package pyerr

import (
	"fmt"

	"go.starlark.net/starlark"
)

// A Class is an exception class. Calling it makes an *Error.
type Class struct {
	name  string
	bases []*Class
}

// The classes that the library raises, and those that scripts commonly do.
var (
	BaseException       = &Class{"BaseException", nil}
	Exception           = &Class{"Exception", []*Class{BaseException}}
	ArithmeticError     = &Class{"ArithmeticError", []*Class{Exception}}
	OverflowError       = &Class{"OverflowError", []*Class{ArithmeticError}}
	ZeroDivisionError   = &Class{"ZeroDivisionError", []*Class{ArithmeticError}}
	AssertionError      = &Class{"AssertionError", []*Class{Exception}}
	AttributeError      = &Class{"AttributeError", []*Class{Exception}}
	ImportError         = &Class{"ImportError", []*Class{Exception}}
	ModuleNotFoundError = &Class{"ModuleNotFoundError", []*Class{ImportError}}
	LookupError         = &Class{"LookupError", []*Class{Exception}}
	IndexError          = &Class{"IndexError", []*Class{LookupError}}
	KeyError            = &Class{"KeyError", []*Class{LookupError}}
	NameError           = &Class{"NameError", []*Class{Exception}}
	UnboundLocalError   = &Class{"UnboundLocalError", []*Class{NameError}}
	OSError             = &Class{"OSError", []*Class{Exception}}
	ConnectionError     = &Class{"ConnectionError", []*Class{OSError}}
	FileExistsError     = &Class{"FileExistsError", []*Class{OSError}}
	FileNotFoundError   = &Class{"FileNotFoundError", []*Class{OSError}}
	IsADirectoryError   = &Class{"IsADirectoryError", []*Class{OSError}}
	NotADirectoryError  = &Class{"NotADirectoryError", []*Class{OSError}}
	PermissionError     = &Class{"PermissionError", []*Class{OSError}}
	TimeoutError        = &Class{"TimeoutError", []*Class{OSError}}
	RuntimeError        = &Class{"RuntimeError", []*Class{Exception}}
	NotImplementedError = &Class{"NotImplementedError", []*Class{RuntimeError}}
	RecursionError      = &Class{"RecursionError", []*Class{RuntimeError}}
	StopIteration       = &Class{"StopIteration", []*Class{Exception}}
	TypeError           = &Class{"TypeError", []*Class{Exception}}
	ValueError          = &Class{"ValueError", []*Class{Exception}}
	UnicodeError        = &Class{"UnicodeError", []*Class{ValueError}}
	UnicodeDecodeError  = &Class{"UnicodeDecodeError", []*Class{UnicodeError}}
	UnicodeEncodeError  = &Class{"UnicodeEncodeError", []*Class{UnicodeError}}
	KeyboardInterrupt   = &Class{"KeyboardInterrupt", []*Class{BaseException}}
)

// The classes that belong to a module.
var (
	JSONDecodeError       = &Class{"JSONDecodeError", []*Class{ValueError}}
	PatternError          = &Class{"error", []*Class{Exception}}
	StatisticsError       = &Class{"StatisticsError", []*Class{ValueError}}
	ZoneInfoNotFoundError = &Class{"ZoneInfoNotFoundError", []*Class{KeyError}}
)

// Builtins returns the classes that need no import, by name.
func Builtins() starlark.StringDict {
	names := starlark.StringDict{"IOError": OSError}
	for _, c := range [...]*Class{
		BaseException, Exception, ArithmeticError, OverflowError, ZeroDivisionError, AssertionError, AttributeError,
		ImportError, ModuleNotFoundError, LookupError, IndexError, KeyError, NameError, UnboundLocalError, OSError,
		ConnectionError, FileExistsError, FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError,
		TimeoutError, RuntimeError, NotImplementedError, RecursionError, StopIteration, TypeError, ValueError,
		UnicodeError, UnicodeDecodeError, UnicodeEncodeError, KeyboardInterrupt,
	} {
		names[c.name] = c
	}
	return names
}

// NewClass makes a script's own class.
func NewClass(name string, bases ...*Class) *Class { return &Class{name, bases} }

// Extends reports whether c is base, or descends from it.
func (c *Class) Extends(base *Class) bool {
	for _, parent := range c.bases {
		if parent.Extends(base) {
			return true
		}
	}
	return c == base
}

// HasInstance is isinstance.
func (c *Class) HasInstance(v starlark.Value) bool {
	e, ok := v.(*Error)
	return ok && e.Class.Extends(c)
}

func (c *Class) Name() string          { return c.name }
func (c *Class) String() string        { return "<class '" + c.name + "'>" }
func (c *Class) Type() string          { return "type" }
func (c *Class) Freeze()               {}
func (c *Class) Truth() starlark.Bool  { return true }
func (c *Class) Hash() (uint32, error) { return starlark.String(c.name).Hash() }

func (c *Class) CallInternal(_ *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(kwargs) > 0 {
		return nil, TypeError.Errorf("%s() takes no keyword arguments", c.name)
	}
	return c.New(append(starlark.Tuple{}, args...)...), nil
}

// New makes an exception with the given arguments.
func (c *Class) New(args ...starlark.Value) *Error { return &Error{Class: c, Args: args} }

// Errorf makes an exception with a message.
func (c *Class) Errorf(format string, args ...any) error {
	return c.New(starlark.String(fmt.Sprintf(format, args...)))
}

// Wrap makes an exception that has cause's message.
func (c *Class) Wrap(cause error) *Error {
	return &Error{Class: c, Args: starlark.Tuple{starlark.String(cause.Error())}, Cause: cause}
}
