// Package pymath holds Python's modules math, random and statistics.
package pymath

import (
	"math"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Math returns the module math.
func Math() *pyval.Module {
	defs := pyval.Defs{
		"floor(x)": rounding(math.Floor), "ceil(x)": rounding(math.Ceil), "trunc(x)": rounding(math.Trunc),
		"log(x, base=)": func(a pyval.Args) starlark.Value {
			if a.Get(1) == nil {
				return starlark.Float(logarithm(a, 0, 0))
			}
			return pyval.Must(starlark.Binary(syntax.SLASH, starlark.Float(logarithm(a, 0, 0)), starlark.Float(logarithm(a, 1, 0))))
		},
		"log2(x)":     func(a pyval.Args) starlark.Value { return starlark.Float(logarithm(a, 0, 2)) },
		"log10(x)":    func(a pyval.Args) starlark.Value { return starlark.Float(logarithm(a, 0, 10)) },
		"isnan(x)":    func(a pyval.Args) starlark.Value { return starlark.Bool(math.IsNaN(a.Float(0))) },
		"isinf(x)":    func(a pyval.Args) starlark.Value { return starlark.Bool(math.IsInf(a.Float(0), 0)) },
		"isfinite(x)": func(a pyval.Args) starlark.Value { return starlark.Bool(isFinite(a.Float(0))) },
		"isclose(a, b, *, rel_tol=, abs_tol=)": func(a pyval.Args) starlark.Value {
			x, y := a.Float(0), a.Float(1)
			allowed := max(a.FloatOr(2, 1e-9)*max(math.Abs(x), math.Abs(y)), a.FloatOr(3, 0))
			return starlark.Bool(x == y || isFinite(x) && isFinite(y) && math.Abs(x-y) <= allowed)
		},
		"modf(x)": func(a pyval.Args) starlark.Value {
			whole, fraction := math.Modf(a.Float(0))
			return starlark.Tuple{starlark.Float(fraction), starlark.Float(whole)}
		},
		"fsum(iterable)": func(a pyval.Args) starlark.Value { return exactSum(a, floats(a, 0)) },
		"prod(iterable, *, start=)": func(a pyval.Args) starlark.Value {
			total := a.Or(1, starlark.MakeInt(1))
			for item := range a.All(a.Iterable(0)) {
				pyval.Check(pyval.Stopped(a.T)) // one product can take long
				total = pycore.Binary(a.T, syntax.STAR, total, item)
			}
			return total
		},
		"hypot(*coordinates)": func(a pyval.Args) starlark.Value {
			var sides []float64
			for _, v := range a.Positional {
				sides = append(sides, a.FloatOf(v))
			}
			return length(sides)
		},
		"dist(p, q)": func(a pyval.Args) starlark.Value {
			p, q := floats(a, 0), floats(a, 1)
			if len(p) != len(q) {
				a.Raise(pyerr.ValueError, "the points have different dimensions")
			}
			for i := range p {
				p[i] -= q[i]
			}
			return length(p)
		},
	}
	for name, f := range map[string]func(float64) float64{
		"sqrt": math.Sqrt, "cbrt": math.Cbrt, "exp": pycore.Exp, "expm1": math.Expm1, "log1p": math.Log1p, "fabs": math.Abs,
		"sin": pycore.Sin, "cos": pycore.Cos, "tan": pycore.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "erf": math.Erf, "gamma": math.Gamma,
		"degrees": func(x float64) float64 { return x * (180 / math.Pi) },
		"radians": func(x float64) float64 { return x * (math.Pi / 180) },
	} {
		defs[name+"(x)"] = func(a pyval.Args) starlark.Value { return checked(a, f(a.Float(0)), a.Float(0), 1) }
	}
	for name, f := range map[string]func(x, y float64) float64{"pow": pycore.Pow, "atan2": math.Atan2, "fmod": math.Mod, "copysign": math.Copysign} {
		defs[name+"(x, y)"] = func(a pyval.Args) starlark.Value {
			return checked(a, f(a.Float(0), a.Float(1)), a.Float(0), a.Float(1))
		}
	}
	return pyval.NewModule("math", starlark.StringDict{
		"pi": starlark.Float(math.Pi), "e": starlark.Float(math.E), "tau": starlark.Float(2 * math.Pi), "inf": starlark.Float(math.Inf(1)), "nan": starlark.Float(math.NaN()),
	}, defs, integerFunctions())
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// checked refuses a NaN or an infinity that did not come in as an argument.
func checked(a pyval.Args, result, x, y float64) starlark.Value {
	switch {
	case math.IsNaN(result) && !math.IsNaN(x) && !math.IsNaN(y), math.IsInf(result, 0) && (x == 0 || x == -1):
		a.Raise(pyerr.ValueError, "math domain error")
	case math.IsInf(result, 0) && isFinite(x) && isFinite(y):
		a.Raise(pyerr.OverflowError, "math range error")
	}
	return starlark.Float(result)
}

func rounding(round func(float64) float64) pyval.Native {
	return func(a pyval.Args) starlark.Value {
		if n, ok := pyval.Number(a.Get(0)).(starlark.Int); ok {
			return n
		}
		return pycore.Whole(a, round(a.Float(0)))
	}
}

func logarithm(a pyval.Args, i, base int) float64 {
	if n, ok := a.Get(i).(starlark.Int); ok && math.IsInf(float64(n.Float()), 1) {
		mantissa := new(big.Float).SetInt(n.BigInt())
		twos := mantissa.MantExp(mantissa)
		fraction, _ := mantissa.Float64()
		return pycore.Log(fraction, base) + float64(float64(twos)*pycore.Log(2, base))
	}
	if a.Float(i) <= 0 {
		a.Raise(pyerr.ValueError, "math domain error")
	}
	return pycore.Log(a.Float(i), base)
}

func floats(a pyval.Args, i int) (all []float64) {
	for item := range a.All(a.Iterable(i)) {
		all = append(all, a.FloatOf(item))
	}
	return all
}

// everyBit is enough precision to add any floats exactly.
const everyBit = 2200

func exactSum(a pyval.Args, terms []float64) starlark.Float {
	total, term, special := new(big.Float).SetPrec(everyBit), new(big.Float), 0.0
	var pace pyval.Pace
	for _, x := range terms {
		if pyval.Check(pace.Step(a.T)); isFinite(x) {
			total.Add(total, term.SetFloat64(x))
		} else {
			special += x
		}
	}
	rounded, _ := total.Float64()
	return starlark.Float(rounded + special)
}

func length(sides []float64) starlark.Float {
	total := new(big.Float).SetPrec(128)
	for _, side := range sides {
		if !isFinite(side) {
			return starlark.Float(math.Abs(side))
		}
		square := big.NewFloat(side).SetPrec(128)
		total.Add(total, square.Mul(square, square))
	}
	root, _ := total.Sqrt(total).Float64()
	return starlark.Float(root)
}
