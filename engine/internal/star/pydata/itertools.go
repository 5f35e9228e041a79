package pydata

import (
	"math"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Itertools returns the module itertools.
func Itertools() *pyval.Module {
	chain := pyval.NewClass[*pyval.Iterator]("chain(*iterables)",
		func(a pyval.Args) starlark.Value {
			return flatten(a, pyval.Must(pyval.Iter(a.T, slices.Clone(a.Positional))))
		},
		pyval.Defs{"from_iterable(iterables)": func(a pyval.Args) starlark.Value { return flatten(a, a.Iter(0)) }})
	return pyval.NewModule("itertools", nil, combinatorics(), pyval.Defs{
		"count(start=, step=)": count, "cycle(iterable)": cycle, "repeat(object, times=)": repeat,
		"accumulate(iterable, func=, *, initial=)": accumulate, "batched(iterable, n)": batched,
		"compress(data, selectors)": compress, "dropwhile(predicate, iterable)": dropWhile,
		"takewhile(predicate, iterable)": takeWhile, "groupby(iterable, key=)": groupBy,
		"islice(iterable, start, stop=, step=)": islice, "pairwise(iterable)": pairwise,
		"starmap(function, iterable)": starMap, "tee(iterable, n=)": tee, "zip_longest(*iterables, fillvalue=)": zipLongest,
		"filterfalse(predicate, iterable)": func(a pyval.Args) starlark.Value { return pycore.Filter(a, false) },
	}).With(chain)
}

func next(t *starlark.Thread, source *pyval.Iterator) starlark.Value {
	return pyval.Must(source.Next(t))
}

func call(t *starlark.Thread, fn starlark.Value, args ...starlark.Value) starlark.Value {
	return pyval.Must(starlark.Call(t, fn, args, nil))
}

func flatten(a pyval.Args, sources *pyval.Iterator) starlark.Value {
	var current *pyval.Iterator
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		for {
			if current != nil {
				if item := next(t, current); item != nil {
					return item
				}
			}
			source := next(t, sources)
			if source == nil {
				return nil
			}
			current = pyval.Must(pyval.Iter(t, source))
		}
	})
}

func count(a pyval.Args) starlark.Value {
	n, step := a.Or(0, starlark.MakeInt(0)), a.Or(1, starlark.MakeInt(1))
	return a.Generate(func(t *starlark.Thread) (item starlark.Value) {
		item, n = n, pycore.Binary(t, syntax.PLUS, n, step)
		return item
	})
}

func cycle(a pyval.Args) starlark.Value {
	source, i := a.Iter(0), -1
	var seen []starlark.Value
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		if item := next(t, source); item != nil {
			seen = append(seen, item)
			return item
		} else if len(seen) == 0 {
			return nil
		}
		i = (i + 1) % len(seen)
		return seen[i]
	})
}

func repeat(a pyval.Args) starlark.Value {
	item, left := a.Get(0), a.IntOr(1, math.MaxInt)
	return a.Generate(func(*starlark.Thread) starlark.Value {
		if left--; left < 0 {
			return nil
		}
		return item
	})
}

func accumulate(a pyval.Args) starlark.Value {
	source, fn, initial := a.Iter(0), a.Given(1), a.Given(2)
	var total starlark.Value
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		if total == nil && initial != nil {
			total = initial
			return total
		}
		switch item := next(t, source); {
		case item == nil || total == nil:
			total = item
		case fn == nil:
			total = pycore.Binary(t, syntax.PLUS, total, item)
		default:
			total = call(t, fn, total, item)
		}
		return total
	})
}

func batched(a pyval.Args) starlark.Value {
	source, n := a.Iter(0), a.Int(1)
	if n < 1 {
		a.Raise(pyerr.ValueError, "n must be at least 1")
	}
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		var batch starlark.Tuple
		pyval.Check(pyval.Each(t, source, func(item starlark.Value) (bool, error) {
			batch = append(batch, item)
			return len(batch) < n, nil
		}))
		if batch == nil {
			return nil
		}
		return batch
	})
}

