package star

import (
	"fmt"
	"math"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyfmt"
)

// This file holds the functions that Python has and Starlark lacks.

func sum(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var items starlark.Iterable
	var total starlark.Value = starlark.MakeInt(0)
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "items", &items, "start?", &total); err != nil {
		return nil, err
	}
	if _, isText := total.(starlark.String); isText {
		return nil, fmt.Errorf(`sum: cannot add strings; write "".join(items)`)
	}
	lost := 0.0 // what rounding took from a total of floats, so that ten times 0.1 is 1.0
	call := threadOf(thread).call
	for item := range starlark.Elements(items) {
		if err := call.Err(); err != nil {
			return nil, err
		}
		item = boolAsInt(item)
		next, err := starlark.Binary(syntax.PLUS, total, item)
		if err != nil {
			return nil, fmt.Errorf("sum: cannot add %s to %s", item.Type(), total.Type())
		}
		if rounded, ok := next.(starlark.Float); ok {
			x, _ := starlark.AsFloat(total)
			y, _ := starlark.AsFloat(item)
			lost += roundingError(x, y, float64(rounded))
		}
		total = next
	}
	if f, ok := total.(starlark.Float); ok && !math.IsNaN(lost) && !math.IsInf(lost, 0) {
		total = f + starlark.Float(lost)
	}
	return total, nil
}

func roundingError(x, y, sum float64) float64 {
	if math.Abs(x) < math.Abs(y) {
		x, y = y, x
	}
	return (x - sum) + y
}

func boolAsInt(v starlark.Value) starlark.Value {
	switch v {
	case starlark.True:
		return starlark.MakeInt(1)
	case starlark.False:
		return starlark.MakeInt(0)
	}
	return v
}

func round(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var number starlark.Value
	const notGiven = math.MinInt
	digits := notGiven
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "number", &number, "ndigits??", &digits); err != nil {
		return nil, err
	}
	switch n := boolAsInt(number).(type) {
	case starlark.Int:
		if digits == notGiven {
			return n, nil
		}
		return starlark.MakeBigInt(pyfmt.RoundInt(n.BigInt(), digits)), nil
	case starlark.Float:
		if digits != notGiven {
			return starlark.Float(pyfmt.RoundFloat(float64(n), digits)), nil
		}
		whole, err := starlark.NumberToInt(starlark.Float(math.RoundToEven(float64(n))))
		if err != nil {
			return nil, fmt.Errorf("round: %w", err)
		}
		return whole, nil
	}
	return nil, fmt.Errorf("round: got %s, want int or float", number.Type())
}

func format(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var v starlark.Value
	var spec string
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "value", &v, "spec?", &spec); err != nil {
		return nil, err
	}
	text, err := formatValue(v, spec)
	if err != nil {
		return nil, fmt.Errorf("format: %w", err)
	}
	return starlark.String(text), nil
}

func formatValue(v starlark.Value, specText string) (string, error) {
	spec, err := pyfmt.Parse(specText)
	if err != nil {
		return "", err
	}
	if specText != "" {
		v = boolAsInt(v)
	}
	switch v := v.(type) {
	case starlark.String:
		return spec.String(string(v))
	case starlark.Int:
		return spec.Int(v.BigInt())
	case starlark.Float:
		return spec.Float(float64(v))
	}
	if specText != "" {
		return "", fmt.Errorf("got %s, want int, float or string", v.Type())
	}
	return respelt(v).String(), nil
}
