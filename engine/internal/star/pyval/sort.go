package pyval

import (
	"cmp"
	"slices"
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
			keys[i] = Must(starlark.Call(t, key, items[i:i+1:i+1], nil))
		}
	}
	return SortBy(t, items, keys, reverse)
}

// SortBy is Sort for a caller that has the key of each item.
func SortBy(t *starlark.Thread, items, keys []starlark.Value, reverse bool) []starlark.Value {
	s := sorting{t, items, keys, reverse}
	if sorted, ok := sortAs(s, smallInt, cmp.Compare[int64]); ok {
		return sorted
	}
	if sorted, ok := sortAs(s, starlark.AsString, strings.Compare); ok {
		return sorted
	}
	if sorted, ok := sortAs(s, orderedFloat, cmp.Compare[float64]); ok {
		return sorted
	}
	sorted, _ := sortAs(s, func(v starlark.Value) (starlark.Value, bool) { return v, true }, Order)
	return sorted
}

type sorting struct {
	t           *starlark.Thread
	items, keys []starlark.Value
	reverse     bool
}

func smallInt(v starlark.Value) (int64, bool) {
	if n, ok := v.(starlark.Int); ok {
		return n.Int64()
	}
	return 0, false
}

func orderedFloat(v starlark.Value) (float64, bool) {
	f, ok := v.(starlark.Float)
	return float64(f), ok && f == f
}

// sortAs sorts by unboxed keys, if all of them unbox.
func sortAs[K any](s sorting, unbox func(starlark.Value) (K, bool), compare func(x, y K) int) ([]starlark.Value, bool) {
	type entry struct {
		key   K
		place int
	}
	var entries []entry
	for i, v := range s.keys {
		key, ok := unbox(v)
		if !ok {
			return nil, false
		}
		if entries == nil {
			entries = make([]entry, len(s.keys))
		}
		entries[i] = entry{key, i}
	}
	var pace Pace
	slices.SortFunc(entries, func(x, y entry) int {
		Check(pace.Step(s.t))
		switch sign := compare(x.key, y.key); {
		case sign == 0:
			return x.place - y.place
		case s.reverse:
			return -sign
		default:
			return sign
		}
	})
	sorted := make([]starlark.Value, len(entries))
	for i, e := range entries {
		sorted[i] = s.items[e.place]
	}
	return sorted, true
}
