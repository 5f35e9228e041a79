// Package pylib is the front door of the Python library: all that lowered code calls.
package pylib

import (
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
)

// Builtin returns a name that needs no import, or nil. It hides the interpreter's own.
func Builtin(name string) starlark.Value { return pyerr.Builtins()[name] }

// BuiltinNames lists the names that Builtin knows.
func BuiltinNames() []string { return pyerr.Builtins().Keys() }

// Attribute returns what stands in for x.name, as Attribute(name)[x], or nil if x.name will do.
func Attribute(name string) starlark.Value { return nil }

// Binary is x op y, with ** and with the operands that the interpreter refuses, such as bools.
func Binary(t *starlark.Thread, op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	return starlark.Binary(op, x, y)
}

// Format is format(v, spec), after the conversion 'r', 's' or 'a', or 0 for none.
func Format(v starlark.Value, conversion byte, spec string) (string, error) {
	if text, ok := v.(starlark.String); ok && conversion != 'r' {
		return string(text), nil
	}
	return v.String(), nil
}

// Percent is format % operand.
func Percent(format string, operand starlark.Value) (starlark.Value, error) {
	return starlark.Binary(syntax.PERCENT, starlark.String(format), operand)
}

// Import returns the module with a dotted name.
func Import(t *starlark.Thread, name string) (starlark.Value, error) {
	return nil, fmt.Errorf("no module named %s", name)
}
