// Package pylib is the front door of the Python library: all that lowered code calls.
package pylib

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyos"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

var builtins pyval.Lazy[starlark.StringDict]

func allBuiltins() starlark.StringDict {
	all := pycore.Builtins()
	all["open"] = pyos.Open()
	return all
}

// Builtin returns a name that needs no import, or nil. It hides the interpreter's own.
func Builtin(name string) starlark.Value { return builtins.Get(allBuiltins)[name] }

// BuiltinNames lists the names that Builtin knows.
func BuiltinNames() []string { return builtins.Get(allBuiltins).Keys() }

// Attribute returns what stands in for x.name, as Attribute(name)[x], or nil if x.name will do.
func Attribute(name string) starlark.Value {
	if a := pycore.FindAttribute(name); a != nil {
		return a
	}
	return nil
}

// Binary is x op y, with ** and with the operands that the interpreter refuses, such as bools.
func Binary(t *starlark.Thread, op syntax.Token, x, y starlark.Value) (_ starlark.Value, err error) {
	defer pyval.Recover(&err)
	return pycore.Binary(t, op, x, y), nil
}

// Compare is x op y, where a Counter can equal a dict, and a frozenset a set.
func Compare(op syntax.Token, x, y starlark.Value) (bool, error) { return pycore.Compare(op, x, y) }

// Is is the operator is.
func Is(x, y starlark.Value) bool { return pycore.Is(x, y) }

// TypeIs is type(x) == class.
func TypeIs(x, class starlark.Value) bool {
	same, _ := pyval.Try(func() bool { return pycore.TypeIs(x, class) }) // what is no class is not x's
	return same
}

// DelItem is del x[key].
func DelItem(x, key starlark.Value) (err error) {
	defer pyval.Recover(&err)
	pycore.DelItem(x, key)
	return nil
}

// DelSlice is del x[low:high:step], with None for what is left out.
func DelSlice(x, low, high, step starlark.Value) error { return SetSlice(nil, x, low, high, step, nil) }

// SetSlice is x[low:high:step] = items.
func SetSlice(t *starlark.Thread, x, low, high, step, items starlark.Value) (err error) {
	defer pyval.Recover(&err)
	pycore.SetSlice(t, x, low, high, step, items)
	return nil
}

// Format is format(v, spec), after the conversion 'r', 's' or 'a', or 0 for none.
func Format(v starlark.Value, conversion byte, spec string) (string, error) {
	return pycore.Format(v, conversion, spec)
}

// Template stands for a string literal on the left of a %.
func Template(text string) starlark.Value { return pycore.Template{Value: starlark.String(text)} }
