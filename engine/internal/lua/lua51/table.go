package lua51

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// arraySize is the length of the table's private array, trailing nils included.
func arraySize(table *lua.LTable) int { return len(PartsOf(table).Array) }

// Len is #table without metamethods. Use it and At in place of LTable's Len and
// RawGetInt, which miss sparse items and those from LuaArrayItems on.
func Len(table *lua.LTable) int {
	size := arraySize(table)
	// Dropping the nils keeps a loop of t[#t] = nil linear.
	for ; size > 0 && table.RawGetInt(size) == lua.LNil; size-- {
		table.Remove(size)
	}
	if size = max(size, sparseOf(table).highest()); size < limits.LuaArrayItems-1 {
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
	if index < 1 || index >= limits.LuaArrayItems {
		return table.RawGetH(lua.LNumber(index))
	}
	if array := PartsOf(table).Array; index <= len(array) {
		return array[index-1]
	}
	if s := sparseOf(table); s != nil && s.items[int32(index)] != nil {
		return s.items[int32(index)]
	}
	return lua.LNil
}

// nextEntry is Lua's next: the indexes from 1 in rising order, then the other keys.
func nextEntry(table *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	p, after := PartsOf(table), arrayIndex(key)
	if after == 0 && key != lua.LNil {
		return p.nextHashed(key)
	}
	i := after
	for i < len(p.Array) && p.Array[i] == lua.LNil {
		i++
	}
	if after == 0 {
		skipEmptyStart(table, i)
	}
	if i < len(p.Array) {
		return lua.LNumber(i + 1), p.Array[i]
	}
	if s := sparseOf(table); s.highest() > after {
		place, _ := slices.BinarySearch(s.indexes, int32(after+1))
		return lua.LNumber(s.indexes[place]), s.items[s.indexes[place]]
	}
	return p.nextHashed(lua.LNil)
}
