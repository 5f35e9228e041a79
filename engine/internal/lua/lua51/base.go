package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
)

func (s *State) openLibraries() {
	globals := s.L.G.Global
	globals.RawSetString("_G", globals)
	globals.RawSetString("_VERSION", lua.LString("Lua 5.1"))
	s.openBase()
	s.library("coroutine", coroutineFunctions())
	s.openDebug()
	s.openBit()
	s.openTable()
	s.openString()
	s.openMath()
	s.openUTF8()
	s.openOS()
}

func (s *State) openBase() {
	next, nextIndex := s.L.NewFunction(baseNext), s.L.NewFunction(ipairsStep)
	s.L.G.Global.RawSetString("next", next)
	s.register(s.L.G.Global, []function{
		{"assert", baseAssert},
		{"collectgarbage", baseCollectGarbage},
		{"error", baseError},
		{"getfenv", baseGetfenv},
		{"getmetatable", baseGetMetatable},
		{"ipairs", func(l *lua.LState) int { return push(l, nextIndex, checkTable(l, 1), lua.LNumber(0)) }},
		{"load", baseLoad},
		{"loadstring", baseLoad},
		{"pairs", func(l *lua.LState) int { return basePairs(l, next) }},
		{"pcall", basePcall},
		{"rawequal", func(l *lua.LState) int { return push(l, lua.LBool(checkAny(l, 1) == checkAny(l, 2))) }},
		{"rawget", baseRawGet},
		{"rawlen", baseRawLen},
		{"rawset", baseRawSet},
		{"select", baseSelect},
		{"setfenv", baseSetfenv},
		{"setmetatable", baseSetMetatable},
		{"tonumber", baseToNumber},
		{"tostring", func(l *lua.LState) int { return pushString(l, ToString(l, checkAny(l, 1))) }},
		{"type", baseType},
		{"xpcall", baseXpcall},
	})
}

// baseType returns constants, which cost no allocation.
func baseType(l *lua.LState) int {
	switch kind := checkAny(l, 1).Type(); kind {
	case lua.LTNil:
		return push(l, lua.LString("nil"))
	case lua.LTNumber:
		return push(l, lua.LString("number"))
	case lua.LTString:
		return push(l, lua.LString("string"))
	case lua.LTTable:
		return push(l, lua.LString("table"))
	default:
		return pushString(l, kind.String())
	}
}

func baseNext(l *lua.LState) int {
	key, value := nextEntry(checkTable(l, 1), l.Get(2))
	if key == lua.LNil {
		return push(l, key)
	}
	return push(l, key, value)
}

func basePairs(l *lua.LState, next lua.LValue) int {
	if method := l.GetMetaField(l.Get(1), "__pairs"); method != lua.LNil {
		push(l, method, l.Get(1))
		l.Call(1, 3)
		return 3
	}
	return push(l, next, checkTable(l, 1), lua.LNil)
}

func ipairsStep(l *lua.LState) int {
	if table, ok := l.Get(1).(*lua.LTable); ok {
		array := PartsOf(table).Array
		if last, ok := l.Get(2).(lua.LNumber); ok && last >= 0 && last < lua.LNumber(len(array)) && array[int(last)] != lua.LNil {
			l.Push(lua.LNumber(int(last) + 1))
			l.Push(array[int(last)])
			return 2
		}
	}
	index := checkInt(l, 2) + 1
	value := list{l, checkTable(l, 1)}.get(index)
	if value == lua.LNil {
		return 0
	}
	return push(l, lua.LNumber(index), value)
}

func baseRawLen(l *lua.LState) int {
	if text, ok := l.Get(1).(lua.LString); ok {
		return pushInt(l, len(text))
	}
	return pushInt(l, Len(checkTable(l, 1)))
}

func baseRawGet(l *lua.LState) int {
	table, key := checkTable(l, 1), checkAny(l, 2)
	if index := arrayIndex(key); index > 0 {
		return push(l, At(table, index))
	}
	return push(l, table.RawGet(key))
}

func baseRawSet(l *lua.LState) int {
	rawSet(l, checkTable(l, 1), checkAny(l, 2), checkAny(l, 3))
	return push(l, l.Get(1))
}

func baseSelect(l *lua.LState) int {
	count := l.GetTop() - 1
	if text, ok := l.Get(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return pushInt(l, count)
	}
	first := checkInt(l, 1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		badArgument(l, 1, "index out of range")
	}
	return max(0, count-first+1)
}

func baseGetMetatable(l *lua.LState) int {
	if table, ok := l.Get(1).(*lua.LTable); ok && sparseOf(table) != nil {
		return push(l, lua.LNil)
	}
	return push(l, l.GetMetatable(checkAny(l, 1)))
}

func baseSetMetatable(l *lua.LState) int {
	table, metatable := checkTable(l, 1), checkMetatable(l)
	if l.GetMetaField(table, "__metatable") != lua.LNil {
		fail(l, "cannot change a protected metatable")
	}
	setMetatable(table, metatable)
	return push(l, table)
}

func checkMetatable(l *lua.LState) lua.LValue {
	if l.GetTop() < 2 || l.Get(2) != lua.LNil && l.Get(2).Type() != lua.LTTable {
		badArgument(l, 2, "nil or table expected")
	}
	return l.Get(2)
}

func setMetatable(table *lua.LTable, metatable lua.LValue) {
	if metatable != lua.LNil || sparseOf(table) == nil {
		makeDense(table)
		table.Metatable = metatable
	}
}

func baseToNumber(l *lua.LState) int {
	base := optInt(l, 2, 10)
	if base == 10 {
		if n, ok := asNumber(checkAny(l, 1)); ok {
			return pushNumber(l, n)
		}
		if l.Get(1) == lua.LString("") {
			if c, ok := Context(l).(interface{ EmptyIsOne() bool }); ok && c.EmptyIsOne() {
				return pushNumber(l, 1)
			}
		}
		return push(l, lua.LNil)
	}
	digits, negative := strings.CutPrefix(strings.Trim(checkString(l, 1), lexical.Spaces), "-")
	if base < 2 || base > 36 {
		badArgument(l, 2, "base out of range")
	}
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 && len(digits) > 2 && strings.EqualFold(digits[:2], "0x") {
		digits = digits[2:]
	}
	if digits == "" {
		return push(l, lua.LNil)
	}
	n := 0.0
	for i := range len(digits) {
		if lexical.DigitValue(digits[i]) >= base {
			return push(l, lua.LNil)
		}
		n = n*float64(base) + float64(lexical.DigitValue(digits[i]))
	}
	if negative {
		n = -n
	}
	return pushNumber(l, n)
}
