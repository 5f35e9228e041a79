package pylib

import (
	"errors"

	"go.starlark.net/starlark"
)

// Import returns the module with a dotted name.
func Import(t *starlark.Thread, name string) (starlark.Value, error) {
	return nil, errors.New("no module named " + name)
}

// Members lists what a module of Python's has here.
func Members(module string) (names []string, ok bool) { return nil, false }

// ImportAdvice says what to write in place of a module that is not here.
func ImportAdvice(module string) string { return "" }
