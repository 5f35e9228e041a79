package value

import (
	"cmp"
	"math"
	"math/big"
	"slices"
)

// Equal compares plain values as JSON Schema does, where 1 and 1.0 are the same.
func Equal(a, b Value) bool {
	if IsNumber(a) && IsNumber(b) {
		return CompareNumbers(a, b) == 0
	}
	if b.Kind() == KindEmpty {
		a, b = b, a
	}
	switch a := a.(type) {
	case Empty:
		return b.Kind() == KindEmpty || Equal(List{}, b) || Equal(Dict{}, b)
	case List:
		b, ok := b.(List)
		return ok && slices.EqualFunc(a, b, Equal)
	case Dict:
		b, ok := b.(Dict)
		return ok && len(a) == len(b) && !slices.ContainsFunc(a, func(f Field) bool {
			other := b.Get(f.Key)
			return other == nil || !Equal(f.Value, other)
		})
	}
	return a.Kind() == b.Kind() && a == b
}

// IsNumber is false for NaN, which has no order; encoding refuses it later.
func IsNumber(v Value) bool {
	f, isFloat := v.(Float)
	return v.Kind() == KindInt || isFloat && !math.IsNaN(float64(f))
}

// CompareNumbers is exact, also for integers that a float cannot hold.
func CompareNumbers(a, b Value) int {
	if x, ok := a.(Int); ok {
		if y, ok := b.(Int); ok {
			return cmp.Compare(x, y)
		}
	}
	return exact(a).Cmp(exact(b))
}

func exact(v Value) *big.Float {
	switch n := v.(type) {
	case Int:
		return new(big.Float).SetInt64(int64(n))
	case BigInt:
		whole, _ := new(big.Int).SetString(string(n), 10)
		return new(big.Float).SetInt(whole)
	}
	return big.NewFloat(float64(v.(Float)))
}
