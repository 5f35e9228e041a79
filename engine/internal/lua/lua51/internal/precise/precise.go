// Package precise gives powers and logarithms to the nearest float, as C's
// library nearly always does. Go's are often a few digits off, which shows when
// numbers print in full: its 8^(1/3) is 1.9999999999999998.
package precise

import "math"

// A wide is the sum of two floats, with about twice their precision.
type wide struct{ high, low float64 }

func sum(a, b float64) wide {
	high := a + b
	fromB := high - a
	return wide{high, (a - (high - fromB)) + (b - fromB)}
}

func (a wide) plus(b wide) wide {
	s := sum(a.high, b.high)
	return sum(s.high, s.low+a.low+b.low)
}

func (a wide) minus(b wide) wide { return a.plus(wide{-b.high, -b.low}) }

func (a wide) times(b wide) wide {
	high := float64(a.high * b.high) // the conversion forbids fusing it with a sum
	return sum(high, math.FMA(a.high, b.high, -high)+a.high*b.low+a.low*b.high)
}

func (a wide) over(b wide) wide {
	first := a.high / b.high
	return sum(first, a.minus(b.times(wide{high: first})).high/b.high)
}

// ln is for a positive, finite x. It sums the series of 2 atanh((m-1)/(m+1)).
func ln(x float64) wide {
	const terms, wideTerms = 16, 5
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = m*2, exponent-1
	}
	ratio := wide{high: m - 1}.over(sum(m, 1))
	square := ratio.times(ratio)
	var series wide
	for i := terms; i >= 0; i-- {
		if odd := float64(2*i + 1); i >= wideTerms {
			series.high = series.high*square.high + 2/odd
		} else {
			series = series.times(square).plus(wide{2 / odd, math.FMA(-2/odd, odd, 2) / odd})
		}
	}
	return series.times(ratio).plus(ln2().times(wide{high: float64(exponent)}))
}

func ln2() wide  { return wide{math.Ln2, 2.3190468138462996e-17} }
func ln10() wide { return wide{math.Ln10, -2.1707562233822494e-16} }

func ordinary(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// refine corrects an estimate of a number whose logarithm is known.
func refine(estimate float64, exact wide) float64 {
	miss := exact.minus(ln(math.Abs(estimate))).high
	return math.FMA(estimate, miss+miss*miss/2, estimate)
}

// Pow is math.Pow.
func Pow(x, y float64) float64 {
	estimate := math.Pow(x, y)
	size := math.Abs(estimate)
	whole := x == math.Trunc(x) && y == math.Trunc(y) && y >= 0
	if whole && size <= 1<<53 || y == 2 || y == 0.5 || !ordinary(size) || !ordinary(math.Abs(x)) || !ordinary(math.Abs(y)) {
		return estimate
	}
	return refine(estimate, ln(math.Abs(x)).times(wide{high: y}))
}

// Exp is math.Exp.
func Exp(x float64) float64 {
	estimate := math.Exp(x)
	if !ordinary(estimate) {
		return estimate
	}
	return refine(estimate, wide{high: x})
}

// Log is math.Log.
func Log(x float64) float64 { return logarithm(x, wide{high: 1}) }

// Log2 is math.Log2.
func Log2(x float64) float64 { return logarithm(x, ln2()) }

// Log10 is math.Log10.
func Log10(x float64) float64 { return logarithm(x, ln10()) }

func logarithm(x float64, lnBase wide) float64 {
	if !ordinary(x) {
		return math.Log(x)
	}
	return ln(x).over(lnBase).high
}
