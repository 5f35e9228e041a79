package lua51

import (
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/precise"
)

func unary(name string, apply func(float64) float64) function {
	return function{name, func(l *lua.LState) int { return pushNumber(l, apply(checkNumber(l, 1))) }}
}

func binary(name string, apply func(a, b float64) float64) function {
	return function{name, func(l *lua.LState) int { return pushNumber(l, apply(checkNumber(l, 1), checkNumber(l, 2))) }}
}

func (s *State) openMath() {
	source := rand.NewPCG(rand.Uint64(), rand.Uint64())
	random := rand.New(source)
	library := s.library("math", []function{
		unary("abs", math.Abs), unary("ceil", math.Ceil), unary("floor", math.Floor),
		unary("sqrt", math.Sqrt), unary("exp", precise.Exp), unary("log10", precise.Log10),
		unary("sin", math.Sin), unary("cos", math.Cos), unary("tan", math.Tan),
		unary("sinh", math.Sinh), unary("cosh", math.Cosh), unary("tanh", math.Tanh),
		unary("asin", math.Asin), unary("acos", math.Acos),
		unary("deg", func(x float64) float64 { return x / (math.Pi / 180) }),
		unary("rad", func(x float64) float64 { return x * (math.Pi / 180) }),
		binary("atan2", math.Atan2), binary("fmod", math.Mod), binary("pow", precise.Pow),
		{"atan", mathAtan},
		{"frexp", mathFrexp},
		{"ldexp", func(l *lua.LState) int { return pushNumber(l, math.Ldexp(checkNumber(l, 1), checkInt(l, 2))) }},
		{"log", mathLog},
		{"max", func(l *lua.LState) int { return extreme(l, func(a, b float64) bool { return a > b }) }},
		{"min", func(l *lua.LState) int { return extreme(l, func(a, b float64) bool { return a < b }) }},
		{"modf", mathModf},
		{"random", func(l *lua.LState) int { return mathRandom(l, random) }},
		{"randomseed", func(l *lua.LState) int { return mathRandomSeed(l, source) }},
		{"tointeger", mathToInteger},
		{"type", mathType},
	})
	library.RawSetString("pi", lua.LNumber(math.Pi))
	library.RawSetString("huge", lua.LNumber(math.Inf(1)))
	library.RawSetString("maxinteger", lua.LNumber(maxExact-1))
	library.RawSetString("mininteger", lua.LNumber(1-maxExact))
}

func mathLog(l *lua.LState) int {
	x := checkNumber(l, 1)
	if l.Get(2) == lua.LNil {
		return pushNumber(l, precise.Log(x))
	}
	switch base := checkNumber(l, 2); base {
	case 2:
		return pushNumber(l, precise.Log2(x))
	case 10:
		return pushNumber(l, precise.Log10(x))
	default:
		return pushNumber(l, precise.Log(x)/precise.Log(base))
	}
}

func mathAtan(l *lua.LState) int {
	if l.Get(2) == lua.LNil {
		return pushNumber(l, math.Atan(checkNumber(l, 1)))
	}
	return pushNumber(l, math.Atan2(checkNumber(l, 1), checkNumber(l, 2)))
}

func mathFrexp(l *lua.LState) int {
	fraction, exponent := math.Frexp(checkNumber(l, 1))
	return pushNumber(l, fraction) + pushInt(l, exponent)
}

func mathModf(l *lua.LState) int {
	whole, fraction := math.Modf(checkNumber(l, 1))
	if math.IsInf(whole, 0) {
		fraction = 0
	}
	return pushNumber(l, whole) + pushNumber(l, fraction)
}

func extreme(l *lua.LState, beats func(a, b float64) bool) int {
	best := checkNumber(l, 1)
	for i := 2; i <= l.GetTop(); i++ {
		if n := checkNumber(l, i); beats(n, best) {
			best = n
		}
	}
	return pushNumber(l, best)
}

func mathRandom(l *lua.LState, random *rand.Rand) int {
	count, low := l.GetTop(), 1
	switch {
	case count == 0:
		return pushNumber(l, random.Float64())
	case count == 2:
		low = checkInt(l, 1)
	case count > 2:
		fail(l, "wrong number of arguments")
	}
	high := checkInt(l, count)
	if low > high {
		badArgument(l, count, "interval is empty")
	}
	return pushInt(l, low+random.IntN(high-low+1))
}

func mathRandomSeed(l *lua.LState, source *rand.PCG) int {
	seed := rand.Uint64()
	if l.Get(1) != lua.LNil {
		seed = math.Float64bits(checkNumber(l, 1))
	}
	source.Seed(seed, seed)
	return 0
}

func mathToInteger(l *lua.LState) int {
	if n, ok := asNumber(checkAny(l, 1)); ok {
		if _, whole := asInteger(n); whole {
			return pushNumber(l, n)
		}
	}
	return push(l, lua.LNil)
}

func mathType(l *lua.LState) int {
	n, ok := checkAny(l, 1).(lua.LNumber)
	if !ok {
		return push(l, lua.LNil)
	}
	if _, whole := asInteger(float64(n)); whole {
		return pushString(l, "integer")
	}
	return pushString(l, "float")
}
