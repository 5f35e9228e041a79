package pycore

import (
	"math"
	"math/big"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
)

func power(x, y starlark.Value) starlark.Value {
	base, baseIsInt := x.(starlark.Int)
	if exponent, ok := y.(starlark.Int); ok && baseIsInt && exponent.Sign() >= 0 {
		return intPower(base, exponent)
	}
	fx, xIsNumber := starlark.AsFloat(x)
	fy, yIsNumber := starlark.AsFloat(y)
	switch {
	case !xIsNumber || !yIsNumber:
		pyval.Raise(pyerr.TypeError, "unknown binary op: %s ** %s", x.Type(), y.Type())
	case baseIsInt && math.IsInf(fx, 0):
		pyval.Raise(pyerr.OverflowError, "int too large to convert to float")
	case fx == 0 && fy < 0:
		pyval.Raise(pyerr.ZeroDivisionError, "0 cannot be raised to a negative power")
	}
	result := Pow(fx, fy)
	if math.IsNaN(result) && !math.IsNaN(fx) && !math.IsNaN(fy) {
		pyval.Raise(pyerr.ValueError, "a negative number to a fractional power is complex, and there are no complex numbers")
	} else if math.IsInf(result, 0) && !math.IsInf(fx, 0) && !math.IsInf(fy, 0) {
		pyval.Raise(pyerr.OverflowError, "the result of ** is too large for a float")
	}
	return starlark.Float(result)
}

func intPower(base, exponent starlark.Int) starlark.Int {
	if n, fits := exponent.Int64(); fits && n <= 4 && base.Float() < 1<<62 && base.Float() > -(1<<62) {
		result := starlark.MakeInt(1)
		for range n {
			result = result.Mul(base)
		}
		return result
	}
	b := base.BigInt()
	if b.BitLen() > 1 {
		CheckBits(min(float64(b.BitLen()), math.Log2(math.Abs(float64(base.Float())))) * float64(exponent.Float()))
	}
	return starlark.MakeBigInt(b.Exp(b, exponent.BigInt(), nil))
}

// CheckBits fails a Native that is about to make an integer of so many bits, if that is too many.
func CheckBits(bits float64) {
	if bits > limits.PythonIntegerBits {
		pyval.Raise(pyerr.OverflowError, "the result is too large: the limit is %d bits", limits.PythonIntegerBits)
	}
}

func pow(a pyval.Args) starlark.Value {
	if a.Given(2) == nil {
		return power(pyval.Number(a.Get(0)), pyval.Number(a.Get(1)))
	}
	base, exponent, modulus := a.Integer(0).BigInt(), a.Integer(1).BigInt(), a.Integer(2)
	if modulus.Sign() == 0 {
		a.Raise(pyerr.ValueError, "the modulus cannot be 0")
	}
	m := modulus.BigInt()
	CheckBits(float64(m.BitLen()) * float64(exponent.BitLen()) / 32) // the work, which 8192 bits of each reach
	result := new(big.Int).Exp(base.Mod(base, m.Abs(m)), exponent, m)
	if result == nil {
		a.Raise(pyerr.ValueError, "the base has no inverse for this modulus")
	}
	return starlark.MakeBigInt(result).Mod(modulus)
}

// Go's Pow, Exp and Log are often off by one in the last bit, where C's are
// not, and programs notice: 1000 ** (1/3), log10(1000). These correct them.

// Pow is x to the power y.
func Pow(x, y float64) float64 {
	r := math.Pow(x, y)
	if y == 2 || y == 0.5 || !isNormal(r) || !isNormal(x) || !isNormal(y) {
		return r
	}
	return corrected(r, wideLog(math.Abs(x)).times(wide{y, 0}))
}

// Exp is e to the power x.
func Exp(x float64) float64 {
	if r := math.Exp(x); !isNormal(r) {
		return r
	}
	return corrected(math.Exp(x), wide{x, 0})
}

// Log is the logarithm of a positive x, to the base 2, 10, or e for any other.
func Log(x float64, base int) float64 {
	switch {
	case math.IsInf(x, 0) || math.IsNaN(x):
		return x
	case base == 2 || base == 10:
		return wideLog(x).over(wideLog(float64(base))).hi
	}
	return wideLog(x).hi
}

func isNormal(x float64) bool { return math.Abs(x) > 1e-290 && math.Abs(x) < 1e290 }

// corrected moves r to the number whose magnitude has the logarithm given.
func corrected(r float64, logarithm wide) float64 {
	return math.FMA(r, logarithm.minus(wideLog(math.Abs(r))).hi, r)
}

// A wide is a number with twice a float's digits: hi + lo.
type wide struct{ hi, lo float64 }

func exactSum(x, y float64) wide {
	sum := x + y
	part := sum - x
	return wide{sum, (x - (sum - part)) + (y - part)}
}

func (x wide) plus(y wide) wide {
	sum := exactSum(x.hi, y.hi)
	return exactSum(sum.hi, sum.lo+x.lo+y.lo)
}

func (x wide) minus(y wide) wide { return x.plus(wide{-y.hi, -y.lo}) }

func (x wide) times(y wide) wide {
	product := float64(x.hi * y.hi) // the conversion keeps the compiler from fusing it
	return exactSum(product, math.FMA(x.hi, y.hi, -product)+x.hi*y.lo+x.lo*y.hi)
}

func (x wide) over(y wide) wide {
	first := x.hi / y.hi
	return exactSum(first, x.minus(y.times(wide{first, 0})).hi/y.hi)
}

// wideLog sums 2 (s + s³/3 + s⁵/5 + …), where s = (m-1) / (m+1) for x's mantissa m.
func wideLog(x float64) wide {
	m, twos := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, twos = 2*m, twos-1
	}
	s := wide{m - 1, 0}.over(exactSum(m, 1))
	square := s.times(s)
	tail := 0.0
	for k := 31.0; k > 5; k -= 2 {
		tail = (tail + 1/k) * square.hi
	}
	const thirdRest, fifthRest, ln2Rest = 1.850371707708594e-17, -1.1102230246251566e-17, 2.3190468138462996e-17
	series := wide{0.2, fifthRest}.plus(wide{tail, 0}).times(square).plus(wide{1.0 / 3, thirdRest}).times(square).plus(wide{1, 0})
	return series.times(wide{2 * s.hi, 2 * s.lo}).plus(wide{math.Ln2, ln2Rest}.times(wide{float64(twos), 0}))
}
