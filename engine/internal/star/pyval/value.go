package pyval

import (
	"math"
	"strconv"
	"strings"
	"sync/atomic"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyfmt"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// Str is a value's text, as print shows it.
func Str(v starlark.Value) string {
	switch v := v.(type) {
	case starlark.String:
		return string(v)
	case Stringer:
		return v.Str()
	}
	return Repr(v)
}

// Repr is repr.
func Repr(v starlark.Value) string {
	switch v := v.(type) {
	case starlark.Int:
		if n, ok := v.Int64(); ok {
			return strconv.FormatInt(n, 10)
		}
	case starlark.Float, starlark.Iterable:
		return pyfmt.Respell(v.String())
	}
	return v.String()
}

// Number turns a bool into an int, and returns anything else as it is.
func Number(v starlark.Value) starlark.Value {
	if b, ok := v.(starlark.Bool); ok {
		if b {
			return starlark.MakeInt(1)
		}
		return starlark.MakeInt(0)
	}
	return v
}

// ExactFloat returns a number that a float64 holds exactly, unless it is NaN.
func ExactFloat(v starlark.Value) (float64, bool) {
	switch v := v.(type) {
	case starlark.Int:
		n, fits := v.Int64()
		return float64(n), fits && -1<<53 <= n && n <= 1<<53
	case starlark.Float:
		return float64(v), !math.IsNaN(float64(v))
	}
	return 0, false
}

// A Variant is a kind of dict, set or tuple, such as a Counter, that equals the plain one.
type Variant interface{ Plain() starlark.Value }

// Plain returns the dict, set or tuple behind a Variant, and anything else as it is.
func Plain(v starlark.Value) starlark.Value {
	if variant, ok := v.(Variant); ok {
		return variant.Plain()
	}
	return v
}

// Equal is ==, for a Native.
func Equal(x, y starlark.Value) bool { return Must(starlark.Equal(x, y)) }

// Strings makes a list.
func Strings(texts []string) *starlark.List {
	items := make([]starlark.Value, len(texts))
	for i, text := range texts {
		items[i] = starlark.String(text)
	}
	return starlark.NewList(items)
}

// Ordered answers a comparison, given the sign of x - y.
func Ordered(op syntax.Token, sign int) bool {
	switch op {
	case syntax.EQL:
		return sign == 0
	case syntax.NEQ:
		return sign != 0
	case syntax.LT:
		return sign < 0
	case syntax.LE:
		return sign <= 0
	case syntax.GT:
		return sign > 0
	}
	return sign >= 0
}

// Unlike answers a comparison of values that have the same type name and nothing else in common.
func Unlike(op syntax.Token, x, y starlark.Value) (bool, error) {
	if op == syntax.EQL || op == syntax.NEQ {
		return op == syntax.NEQ, nil
	}
	return false, pyerr.TypeError.Errorf("%s %s %s not implemented", x.Type(), op, y.Type())
}

// Unhashable is the Hash of a value that can change.
func Unhashable(v starlark.Value) (uint32, error) {
	return 0, pyerr.TypeError.Errorf("unhashable type: %s", v.Type())
}

// NoMember is the error for a name that a module lacks.
func NoMember(module, name string, members []string) error {
	return pyerr.AttributeError.Errorf("%s has no member %q%s\nit has %s", module, name, suggest.Hint(name, members), strings.Join(members, ", "))
}

// CheckSize fails a Native that is about to build a text of so many bytes, if that is too many.
func CheckSize(bytes int) {
	if bytes > limits.BuiltTextBytes {
		Raise(pyerr.OverflowError, "the result would be longer than the limit of %d bytes", limits.BuiltTextBytes)
	}
}

// CheckItems fails a Native that is about to make room for so many items at once, if that is too many.
func CheckItems(count int) {
	if count > limits.PythonItems {
		Raise(pyerr.OverflowError, "the result would have more than the limit of %d items", limits.PythonItems)
	}
}

// Immutable is the part of a Value that is the same for all that never change.
type Immutable struct{}

func (Immutable) Freeze()              {}
func (Immutable) Truth() starlark.Bool { return true }

// Unseen is the dull part of a value that no script ever holds.
type Unseen struct{ Immutable }

func (Unseen) String() string        { return "<hidden>" }
func (Unseen) Type() string          { return "hidden" }
func (Unseen) Hash() (uint32, error) { return 0, nil }
func (Unseen) AttrNames() []string   { return nil }

// Mutable is the part of a container that knows whether it is frozen.
type Mutable struct {
	Frozen   bool
	printers atomic.Int32
}

// Freeze writes nothing the second time, when calls may be reading.
func (m *Mutable) Freeze() {
	if !m.Frozen {
		m.Frozen = true
	}
}

// Change fails a Native that is about to change a frozen value of the given type.
func (m *Mutable) Change(typeName string) {
	if m.Frozen {
		Raise(pyerr.TypeError, "cannot change a frozen %s\nglobals freeze once the script has loaded: make it inside the function, or keep state in a store", typeName)
	}
}

// Print returns what show does, unless the container holds itself. Calls can
// print a frozen one at the same time, so there only depth tells.
func (m *Mutable) Print(show func() string) string {
	defer m.printers.Add(-1)
	if n := m.printers.Add(1); n > 1 && !m.Frozen || n > limits.StarlarkCallDepth {
		return "..."
	}
	return show()
}
