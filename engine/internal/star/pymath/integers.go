package pymath

import (
	"math"
	"math/big"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func integerFunctions() pyval.Defs {
	return pyval.Defs{
		"gcd(*integers)": fold(0, func(x, y *big.Int) { x.GCD(nil, nil, x, y) }),
		"lcm(*integers)": fold(1, func(x, y *big.Int) {
			if divisor := new(big.Int).GCD(nil, nil, x, y); divisor.Sign() != 0 {
				x.Abs(x.Mul(x.Quo(x, divisor), y))
			}
		}),
		"isqrt(n)": func(a pyval.Args) starlark.Value {
			n := a.Integer(0).BigInt()
			if n.Sign() < 0 {
				a.Raise(pyerr.ValueError, "n cannot be negative")
			}
			pycore.CheckBits(float64(n.BitLen()))
			return starlark.MakeBigInt(n.Sqrt(n))
		},
		"factorial(n)": func(a pyval.Args) starlark.Value { return starlark.MakeBigInt(falling(natural(a, 0), natural(a, 0))) },
		"perm(n, k=)": func(a pyval.Args) starlark.Value {
			if a.Given(1) == nil {
				return starlark.MakeBigInt(falling(natural(a, 0), natural(a, 0)))
			}
			return starlark.MakeBigInt(falling(natural(a, 0), natural(a, 1)))
		},
		"comb(n, k)": func(a pyval.Args) starlark.Value {
			n, k := natural(a, 0), natural(a, 1)
			if k > n {
				return starlark.MakeInt(0)
			}
			k = min(k, n-k)
			return starlark.MakeBigInt(new(big.Int).Quo(falling(n, k), falling(k, k)))
		},
	}
}

func fold(start int64, combine func(total, next *big.Int)) pyval.Native {
	return func(a pyval.Args) starlark.Value {
		total := big.NewInt(start)
		for _, v := range a.Positional {
			n, ok := pyval.Number(v).(starlark.Int)
			if !ok {
				a.Raise(pyerr.TypeError, "got %s, want int", v.Type())
			}
			combine(total, n.BigInt())
		}
		return starlark.MakeBigInt(total)
	}
}

func natural(a pyval.Args, i int) int64 {
	if a.Int(i) < 0 {
		a.Raise(pyerr.ValueError, "%d is negative", a.Int(i))
	}
	return int64(a.Int(i))
}

// falling multiplies k numbers, from n down.
func falling(n, k int64) *big.Int {
	if k > n {
		return new(big.Int)
	}
	pycore.CheckBits(float64(k) * math.Log2(float64(n)+1))
	return new(big.Int).MulRange(n-k+1, n)
}
