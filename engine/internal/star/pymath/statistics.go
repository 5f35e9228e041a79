package pymath

import (
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Statistics returns the module statistics. Like Python's, it works in exact fractions.
func Statistics() *pyval.Module {
	return pyval.NewModule("statistics", starlark.StringDict{"StatisticsError": pyerr.StatisticsError}, pyval.Defs{
		"mean(data)": func(a pyval.Args) starlark.Value {
			s := sampleOf(a, 1)
			return s.number(s.sum.Quo(&s.sum, &s.count))
		},
		"fmean(data)": func(a pyval.Args) starlark.Value {
			data := floats(a, 0)
			needPoints(a, len(data), 1)
			return exactSum(a, data) / starlark.Float(len(data))
		},
		"variance(data)": spread(1, false), "pvariance(data)": spread(0, false),
		"stdev(data)": spread(1, true), "pstdev(data)": spread(0, true),
		"median(data)": median, "median_low(data)": median, "median_high(data)": median,
		"multimode(data)": func(a pyval.Args) starlark.Value { return starlark.NewList(modes(a)) },
		"mode(data)": func(a pyval.Args) starlark.Value {
			found := modes(a)
			needPoints(a, len(found), 1)
			return found[0]
		},
		"quantiles(data, *, n=, method=)": quantiles,
	})
}

func needPoints(a pyval.Args, count, least int) {
	if count < least {
		a.Raise(pyerr.StatisticsError, "got %d data points, want at least %d", count, least)
	}
}

type sample struct {
	count, sum, squares big.Rat
	hasFloats           bool
	special             float64 // the sum of any infinities and NaNs
}

func sampleOf(a pyval.Args, least int) *sample {
	s, count := new(sample), 0
	sum, squares, x := new(big.Float).SetPrec(2*everyBit), new(big.Float).SetPrec(2*everyBit), new(big.Float)
	for item := range a.All(a.Iterable(0)) {
		count++
		f := a.FloatOf(item)
		if n, isInt := pyval.Number(item).(starlark.Int); isInt {
			x.SetPrec(everyBit).SetInt(n.BigInt())
		} else if s.hasFloats = true; isFinite(f) {
			x.SetPrec(128).SetFloat64(f)
		} else {
			s.special += f
			continue
		}
		sum.Add(sum, x)
		squares.Add(squares, x.Mul(x, x))
	}
	needPoints(a, count, least)
	s.count.SetInt64(int64(count))
	sum.Rat(&s.sum)
	squares.Rat(&s.squares)
	return s
}

// number is an int only if the data were, and it is whole.
func (s *sample) number(r *big.Rat) starlark.Value {
	if r.IsInt() && !s.hasFloats {
		return starlark.MakeBigInt(r.Num())
	}
	f, _ := r.Float64()
	return starlark.Float(f + s.special)
}

func spread(lostDegrees int, root bool) pyval.Native {
	return func(a pyval.Args) starlark.Value {
		s := sampleOf(a, 1+lostDegrees)
		r := new(big.Rat).Mul(&s.sum, &s.sum)
		r.Sub(&s.squares, r.Quo(r, &s.count))
		r.Quo(r, s.count.Sub(&s.count, big.NewRat(int64(lostDegrees), 1)))
		if !root {
			return s.number(r)
		}
		f := new(big.Float).SetPrec(128).SetRat(r)
		deviation, _ := f.Sqrt(f).Float64()
		return starlark.Float(deviation + s.special)
	}
}

func median(a pyval.Args) starlark.Value {
	data := pyval.Sort(a.T, a.Items(0), nil, false)
	needPoints(a, len(data), 1)
	low, high := data[(len(data)-1)/2], data[len(data)/2]
	switch {
	case len(data)%2 == 1 || a.Name() == "median_low":
		return low
	case a.Name() == "median_high":
		return high
	}
	return pycore.Binary(a.T, syntax.SLASH, pycore.Binary(a.T, syntax.PLUS, low, high), starlark.MakeInt(2))
}

func modes(a pyval.Args) (found []starlark.Value) {
	counts, most := new(starlark.Dict), 0
	for item := range a.All(a.Iterable(0)) {
		n := 1
		if before, seen, _ := counts.Get(item); seen {
			n += pyval.Must(starlark.AsInt32(before))
		}
		most = max(most, n)
		pyval.Check(counts.SetKey(item, starlark.MakeInt(n)))
	}
	for item, n := range counts.Entries() {
		if pyval.Equal(n, starlark.MakeInt(most)) {
			found = append(found, item)
		}
	}
	return found
}

func quantiles(a pyval.Args) starlark.Value {
	data, n, method := pyval.Sort(a.T, a.Items(0), nil, false), a.IntOr(1, 4), a.StrOr(2, "exclusive")
	needPoints(a, len(data), 2)
	if pyval.CheckItems(n); n < 1 {
		a.Raise(pyerr.StatisticsError, "n must be at least 1")
	} else if method != "exclusive" && method != "inclusive" {
		a.Raise(pyerr.ValueError, `method must be "exclusive" or "inclusive"`)
	}
	cuts := make([]starlark.Value, n-1)
	for i := range cuts {
		place := (i+1)*(len(data)+1) - n // in nths of an item
		if method == "inclusive" {
			place = (i + 1) * (len(data) - 1)
		}
		below := max(0, min(place/n, len(data)-2))
		weight := float64(place - below*n)
		cuts[i] = starlark.Float((float64(a.FloatOf(data[below])*(float64(n)-weight)) + float64(a.FloatOf(data[below+1])*weight)) / float64(n))
	}
	return starlark.NewList(cuts)
}
