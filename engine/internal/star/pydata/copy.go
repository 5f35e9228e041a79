package pydata

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// Copy returns the module copy. A copy of a frozen value is not frozen.
func Copy() *pyval.Module {
	run := func(a pyval.Args) starlark.Value {
		c := copier{a: a, copies: map[starlark.Value]starlark.Value{}, deep: a.Name() == "deepcopy"}
		return c.copy(a.Get(0), 0)
	}
	return pyval.NewModule("copy", nil, pyval.Defs{"copy(x)": run, "deepcopy(x)": run})
}

type copier struct {
	a      pyval.Args
	copies map[starlark.Value]starlark.Value // of the containers so far, which may be reached again
	deep   bool
	pace   pyval.Pace
}

func (c *copier) copy(v starlark.Value, depth int) starlark.Value {
	if pyval.Check(c.pace.Step(c.a.T)); depth > 0 && !c.deep {
		return v
	} else if depth > limits.NestingDepth {
		c.a.Raise(pyerr.RecursionError, "the value is nested more than %d deep", limits.NestingDepth)
	}
	switch v := v.(type) {
	case starlark.Tuple:
		items := make(starlark.Tuple, len(v))
		for i, item := range v {
			items[i] = c.copy(item, depth+1)
		}
		return items
	case NamedTuple:
		return NamedTuple{c.copy(v.Tuple, depth).(starlark.Tuple), v.class}
	case *starlark.List, *starlark.Dict, *starlark.Set, *specialDict, *deque:
		if c.copies[v] == nil {
			c.copies[v] = c.a.Call(pyval.Must(pycore.GetAttr(v, "copy")))
			c.deepen(c.copies[v], depth+1)
		}
		return c.copies[v]
	case pyval.Copier:
		if c.copies[v] == nil {
			c.copies[v] = v.CopyWith(func(field starlark.Value) starlark.Value { return c.copy(field, depth+1) })
		}
		return c.copies[v]
	}
	return v
}

// deepen replaces what a shallow copy holds.
func (c *copier) deepen(container starlark.Value, depth int) {
	switch container := pyval.Plain(container).(type) {
	case *starlark.Dict:
		for _, pair := range container.Items() {
			pyval.Check(container.SetKey(pair[0], c.copy(pair[1], depth)))
		}
	case starlark.HasSetIndex:
		for i := range container.Len() {
			pyval.Check(container.SetIndex(i, c.copy(container.Index(i), depth)))
		}
	}
}