func compress(a pyval.Args) starlark.Value {
	data, selectors := a.Iter(0), a.Iter(1)
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		for {
			item, selector := next(t, data), next(t, selectors)
			if item == nil || selector == nil {
				return nil
			} else if selector.Truth() {
				return item
			}
		}
	})
}

func dropWhile(a pyval.Args) starlark.Value {
	fn, source, dropping := a.Get(0), a.Iter(1), true
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		for {
			if item := next(t, source); item == nil || !dropping || !bool(call(t, fn, item).Truth()) {
				dropping = false
				return item
			}
		}
	})
}

func takeWhile(a pyval.Args) starlark.Value {
	fn, source := a.Get(0), a.Iter(1)
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		if item := next(t, source); item != nil && call(t, fn, item).Truth() {
			return item
		}
		return nil
	})
}

func groupBy(a pyval.Args) starlark.Value {
	source, fn := a.Iter(0), a.Given(1)
	var item, key, groupKey starlark.Value // item is nil once it has been given out
	groups := 0
	peek := func(t *starlark.Thread) bool {
		if item == nil {
			item = next(t, source)
			if key = item; item != nil && fn != nil {
				key = call(t, fn, item)
			}
		}
		return item != nil
	}
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		for peek(t) && groupKey != nil && pyval.Equal(key, groupKey) {
			item = nil
		}
		if groups++; item == nil {
			return nil
		}
		groupKey, a.T = key, t
		own := groups
		return starlark.Tuple{key, a.Generate(func(t *starlark.Thread) (member starlark.Value) {
			if own == groups && peek(t) && pyval.Equal(key, groupKey) {
				member, item = item, nil
			}
			return member
		})}
	})
}

func islice(a pyval.Args) starlark.Value {
	source, wanted, stop, step := a.Iter(0), a.IntOr(1, 0), a.IntOr(2, math.MaxInt), a.IntOr(3, 1)
	if a.Get(2) == nil {
		wanted, stop = 0, a.IntOr(1, math.MaxInt)
	}
	if wanted < 0 || stop < 0 || step < 1 {
		a.Raise(pyerr.ValueError, "start and stop cannot be negative, and step must be at least 1")
	}
	taken := 0
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		for taken < stop {
			item := next(t, source)
			if taken++; item == nil || taken > wanted {
				wanted += min(step, math.MaxInt-wanted)
				return item
			}
		}
		return nil
	})
}

func pairwise(a pyval.Args) starlark.Value {
	source := a.Iter(0)
	var last starlark.Value
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		first := last
		if first == nil {
			first = next(t, source)
		}
		if last = next(t, source); last == nil {
			return nil
		}
		return starlark.Tuple{first, last}
	})
}

func starMap(a pyval.Args) starlark.Value {
	fn, source := a.Get(0), a.Iter(1)
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		if row := next(t, source); row != nil {
			return call(t, fn, pyval.Must(pyval.Items(t, row))...)
		}
		return nil
	})
}

func tee(a pyval.Args) starlark.Value {
	type link struct {
		item starlark.Value
		rest *link // nil until item is read
	}
	if a.IntOr(1, 2) < 0 {
		a.Raise(pyerr.ValueError, "n cannot be negative")
	}
	source, start := a.Iter(0), new(link)
	var copies starlark.Tuple
	var pace pyval.Pace
	for range a.IntOr(1, 2) {
		pyval.Check(pace.Step(a.T))
		at := start
		copies = append(copies, a.Generate(func(t *starlark.Thread) (item starlark.Value) {
			if at.rest == nil {
				at.item, at.rest = next(t, source), new(link)
			}
			item, at = at.item, at.rest
			return item
		}))
	}
	return copies
}

func zipLongest(a pyval.Args) starlark.Value {
	sources, fill := pycore.Iterators(a.T, a.Positional), a.Or(0, starlark.None)
	return a.Generate(func(t *starlark.Thread) starlark.Value {
		row, ended := make(starlark.Tuple, len(sources)), 0
		for i, source := range sources {
			if row[i] = next(t, source); row[i] == nil {
				row[i] = fill
				ended++
			}
		}
		if ended == len(row) {
			return nil
		}
		return row
	})
}
