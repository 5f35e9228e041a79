package shortcut

import (
	"cmp"
	"math"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Len is len(x).
type Len struct{ unseen }

func (Len) Get(x starlark.Value) (starlark.Value, bool, error) {
	if n := starlark.Len(x); n >= 0 {
		return starlark.MakeInt(n), true, nil
	}
	v, err := starlark.Universe["len"].(*starlark.Builtin).CallInternal(nil, starlark.Tuple{x}, nil)
	return v, true, err
}

// MayHaveItems is false only for what is surely empty.
type MayHaveItems struct{ unseen }

func (MayHaveItems) Get(x starlark.Value) (starlark.Value, bool, error) {
	items, ok := x.(starlark.Sequence)
	return !starlark.Bool(ok) || x.Truth() || items.Len() > 0, true, nil
}

// A comparison is x op number. The interpreter would make fractions of an int and a float.
type comparison struct {
	unseen
	op                 syntax.Token
	number             starlark.Value
	exact              float64
	below, same, above starlark.Value // the answer for each place of x
}

// Comparison returns the shortcut for x op number, or nil if there is none.
func Comparison(op syntax.Token, number starlark.Value) starlark.Value {
	exact, ok := pyval.ExactFloat(number)
	if !ok {
		return nil
	}
	answer := func(sign int) starlark.Value { return starlark.Bool(pyval.Ordered(op, sign)) }
	return &comparison{op: op, number: number, exact: exact, below: answer(-1), same: answer(0), above: answer(1)}
}

func (c *comparison) Get(x starlark.Value) (starlark.Value, bool, error) {
	switch n, ok := pyval.ExactFloat(x); {
	case !ok:
		holds, err := starlark.Compare(c.op, x, c.number)
		return starlark.Bool(holds), true, err
	case n < c.exact:
		return c.below, true, nil
	case n > c.exact:
		return c.above, true, nil
	}
	return c.same, true, nil
}

func isNumber(v starlark.Value) bool {
	switch v.(type) {
	case starlark.Int, starlark.Float:
		return true
	}
	return false
}

// compareSimple is x op y for two strings or two ordinary numbers, and otherwise nil.
func compareSimple(op syntax.Token, x, y starlark.Value) starlark.Value {
	if a, ok := pyval.ExactFloat(x); ok {
		if b, ok := pyval.ExactFloat(y); ok {
			return starlark.Bool(pyval.Ordered(op, cmp.Compare(a, b)))
		}
	} else if a, ok := x.(starlark.String); ok {
		if b, ok := y.(starlark.String); ok {
			return starlark.Bool(pyval.Ordered(op, strings.Compare(string(a), string(b))))
		}
	}
	return nil
}

// A power is x ** exponent.
type power struct {
	unseen
	exponent starlark.Value
	squares  bool
}

// Power returns the shortcut for x ** exponent.
func Power(exponent starlark.Value) starlark.Value {
	n, err := starlark.AsInt32(exponent)
	return &power{exponent: exponent, squares: err == nil && n == 2}
}

func (p *power) Get(x starlark.Value) (starlark.Value, bool, error) {
	if p.squares {
		switch x := x.(type) {
		case starlark.Int:
			if _, isSmall := x.Int64(); isSmall {
				return x.Mul(x), true, nil
			}
		case starlark.Float:
			if square := x * x; square <= math.MaxFloat64 {
				return square, true, nil
			}
		}
	}
	v, err := pyval.Try(func() starlark.Value { return pycore.Binary(nil, syntax.STARSTAR, x, p.exponent) })
	return v, true, err
}
