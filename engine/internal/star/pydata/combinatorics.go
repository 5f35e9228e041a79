package pydata

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func combinatorics() pyval.Defs {
	return pyval.Defs{
		"product(*iterables, repeat=)":               product,
		"permutations(iterable, r=)":                 permutations,
		"combinations(iterable, r)":                  func(a pyval.Args) starlark.Value { return combinations(a, 1) },
		"combinations_with_replacement(iterable, r)": func(a pyval.Args) starlark.Value { return combinations(a, 0) },
	}
}

// rowWidth reads how many items each row has.
func rowWidth(a pyval.Args, i, otherwise int) int {
	n := a.IntOr(i, otherwise)
	if n < 0 {
		a.Raise(pyerr.ValueError, "cannot take %d items", n)
	}
	pyval.CheckItems(n)
	return n
}

// rows gives the items at places, and again after each advance, until that returns false.
func rows(a pyval.Args, places []int, exists bool, item func(column, place int) starlark.Value, advance func() bool) starlark.Value {
	return a.Generate(func(*starlark.Thread) starlark.Value {
		if !exists {
			return nil
		}
		row := make(starlark.Tuple, len(places))
		for column, place := range places {
			row[column] = item(column, place)
		}
		exists = advance()
		return row
	})
}

func product(a pyval.Args) starlark.Value {
	times := rowWidth(a, 0, 1)
	var pools [][]starlark.Value
	for _, source := range a.Positional {
		pools = append(pools, pyval.Must(pyval.Items(a.T, source)))
	}
	pyval.CheckItems(len(pools) * times)
	pools = slices.Repeat(pools, times)
	places := make([]int, len(pools))
	exists := !slices.ContainsFunc(pools, func(pool []starlark.Value) bool { return len(pool) == 0 })
	return rows(a, places, exists, func(column, place int) starlark.Value { return pools[column][place] }, func() bool {
		for i := len(places) - 1; i >= 0; i-- {
			if places[i] = (places[i] + 1) % len(pools[i]); places[i] > 0 {
				return true
			}
		}
		return false
	})
}

// combinations keeps each place at least gap past the one before.
func combinations(a pyval.Args, gap int) starlark.Value {
	pool, places := a.Items(0), make([]int, rowWidth(a, 1, 0))
	for i := range places {
		places[i] = i * gap
	}
	exists := len(places) == 0 || places[len(places)-1] < len(pool)
	return rows(a, places, exists, func(_, place int) starlark.Value { return pool[place] }, func() bool {
		for i := len(places) - 1; i >= 0; i-- {
			if places[i]++; places[i]+gap*(len(places)-1-i) < len(pool) {
				for j := i + 1; j < len(places); j++ {
					places[j] = places[j-1] + gap
				}
				return true
			}
		}
		return false
	})
}

func permutations(a pyval.Args) starlark.Value {
	pool := a.Items(0)
	width, order := rowWidth(a, 1, len(pool)), make([]int, len(pool))
	for i := range order {
		order[i] = i
	}
	return rows(a, order[:min(width, len(pool))], width <= len(pool), func(_, place int) starlark.Value { return pool[place] }, func() bool {
		slices.Reverse(order[width:]) // so that the next whole order differs within the width
		i := len(order) - 2
		for i >= 0 && order[i] > order[i+1] {
			i--
		}
		if i < 0 {
			return false
		}
		slices.Reverse(order[i+1:])
		larger, _ := slices.BinarySearch(order[i+1:], order[i])
		order[i], order[i+1+larger] = order[i+1+larger], order[i]
		return true
	})
}
