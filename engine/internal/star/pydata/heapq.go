package pydata

import (
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Heapq returns the module heapq. It leaves a list in the order that CPython would.
func Heapq() *pyval.Module {
	extremes := func(reverse bool) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			return starlark.NewList(firstOf(pyval.Sort(a.T, a.Items(1), a.Given(2), reverse), a.Int(0)))
		}
	}
	return pyval.NewModule("heapq", nil, pyval.Defs{
		"nlargest(n, iterable, key=)":  extremes(true),
		"nsmallest(n, iterable, key=)": extremes(false),
		"heappush(heap, item)": func(a pyval.Args) starlark.Value {
			h := heapOf(a)
			pyval.Check(h.Append(a.Get(1)))
			h.raise(0, h.Len()-1, a.Get(1))
			return nil
		},
		"heappop(heap)": func(a pyval.Args) starlark.Value {
			h := heapOf(a)
			last := pycore.CallMethod(a.T, h.List, "pop")
			if h.Len() == 0 {
				return last
			}
			return h.replace(0, last)
		},
		"heapreplace(heap, item)": func(a pyval.Args) starlark.Value {
			if heapOf(a).Len() == 0 {
				a.Raise(pyerr.IndexError, "the heap is empty")
			}
			return heapOf(a).replace(0, a.Get(1))
		},
		"heappushpop(heap, item)": func(a pyval.Args) starlark.Value {
			if h := heapOf(a); h.Len() > 0 && pyval.Order(h.Index(0), a.Get(1)) < 0 {
				return h.replace(0, a.Get(1))
			}
			return a.Get(1)
		},
		"heapify(heap)": func(a pyval.Args) starlark.Value {
			var pace pyval.Pace
			for h, i := heapOf(a), heapOf(a).Len()/2-1; i >= 0; i-- {
				pyval.Check(pace.Step(a.T))
				h.replace(i, h.Index(i))
			}
			return nil
		},
		"merge(*iterables, key=, reverse=)": func(a pyval.Args) starlark.Value {
			all := pyval.Must(pyval.Items(a.T, flatten(a, pyval.Must(pyval.Iter(a.T, a.Positional)))))
			return pyval.Must(pyval.Iter(a.T, starlark.Tuple(pyval.Sort(a.T, all, a.Given(0), a.Flag(1, false)))))
		},
	})
}

type heap struct{ *starlark.List }

func heapOf(a pyval.Args) heap { return heap{pyval.As[*starlark.List](a, 0, "list")} }

// raise puts item at place, or above it as far as top.
func (h heap) raise(top, place int, item starlark.Value) {
	for place > top && pyval.Order(item, h.Index((place-1)/2)) < 0 {
		pyval.Check(h.SetIndex(place, h.Index((place-1)/2)))
		place = (place - 1) / 2
	}
	pyval.Check(h.SetIndex(place, item))
}

// replace takes the item at top out, and puts another in.
func (h heap) replace(top int, item starlark.Value) starlark.Value {
	taken, hole := h.Index(top), top
	for child := 2*hole + 1; child < h.Len(); child = 2*hole + 1 {
		if child+1 < h.Len() && pyval.Order(h.Index(child), h.Index(child+1)) >= 0 {
			child++
		}
		pyval.Check(h.SetIndex(hole, h.Index(child)))
		hole = child
	}
	h.raise(top, hole, item)
	return taken
}

// Bisect returns the module bisect.
func Bisect() *pyval.Module {
	defs := pyval.Defs{}
	for _, side := range []string{"", "_left", "_right"} {
		defs["bisect"+side+"(a, x, lo=, hi=, *, key=)"] = func(a pyval.Args) starlark.Value { return starlark.MakeInt(bisect(a, a.Get(1))) }
		defs["insort"+side+"(a, x, lo=, hi=, *, key=)"] = func(a pyval.Args) starlark.Value {
			wanted := a.Get(1)
			if a.Given(4) != nil {
				wanted = a.Call(a.Get(4), wanted)
			}
			return pycore.CallMethod(a.T, pyval.As[*starlark.List](a, 0, "list"), "insert", starlark.MakeInt(bisect(a, wanted)), a.Get(1))
		}
	}
	return pyval.NewModule("bisect", nil, defs)
}

func bisect(a pyval.Args, wanted starlark.Value) int {
	items, left := pyval.As[starlark.Indexable](a, 0, "list"), strings.HasSuffix(a.Name(), "_left")
	low, high := a.IntOr(2, 0), a.IntOr(3, items.Len())
	if low < 0 {
		a.Raise(pyerr.ValueError, "lo cannot be negative")
	}
	for low < high {
		middle := low + (high-low)/2
		item := pycore.GetItem(items, starlark.MakeInt(middle))
		if a.Given(4) != nil {
			item = a.Call(a.Get(4), item)
		}
		if sign := pyval.Order(item, wanted); sign < 0 || sign == 0 && !left {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}
