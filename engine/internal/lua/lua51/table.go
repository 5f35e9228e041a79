package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// arraySize is the length of the table's private array, trailing nils included.
func arraySize(table *lua.LTable) int { return len(PartsOf(table).Array) }

// Len is #table without metamethods. Use it, At and RawSetInt in place of
// LTable's Len, RawGetInt and Append, which miss items from LuaArrayItems on.
func Len(table *lua.LTable) int {
	size := arraySize(table)
	// Dropping the nils keeps a loop of t[#t] = nil linear.
	for ; size > 0 && table.RawGetInt(size) == lua.LNil; size-- {
		table.Remove(size)
	}
	if size < limits.LuaArrayItems-1 {
		return size
	}
	absent := size + 1
	for At(table, absent) != lua.LNil && absent < maxExact {
		size, absent = absent, absent*2
	}
	for absent-size > 1 {
		if middle := (size + absent) / 2; At(table, middle) == lua.LNil {
			absent = middle
		} else {
			size = middle
		}
	}
	return size
}

// At is table[index] without metamethods.
func At(table *lua.LTable, index int) lua.LValue {
	if index >= 1 && index < limits.LuaArrayItems {
		return table.RawGetInt(index)
	}
	return table.RawGetH(lua.LNumber(index))
}

// nextEntry is LTable.Next, which would skip a key if the array has shrunk
// below the last index it gave.
func nextEntry(table *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n < limits.LuaArrayItems && n == lua.LNumber(int(n)) {
		if size := arraySize(table); size == 0 {
			key = lua.LNil
		} else if int(n) > size {
			key = lua.LNumber(size)
		}
	}
	PartsOf(table).completeIndex()
	return table.Next(key)
}
