package record

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A namedTuple is a value of a NamedTuple: a frozen record that is also a sequence.
type namedTuple struct{ *Instance }

func (n namedTuple) Plain() starlark.Value      { return starlark.Tuple(n.values) }
func (n namedTuple) Len() int                   { return len(n.values) }
func (n namedTuple) Index(i int) starlark.Value { return n.values[i] }
func (n namedTuple) Iterate() starlark.Iterator { return starlark.Tuple(n.values).Iterate() }

func (n namedTuple) CompareSameType(op syntax.Token, y starlark.Value, depth int) (bool, error) {
	return starlark.CompareDepth(op, n.Plain(), pyval.Plain(y), depth)
}

func (n namedTuple) Attr(name string) (starlark.Value, error) {
	switch name {
	case "_asdict":
		return pyval.Closure("_asdict()", func(pyval.Args) starlark.Value { return n.Export() }, n), nil
	case "_replace":
		return pyval.Closure("_replace(**changes)", func(a pyval.Args) starlark.Value { return namedTuple{n.with(a.Named)} }, n), nil
	}
	return n.Instance.Attr(name)
}
