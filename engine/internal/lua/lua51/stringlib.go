package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// boundedText builds a string that stays within the limit on strings.
type boundedText struct{ strings.Builder }

func (b *boundedText) add(text string) {
	checkStringSize(b.Len() + len(text))
	b.WriteString(text)
}

func (s *State) openString() {
	library := s.library("string", []function{
		{"byte", stringByte},
		{"char", stringChar},
		{"find", stringFind},
		{"format", stringFormat},
		{"gmatch", stringGmatch},
		{"gsub", stringGsub},
		{"len", func(l *lua.LState) int { return pushInt(l, len(checkString(l, 1))) }},
		{"lower", func(l *lua.LState) int { return pushString(l, swapCase(l, lexical.IsUpper)) }},
		{"match", stringMatch},
		{"rep", stringRep},
		{"reverse", stringReverse},
		{"sub", func(l *lua.LState) int {
			return pushString(l, slice(checkString(l, 1), checkInt(l, 2), optInt(l, 3, -1)))
		}},
		{"upper", func(l *lua.LState) int { return pushString(l, swapCase(l, lexical.IsLower)) }},
	})
	metatable := s.L.CreateTable(0, 8)
	metatable.RawSetString("__index", library)
	s.register(metatable, stringArithmetic())
	s.L.SetMetatable(lua.LString(""), metatable)
}

// absolute turns a position that counts from the end into one that counts from 1.
func absolute(position, size int) int {
	if position < 0 {
		return max(0, size+position+1)
	}
	return position
}

func slice(text string, first, last int) string {
	first, last = max(absolute(first, len(text)), 1), min(absolute(last, len(text)), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func stringByte(l *lua.LState) int {
	text, first := checkString(l, 1), optInt(l, 2, 1)
	text = slice(text, first, optInt(l, 3, first))
	reserve(l, len(text))
	for i := range len(text) {
		pushInt(l, int(text[i]))
	}
	return len(text)
}

func stringChar(l *lua.LState) int {
	text := make([]byte, l.GetTop())
	for i := range text {
		code := checkInt(l, i+1)
		if code < 0 || code > 255 {
			badArgument(l, i+1, "invalid value")
		}
		text[i] = byte(code)
	}
	return pushString(l, string(text))
}

// swapCase changes ASCII letters only, so that other bytes stay as they are.
func swapCase(l *lua.LState, changes func(byte) bool) string {
	swapped := []byte(checkString(l, 1))
	for i, c := range swapped {
		pace(l, i+1)
		if changes(c) {
			swapped[i] ^= 'a' - 'A'
		}
	}
	return string(swapped)
}

func stringRep(l *lua.LState) int {
	text, count, separator := checkString(l, 1), checkInt(l, 2), optString(l, 3, "")
	if count <= 0 || len(text)+len(separator) == 0 {
		return pushString(l, "")
	}
	count = min(count, limits.LuaStringBytes+2) // still too long, and the product cannot overflow
	size := count*(len(text)+len(separator)) - len(separator)
	checkStringSize(size)
	const pieceBytes = 1 << 20
	unit := text + separator
	piece := strings.Repeat(unit, min(count, 1+pieceBytes/len(unit)))
	if len(piece) >= size {
		return pushString(l, piece[:size])
	}
	var out strings.Builder
	for out.Grow(size); out.Len() < size; out.WriteString(piece[:min(len(piece), size-out.Len())]) {
		threadOf(l).checkCancelled()
	}
	return pushString(l, out.String())
}

func stringReverse(l *lua.LState) int {
	text := []byte(checkString(l, 1))
	for i, j := 0, len(text)-1; i < j; i, j = i+1, j-1 {
		pace(l, j)
		text[i], text[j] = text[j], text[i]
	}
	return pushString(l, string(text))
}
