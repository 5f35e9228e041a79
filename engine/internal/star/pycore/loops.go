package pycore

import (
	"math"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// loopBuiltins are those that go over items. Unlike the interpreter's, they take
// a string, and stop when their call does.
func loopBuiltins() pyval.Defs {
	return pyval.Defs{
		"any(iterable)": func(a pyval.Args) starlark.Value { return starlark.Bool(hasItemThatIs(a, true)) },
		"all(iterable)": func(a pyval.Args) starlark.Value { return starlark.Bool(!hasItemThatIs(a, false)) },
		"sorted(iterable, key=, reverse=)": func(a pyval.Args) starlark.Value {
			return starlark.NewList(pyval.Sort(a.T, a.Items(0), a.Given(1), a.Flag(2, false)))
		},
		"reversed(sequence)": func(a pyval.Args) starlark.Value {
			items := a.Items(0)
			slices.Reverse(items)
			return starlark.NewList(items)
		},
		"min(iterable, *others, key=, default=)": func(a pyval.Args) starlark.Value { return extreme(a, -1) },
		"max(iterable, *others, key=, default=)": func(a pyval.Args) starlark.Value { return extreme(a, 1) },
		"enumerate(iterable, start=)":            enumerate,
		"zip(*iterables, strict=)":               zip,
		"map(function, iterable, *others)":       mapLazily,
		"filter(function, iterable)":             func(a pyval.Args) starlark.Value { return Filter(a, true) },
		"iter(iterable)":                         func(a pyval.Args) starlark.Value { return a.Iter(0) },
		"next(iterator, default=)":               next,
	}
}

func hasItemThatIs(a pyval.Args, truth starlark.Bool) bool {
	for item := range a.All(a.Iterable(0)) {
		if item.Truth() == truth {
			return true
		}
	}
	return false
}

func extreme(a pyval.Args, direction int) starlark.Value {
	var best, bestKey starlark.Value
	key := a.Given(1)
	consider := func(item starlark.Value) {
		itemKey := item
		if key != nil {
			itemKey = pyval.KeyOf(a.T, key, starlark.Tuple{item})
		}
		if best == nil || pyval.Order(itemKey, bestKey)*direction > 0 {
			best, bestKey = item, itemKey
		}
	}
	if len(a.Positional) > 1 {
		for _, item := range a.Positional {
			consider(item)
		}
		return best
	}
	for item := range a.All(a.Iterable(0)) {
		consider(item)
	}
	if best == nil {
		if best = a.Get(2); best == nil {
			a.Raise(pyerr.ValueError, "argument is an empty sequence")
		}
	}
	return best
}

// isLazy reports whether v may have no end. enumerate and zip give lists unless it is.
func isLazy(v starlark.Value) bool {
	switch v.(type) {
	case *pyval.Iterator, pyval.Source:
		return true
	}
	return false
}

func enumerate(a pyval.Args) starlark.Value {
	n := a.IntOr(1, 0) - 1
	if isLazy(a.Get(0)) {
		source := a.Iter(0)
		return a.Generate(func(t *starlark.Thread) starlark.Value {
			if item := pyval.Must(source.Next(t)); item != nil {
				n++
				return starlark.Tuple{starlark.MakeInt(n), item}
			}
			return nil
		})
	}
	items := a.Items(0)
	pairs := make(starlark.Tuple, 2*len(items))
	var pace pyval.Pace
	for i, item := range items {
		pyval.Check(pace.Step(a.T))
		pair := pairs[2*i : 2*i+2 : 2*i+2]
		pair[0], pair[1] = starlark.MakeInt(n+1+i), item
		items[i] = pair
	}
	return starlark.NewList(items)
}

// Iterators returns one for each value.
func Iterators(t *starlark.Thread, values starlark.Tuple) []*pyval.Iterator {
	sources := make([]*pyval.Iterator, len(values))
	for i, v := range values {
		sources[i] = pyval.Must(pyval.Iter(t, v))
	}
	return sources
}

// nextRow returns an item of each source, or nil and how many of them still had one.
func nextRow(t *starlark.Thread, sources []*pyval.Iterator) (starlark.Tuple, int) {
	row := make(starlark.Tuple, len(sources))
	for i, source := range sources {
		if row[i] = pyval.Must(source.Next(t)); row[i] == nil {
			return nil, i
		}
	}
	return row, len(row)
}

func zip(a pyval.Args) starlark.Value {
	strict := a.Flag(0, false)
	if rows, ok := zipSequences(a); ok && !strict {
		return rows
	}
	sources := Iterators(a.T, a.Positional)
	rows := a.Generate(func(t *starlark.Thread) starlark.Value {
		row, taken := nextRow(t, sources)
		if len(row) > 0 {
			return row
		}
		if strict && (taken > 0 || slices.ContainsFunc(sources, func(s *pyval.Iterator) bool { return pyval.Must(s.Next(t)) != nil })) {
			pyval.Raise(pyerr.ValueError, "zip: the arguments are not equally long")
		}
		return nil
	})
	if slices.ContainsFunc(a.Positional, isLazy) {
		return rows
	}
	return starlark.NewList(pyval.Must(pyval.Items(a.T, rows)))
}

// zipSequences is the quick way, for arguments that know their lengths.
func zipSequences(a pyval.Args) (starlark.Value, bool) {
	count, width := 0, len(a.Positional)
	for i, v := range a.Positional {
		sequence, ok := v.(starlark.Sequence)
		if !ok {
			return nil, false
		}
		if i == 0 || sequence.Len() < count {
			count = sequence.Len()
		}
	}
	if count > math.MaxInt32 {
		pyval.Check(&builtin.LimitError{Message: pyval.TooLarge})
	} else if count > limits.PythonItems { // of ranges: the slow way can be stopped
		return nil, false
	}
	rows, cells := make([]starlark.Value, count), make(starlark.Tuple, count*width)
	for column, v := range a.Positional {
		row := 0
		for item := range a.All(v) {
			if row == count {
				break
			}
			if cells[row*width+column] = item; column == 0 {
				rows[row] = cells[row*width : (row+1)*width : (row+1)*width]
			}
			row++
		}
	}
	return starlark.NewList(rows), true
}

func mapLazily(a pyval.Args) starlark.Value {
	fn := pyval.As[starlark.Callable](a, 0, "function")
	sources := append(Iterators(a.T, starlark.Tuple{a.Iterable(1)}), Iterators(a.T, a.Rest())...)
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		if row, _ := nextRow(t, sources); row != nil {
			return pyval.Must(starlark.Call(t, fn, row, nil))
		}
		return nil
	})
}

// Filter keeps the items of the second argument for which the first gives the truth wanted.
func Filter(a pyval.Args, wanted starlark.Bool) starlark.Value {
	fn, source := a.Given(0), a.Iter(1)
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		for {
			item := pyval.Must(source.Next(t))
			verdict := item
			if item != nil && fn != nil {
				verdict = pyval.Must(starlark.Call(t, fn, starlark.Tuple{item}, nil))
			}
			if item == nil || verdict.Truth() == wanted {
				return item
			}
		}
	})
}

func next(a pyval.Args) starlark.Value {
	if !isLazy(a.Get(0)) {
		a.Raise(pyerr.TypeError, "got %s, want an iterator\nwrite iter(x) first; enumerate, zip and reversed give lists", a.Get(0).Type())
	}
	if item := pyval.Must(a.Iter(0).Next(a.T)); item != nil {
		return item
	}
	if a.Get(1) == nil {
		pyval.Check(pyerr.StopIteration.New())
	}
	return a.Get(1)
}
