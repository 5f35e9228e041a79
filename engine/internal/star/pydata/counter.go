package pydata

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func newCounter(a pyval.Args) starlark.Value {
	c := &specialDict{Dict: new(starlark.Dict), kind: counter}
	c.tally(a, syntax.PLUS)
	return c
}

func counterMethods() pyval.Defs {
	update := func(op syntax.Token) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			dictOf(a).tally(a, op)
			return nil
		}
	}
	return pyval.Defs{
		"update(*source, **counts)":   update(syntax.PLUS),
		"subtract(*source, **counts)": update(syntax.MINUS),
		"most_common(n=)":             mostCommon,
		"elements()":                  elements,
		"total()": func(a pyval.Args) starlark.Value {
			return pycore.Sum(a, pycore.CallMethod(a.T, dictOf(a).Dict, "values"), starlark.MakeInt(0))
		},
	}
}

func (d *specialDict) count(key starlark.Value) starlark.Value {
	n, _, err := d.Get(key)
	return pyval.Must(n, err)
}

// tally adds or subtracts the counts that a's arguments give.
func (d *specialDict) tally(a pyval.Args, op syntax.Token) {
	if len(a.Positional) > 1 {
		a.Raise(pyerr.TypeError, "got %d arguments, want at most 1", len(a.Positional))
	}
	add := func(key, n starlark.Value) {
		pyval.Check(d.SetKey(key, pyval.Must(starlark.Binary(op, d.count(key), n))))
	}
	for _, source := range a.Positional {
		if counts, ok := source.(starlark.IterableMapping); ok {
			for _, pair := range counts.Items() {
				add(pair[0], pair[1])
			}
		} else if source != starlark.None {
			countItems(a, source, add)
		}
	}
	for _, pair := range a.Named {
		add(pair[0], pair[1])
	}
}

// countItems calls add with items and their counts, in the order that they first appear.
// It counts strings in a Go map, which is several times quicker than a dict.
func countItems(a pyval.Args, source starlark.Value, add func(key, n starlark.Value)) {
	counts := map[starlark.String]*int{}
	var one starlark.Value = starlark.MakeInt(1)
	for item := range a.All(source) {
		text, isText := item.(starlark.String)
		if !isText {
			add(item, one)
		} else if repeats := counts[text]; repeats != nil {
			*repeats++
		} else {
			counts[text] = new(int)
			add(item, one)
		}
	}
	for text, repeats := range counts {
		if *repeats > 0 {
			add(text, starlark.MakeInt(*repeats))
		}
	}
}

func mostCommon(a pyval.Args) starlark.Value {
	var pairs, counts []starlark.Value
	for _, pair := range dictOf(a).Items() {
		pairs, counts = append(pairs, pair), append(counts, pair[1])
	}
	return starlark.NewList(firstOf(pyval.SortBy(a.T, pairs, counts, true), a.IntOr(0, len(pairs))))
}

func firstOf(items []starlark.Value, n int) []starlark.Value {
	return items[:max(0, min(n, len(items)))]
}

func elements(a pyval.Args) starlark.Value {
	pairs, given := dictOf(a).Items(), 0
	return a.Generate(func(*starlark.Thread) starlark.Value {
		for ; len(pairs) > 0; pairs, given = pairs[1:], 0 {
			if given++; pyval.Order(starlark.MakeInt(given), pairs[0][1]) <= 0 {
				return pairs[0][0]
			}
		}
		return nil
	})
}

// combineCounts is +, -, | or &, which keep the positive counts. It returns nil for another operator.
func combineCounts(op syntax.Token, x, y *specialDict) starlark.Value {
	if !slices.Contains([]syntax.Token{syntax.PLUS, syntax.MINUS, syntax.PIPE, syntax.AMP}, op) {
		return nil
	}
	result := x.like(new(starlark.Dict))
	for _, key := range x.Union(y.Dict).Keys() {
		n, other := x.count(key), y.count(key)
		if op == syntax.PLUS || op == syntax.MINUS {
			n = pyval.Must(starlark.Binary(op, n, other))
		} else if (pyval.Order(other, n) > 0) == (op == syntax.PIPE) {
			n = other
		}
		if pyval.Order(n, starlark.MakeInt(0)) > 0 {
			pyval.Check(result.SetKey(key, n))
		}
	}
	return result
}
