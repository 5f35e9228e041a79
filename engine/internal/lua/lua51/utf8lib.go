package lua51

import (
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
)

func (s *State) openUTF8() {
	step := s.L.NewFunction(utf8Step)
	library := s.library("utf8", []function{
		{"char", utf8Char},
		{"codepoint", utf8CodePoint},
		{"codes", func(l *lua.LState) int { return push(l, step, lua.LString(checkString(l, 1)), lua.LNumber(0)) }},
		{"len", utf8Len},
		{"offset", utf8Offset},
	})
	library.RawSetString("charpattern", lua.LString("[\x00-\x7f\xc2-\xf4][\x80-\xbf]*"))
}

func continuesAt(text string, offset int) bool {
	return offset < len(text) && !utf8.RuneStart(text[offset])
}

func decodeAt(text string, offset int) (point rune, size int, valid bool) {
	point, size = utf8.DecodeRuneInString(text[offset:])
	return point, size, point != utf8.RuneError || size > 1
}

func utf8Char(l *lua.LState) int {
	var text []byte
	for i := 1; i <= l.GetTop(); i++ {
		point := checkInt(l, i)
		if point < 0 || point > utf8.MaxRune {
			badArgument(l, i, "value out of range")
		}
		text = lexical.AppendCodePoint(text, rune(point))
	}
	return pushString(l, string(text))
}

func utf8CodePoint(l *lua.LState) int {
	text := checkString(l, 1)
	first := absolute(optInt(l, 2, 1), len(text))
	last := absolute(optInt(l, 3, first), len(text))
	if first < 1 {
		badArgument(l, 2, "out of range")
	}
	if last > len(text) {
		badArgument(l, 3, "out of range")
	}
	reserve(l, last-first+1)
	count := 0
	for offset := first - 1; offset < last; count++ {
		point, size, valid := decodeAt(text, offset)
		if !valid {
			fail(l, "invalid UTF-8 code")
		}
		pushInt(l, int(point))
		offset += size
	}
	return count
}

func utf8Step(l *lua.LState) int {
	text, offset := checkString(l, 1), max(0, checkInt(l, 2))
	if offset > 0 && offset <= len(text) {
		_, size, _ := decodeAt(text, offset-1)
		offset += size - 1
	}
	if offset >= len(text) {
		return 0
	}
	point, _, valid := decodeAt(text, offset)
	if !valid {
		fail(l, "invalid UTF-8 code")
	}
	return pushInt(l, offset+1) + pushInt(l, int(point))
}

func utf8Len(l *lua.LState) int {
	text := checkString(l, 1)
	first, last := absolute(optInt(l, 2, 1), len(text)), absolute(optInt(l, 3, -1), len(text))
	if first < 1 || first > len(text)+1 {
		badArgument(l, 2, "initial position out of string")
	}
	if last > len(text) {
		badArgument(l, 3, "final position out of string")
	}
	count := 0
	for offset := first - 1; offset < last; count++ {
		pace(l, count+1)
		_, size, valid := decodeAt(text, offset)
		if !valid {
			return push(l, lua.LNil) + pushInt(l, offset+1)
		}
		offset += size
	}
	return pushInt(l, count)
}

func utf8Offset(l *lua.LState) int {
	text, count, start := checkString(l, 1), checkInt(l, 2), 1
	if count < 0 {
		start = len(text) + 1
	}
	offset := absolute(optInt(l, 3, start), len(text)) - 1
	if offset < 0 || offset > len(text) {
		badArgument(l, 3, "position out of range")
	}
	if count != 0 && continuesAt(text, offset) {
		fail(l, "initial position is a continuation byte")
	}
	settle := func(direction int) {
		for offset > 0 && continuesAt(text, offset) {
			offset += direction
		}
	}
	settle(-1)
	for ; count < 0 && offset > 0; count++ {
		pace(l, count)
		offset--
		settle(-1)
	}
	for ; count > 1 && offset < len(text); count-- {
		pace(l, count)
		offset++
		settle(1)
	}
	if count < 0 || count > 1 {
		return push(l, lua.LNil)
	}
	return pushInt(l, offset+1)
}
