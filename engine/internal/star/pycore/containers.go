package pycore

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func listOf(a pyval.Args) *starlark.List     { return a.Self.(*starlark.List) }
func ownItems(a pyval.Args) []starlark.Value { return pyval.Must(pyval.Items(a.T, a.Self)) }

func listMethods() pyval.Defs {
	return pyval.Defs{
		"sort(*, key=, reverse=)": func(a pyval.Args) starlark.Value {
			refill(listOf(a), pyval.Sort(a.T, ownItems(a), a.Given(0), a.Flag(1, false)))
			return nil
		},
		"reverse()": func(a pyval.Args) starlark.Value {
			items := ownItems(a)
			slices.Reverse(items)
			refill(listOf(a), items)
			return nil
		},
		"extend(iterable)": func(a pyval.Args) starlark.Value {
			more := a.Iterable(0)
			if _, isList := more.(*starlark.List); !isList {
				more = starlark.NewList(a.Items(0))
			}
			return CallMethod(a.T, listOf(a), "extend", more)
		},
		"copy()":       func(a pyval.Args) starlark.Value { return starlark.NewList(ownItems(a)) },
		"count(value)": Count,
	}
}

func tupleMethods() pyval.Defs {
	return pyval.Defs{"count(value)": Count, "index(value, start=, stop=)": Index}
}

// Count is the method count of a sequence.
func Count(a pyval.Args) starlark.Value {
	n, wanted := 0, a.Get(0)
	for item := range a.All(a.Self) {
		if pyval.Equal(item, wanted) {
			n++
		}
	}
	return starlark.MakeInt(n)
}

// Index is the method index of a sequence.
func Index(a pyval.Args) starlark.Value {
	return CallMethod(a.T, starlark.NewList(ownItems(a)), "index", a.Get(0), a.Or(1, starlark.None), a.Or(2, starlark.None))
}

func dictMethods() pyval.Defs {
	return pyval.Defs{
		"copy()":                     func(a pyval.Args) starlark.Value { return a.Self.(*starlark.Dict).Union(new(starlark.Dict)) },
		"fromkeys(iterable, value=)": FromKeys,
	}
}

// FromKeys is dict.fromkeys.
func FromKeys(a pyval.Args) starlark.Value {
	d, v := new(starlark.Dict), a.Or(1, starlark.None)
	for key := range a.All(a.Iterable(0)) {
		pyval.Check(d.SetKey(key, v))
	}
	return d
}

// NewDict is dict(...).
func NewDict(a pyval.Args, sources starlark.Tuple) *starlark.Dict {
	if len(sources) > 1 {
		a.Raise(pyerr.TypeError, "got %d arguments, want at most 1", len(sources))
	}
	d := new(starlark.Dict)
	for _, source := range sources {
		if mapping, ok := source.(starlark.IterableMapping); ok {
			var pace pyval.Pace
			for key, v := range starlark.Entries(mapping) {
				pyval.Check(pace.Step(a.T))
				pyval.Check(d.SetKey(key, v))
			}
			continue
		}
		i := 0
		for item := range a.All(source) {
			pair, isTuple := item.(starlark.Tuple)
			if !isTuple {
				pair = pyval.Must(pyval.Items(a.T, item))
			}
			if len(pair) != 2 {
				a.Raise(pyerr.ValueError, "dictionary update sequence element #%d has length %d, want 2", i, len(pair))
			}
			pyval.Check(d.SetKey(pair[0], pair[1]))
			i++
		}
	}
	if len(a.Named) > 0 {
		pyval.Must(pyval.Must(d.Attr("update")).(starlark.Callable).CallInternal(a.T, nil, a.Named))
	}
	return d
}
