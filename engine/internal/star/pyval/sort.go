package pyval

import (
	"cmp"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Order returns the sign of x - y, for a Native.
func Order(x, y starlark.Value) int { return order(x, y, starlark.CompareLimit) }

func order(x, y starlark.Value, depth int) int {
	switch x := x.(type) {
	case starlark.String:
		if y, ok := y.(starlark.String); ok {
			return strings.Compare(string(x), string(y))
		}
	case starlark.Int:
		if _, ok := y.(starlark.Int); ok {
			return Must(x.Cmp(y, 1))
		}
	case starlark.Float:
		if _, ok := y.(starlark.Float); ok {
			return Must(x.Cmp(y, 1))
		}
	case starlark.Tuple:
		if y, ok := y.(starlark.Tuple); ok && depth > 1 {
			return orderTuples(x, y, depth-1)
		}
	}
	if a, ok := ExactFloat(x); ok { // the interpreter would make fractions of an int and a float
		if b, ok := ExactFloat(y); ok {
			return cmp.Compare(a, b)
		}
	}
	x, y = Plain(Number(x)), Plain(Number(y))
	switch {
	case Must(starlark.CompareDepth(syntax.LT, x, y, depth)):
		return -1
	case Must(starlark.CompareDepth(syntax.LT, y, x, depth)):
		return 1
	}
	return 0
}

func orderTuples(x, y starlark.Tuple, depth int) int {
	for i := range min(len(x), len(y)) {
		switch x[i].(type) {
		case starlark.String, starlark.Int, starlark.Float:
		default: // equal items need no order, as with None
			if Must(starlark.EqualDepth(x[i], y[i], depth)) {
				continue
			}
		}
		if sign := order(x[i], y[i], depth); sign != 0 {
			return sign
		}
	}
	return len(x) - len(y)
}

// Sort returns items in the order of key(item), or their own if key is nil. It
// is stable, and stops when its call does.
func Sort(t *starlark.Thread, items []starlark.Value, key starlark.Value, reverse bool) []starlark.Value {
	keys := items
	if key != nil {
		keys = make([]starlark.Value, len(items))
		var pace Pace
		for i := range items {
			Check(pace.Step(t))
			keys[i] = KeyOf(t, key, items[i:i+1:i+1])
		}
	}
	return SortBy(t, items, keys, reverse)
}

// A Projector is a function of one item that may know its result without a call.
type Projector interface {
	// Project returns nil if it does not.
	Project(item starlark.Value) starlark.Value
}

// KeyOf calls key with its one argument, for a Native.
func KeyOf(t *starlark.Thread, key starlark.Value, args starlark.Tuple) starlark.Value {
	if p, ok := key.(Projector); ok {
		if v := p.Project(args[0]); v != nil {
			return v
		}
	}
	return Must(starlark.Call(t, key, args, nil))
}

// SortBy is Sort for a caller that has the key of each item.
func SortBy(t *starlark.Thread, items, keys []starlark.Value, reverse bool) []starlark.Value {
	entries := make([]entry, len(items))
	for i := range entries {
		entries[i].place = i
	}
	s := sorting{t: t, keys: keys, reverse: reverse}
	s.sort(entries, 0, 0)
	sorted := make([]starlark.Value, len(entries))
	for i, e := range entries {
		sorted[i] = items[e.place]
	}
	return sorted
}
