package lua51

import (
	"fmt"
	"math"
	"math/bits"

	lua "github.com/yuin/gopher-lua"
)

// openBit adds LuaJIT's bit, which works on 32 bits and gives signed results.
func (s *State) openBit() {
	s.library("bit", []function{
		{"arshift", bitShift(func(x uint32, by int) uint32 { return uint32(int32(x) >> by) })},
		{"band", bitFold(func(a, b uint32) uint32 { return a & b })},
		{"bnot", func(l *lua.LState) int { return pushBits(l, ^checkBits(l, 1)) }},
		{"bor", bitFold(func(a, b uint32) uint32 { return a | b })},
		{"bswap", func(l *lua.LState) int { return pushBits(l, bits.ReverseBytes32(checkBits(l, 1))) }},
		{"bxor", bitFold(func(a, b uint32) uint32 { return a ^ b })},
		{"lshift", bitShift(func(x uint32, by int) uint32 { return x << by })},
		{"rol", bitShift(bits.RotateLeft32)},
		{"ror", bitShift(func(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) })},
		{"rshift", bitShift(func(x uint32, by int) uint32 { return x >> by })},
		{"tobit", func(l *lua.LState) int { return pushBits(l, checkBits(l, 1)) }},
		{"tohex", bitToHex},
	})
}

// checkBits rounds to the nearest integer, and keeps its low 32 bits.
func checkBits(l *lua.LState, n int) uint32 {
	low := math.Mod(math.RoundToEven(checkNumber(l, n)), 1<<32)
	if math.IsNaN(low) {
		return 0
	}
	return uint32(int64(low))
}

func pushBits(l *lua.LState, x uint32) int { return pushInt(l, int(int32(x))) }

func bitFold(apply func(a, b uint32) uint32) lua.LGFunction {
	return func(l *lua.LState) int {
		result := checkBits(l, 1)
		for n := 2; n <= l.GetTop(); n++ {
			result = apply(result, checkBits(l, n))
		}
		return pushBits(l, result)
	}
}

func bitShift(apply func(x uint32, by int) uint32) lua.LGFunction {
	return func(l *lua.LState) int { return pushBits(l, apply(checkBits(l, 1), int(checkBits(l, 2)%32))) }
}

// bitToHex writes the low digits, in upper case for a negative count.
func bitToHex(l *lua.LState) int {
	x, count, format := checkBits(l, 1), optInt(l, 2, 8), "%08x"
	if count < 0 {
		count, format = -count, "%08X"
	}
	return pushString(l, fmt.Sprintf(format, x)[8-min(count, 8):])
}
