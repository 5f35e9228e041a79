// Package math holds the module math.
package math

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module math.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "math",
		Doc: "The usual mathematics, under Python's names. A result that is undefined or too large is an error. " +
			"Lua keeps its own `math`, and gains the members that it lacks.",
		Funcs: []*builtin.Func{
			rounding("floor", "Rounds down.", math.Floor),
			rounding("ceil", "Rounds up.", math.Ceil),
			rounding("trunc", "Rounds towards zero.", math.Trunc),
			unary("fabs", "Returns the absolute value.", math.Abs),
			binary("fmod", "Returns the remainder of x / y, with the sign of x.", math.Mod),
			binary("pow", "Returns x to the power y.", math.Pow),
			unary("sqrt", "Returns the square root.", math.Sqrt),
			unary("exp", "Returns e to the power x.", math.Exp),
			builtin.Define("log", "float", "Returns the logarithm.", logarithm),
			unary("log2", "Returns the logarithm to base 2.", math.Log2),
			unary("log10", "Returns the logarithm to base 10.", log10),
			unary("sin", "Returns the sine of x radians.", math.Sin),
			unary("cos", "Returns the cosine of x radians.", math.Cos),
			unary("tan", "Returns the tangent of x radians.", math.Tan),
			unary("asin", "Returns the arc sine, in radians.", math.Asin),
			unary("acos", "Returns the arc cosine, in radians.", math.Acos),
			unary("atan", "Returns the arc tangent, in radians.", math.Atan),
			binary("atan2", "Returns the arc tangent of the first over the second, in radians, in the right quadrant.", math.Atan2),
			binary("hypot", "Returns the distance from the origin to (x, y).", math.Hypot),
			unary("degrees", "Turns radians into degrees.", func(x float64) float64 { return x * (180 / math.Pi) }),
			unary("radians", "Turns degrees into radians.", func(x float64) float64 { return x * (math.Pi / 180) }),
			test("isnan", "Reports whether x is NaN.", math.IsNaN),
			test("isinf", "Reports whether x is infinite.", func(x float64) bool { return math.IsInf(x, 0) }),
			test("isfinite", "Reports whether x is neither infinite nor NaN.", finite),
			builtin.Define("gcd", "int", "Returns the greatest common divisor.", gcd),
			builtin.Define("random", "int | float",
				"As in Lua: `random()` is a number from 0 up to 1, `random(n)` an integer from 1 to n, and `random(m, n)` one from m to n. Not for secrets.", random),
		},
		Constants: []builtin.Constant{
			constant("pi", "A circle's circumference over its diameter.", math.Pi),
			constant("e", "The base of natural logarithms.", math.E),
			constant("inf", "Infinity.", math.Inf(1)),
			constant("nan", "Not a number.", math.NaN()),
		},
	}
}

func constant(name, doc string, x float64) builtin.Constant {
	return builtin.Constant{Name: name, Type: "float", Doc: doc, Get: func(*builtin.Script) value.Value { return value.Float(x) }}
}

type unaryArgs struct {
	X float64 `arg:"x" doc:"a number"`
}

type binaryArgs struct {
	unaryArgs
	Y float64 `arg:"y" doc:"a number"`
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// checked refuses a NaN or an infinity that did not come in as an argument.
func checked(result float64, args ...float64) (value.Value, error) {
	if finite(result) || slices.ContainsFunc(args, func(x float64) bool { return !finite(x) }) {
		return value.Float(result), nil
	}
	return nil, fmt.Errorf("the result for %s is undefined or too large", strings.Trim(fmt.Sprint(args), "[]"))
}

func unary(name, doc string, f func(float64) float64) *builtin.Func {
	return builtin.Define(name, "float", doc, func(_ *builtin.Call, args unaryArgs) (value.Value, error) {
		return checked(f(args.X), args.X)
	})
}

func binary(name, doc string, f func(x, y float64) float64) *builtin.Func {
	return builtin.Define(name, "float", doc, func(_ *builtin.Call, args binaryArgs) (value.Value, error) {
		return checked(f(args.X, args.Y), args.X, args.Y)
	})
}

func test(name, doc string, f func(float64) bool) *builtin.Func {
	return builtin.Define(name, "bool", doc, func(_ *builtin.Call, args unaryArgs) (value.Value, error) {
		return value.Bool(f(args.X)), nil
	})
}

type roundingArgs struct {
	X value.Value `arg:"x" type:"float" doc:"a number"`
}

func rounding(name, doc string, round func(float64) float64) *builtin.Func {
	return builtin.Define(name, "int", doc, func(_ *builtin.Call, args roundingArgs) (value.Value, error) {
		if args.X.Kind() == value.KindInt { // a float might not hold it
			return args.X, nil
		}
		x, err := builtin.AsFloat(args.X)
		switch {
		case err != nil:
			return nil, value.AtKey(err, "x")
		case !finite(x):
			return nil, fmt.Errorf("%v cannot be an integer", x)
		}
		n, _ := big.NewFloat(round(x)).Int(nil)
		if n.IsInt64() {
			return value.Int(n.Int64()), nil
		}
		return value.BigInt(n.String()), nil
	})
}

// log10 is exact for a power of ten, where Go's can fall just short.
func log10(x float64) float64 {
	result := math.Log10(x)
	if whole := math.Round(result); finite(whole) && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}

type logarithmArgs struct {
	unaryArgs
	Base *float64 `arg:"base,optional" doc:"the base; by default e"`
}

func logarithm(_ *builtin.Call, args logarithmArgs) (value.Value, error) {
	if args.Base == nil {
		return checked(math.Log(args.X), args.X)
	}
	if *args.Base <= 0 {
		return checked(math.NaN(), args.X, *args.Base)
	}
	return checked(math.Log(args.X)/math.Log(*args.Base), args.X, *args.Base)
}

type gcdArgs struct {
	A int `arg:"a" doc:"an integer"`
	B int `arg:"b" doc:"an integer"`
}

func gcd(_ *builtin.Call, args gcdArgs) (value.Value, error) {
	return value.JSON(new(big.Int).GCD(nil, nil, big.NewInt(int64(args.A)), big.NewInt(int64(args.B))).String()), nil
}

type randomArgs struct {
	M *int `arg:"m,optional" doc:"the smallest integer, or if alone the largest"`
	N *int `arg:"n,optional" doc:"the largest integer"`
}

func random(_ *builtin.Call, args randomArgs) (value.Value, error) {
	low, high := 1, cmp.Or(args.N, args.M)
	if high == nil {
		return value.Float(rand.Float64()), nil
	}
	if args.M != nil && args.N != nil {
		low = *args.M
	}
	count := *high - low + 1
	if *high < low || count <= 0 {
		return nil, fmt.Errorf("the range from %d to %d is empty or too wide", low, *high)
	}
	return value.Int(low + rand.IntN(count)), nil
}
