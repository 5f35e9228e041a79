package pycore

import (
	"math"
)

// Go's Sin, Cos and Tan are often off by one in the last bit too: tan(pi / 4).

// largestAngle is as far as two floats of pi reduce an angle well.
const largestAngle = 1e6

// Sin is the sine of x radians.
func Sin(x float64) float64 {
	if !isAngle(x) {
		return math.Sin(x)
	}
	return wideSin(x, 0).hi
}

// Cos is the cosine.
func Cos(x float64) float64 {
	if !isAngle(x) {
		return math.Cos(x)
	}
	return wideSin(x, 1).hi
}

// Tan is the tangent.
func Tan(x float64) float64 {
	if !isAngle(x) {
		return math.Tan(x)
	}
	return wideSin(x, 0).over(wideSin(x, 1)).hi
}

func isAngle(x float64) bool { return isNormal(x) && math.Abs(x) < largestAngle }

// wideSin is the sine of x plus so many right angles, by its series.
func wideSin(x float64, rightAngles int) wide {
	const halfPiRest, halfPiLast = 6.123233995736766e-17, -1.4973849048591698e-33
	turns := wide{math.Round(x / (math.Pi / 2)), 0}
	r := wide{x, 0}.minus(turns.times(wide{math.Pi / 2, 0})).minus(turns.times(wide{halfPiRest, halfPiLast}))
	quadrant, square := (int(turns.hi)+rightAngles)&3, r.times(r)
	odd, tail := float64(1-quadrant&1), 1.0
	for k := 20 + odd; k > 7; k -= 2 { // the small terms need no more than a float
		tail = 1 - tail*square.hi/(k*(k-1))
	}
	series := wide{tail, 0}
	for k := 6 + odd; k > 1; k -= 2 {
		series = wide{1, 0}.minus(series.times(square).over(wide{k * (k - 1), 0}))
	}
	if odd == 1 {
		series = series.times(r)
	}
	if quadrant >= 2 {
		return wide{}.minus(series)
	}
	return series
}
