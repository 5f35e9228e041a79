package pyfmt

import (
	"math"
	"math/big"
	"strconv"
)

// RoundFloat rounds f to so many decimals, or to tens, hundreds and so on when
// they are negative. It works on f's exact value, and a tie goes to the even digit.
func RoundFloat(f float64, decimals int) float64 {
	const finest, coarsest = 323, -309 // past these, no float has a digit
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0) || decimals > finest:
		return f
	case decimals >= 0:
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', decimals, 64), 64)
		return rounded
	}
	exact := new(big.Rat).SetFloat64(f)
	rounded, _ := roundRatio(exact.Num(), exact.Denom(), -max(decimals, coarsest)).Float64()
	return math.Copysign(rounded, f)
}

// RoundInt is RoundFloat for an integer.
func RoundInt(n *big.Int, decimals int) *big.Int {
	switch {
	case decimals >= 0:
		return n
	case decimals < -n.BitLen():
		return new(big.Int)
	}
	return roundRatio(n, big.NewInt(1), -decimals)
}

// roundRatio rounds num/denom to a multiple of ten to the power.
func roundRatio(num, denom *big.Int, power int) *big.Int {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(power)), nil)
	divisor := new(big.Int).Mul(unit, denom)
	units, rest := new(big.Int).DivMod(num, divisor, new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(divisor); half > 0 || half == 0 && units.Bit(0) == 1 {
		units.Add(units, big.NewInt(1))
	}
	return units.Mul(units, unit)
}
