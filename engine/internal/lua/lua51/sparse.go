package lua51

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// gopher-lua keeps every index below LuaArrayItems in an array that is as long
// as the highest, so seen[4000001] = true alone would take 64 MB. A table that is
// about to get such a key becomes sparse: a metatable that Lua code never sees
// keeps the items past its array, until there are enough to fill one.

// slotsPerItem is how much of an array each sparse item is worth.
const slotsPerItem = 64

type sparse struct {
	hidden
	items   map[int32]lua.LValue
	indexes []int32 // rising, and all past the array
}

func sparseOf(table *lua.LTable) *sparse {
	if meta, ok := table.Metatable.(*lua.LTable); ok {
		s, _ := meta.Metatable.(*sparse)
		return s
	}
	return nil
}

func makeSparse(table *lua.LTable) *sparse {
	s := &sparse{items: map[int32]lua.LValue{}}
	meta := NewRecord(nil, map[string]lua.LValue{
		"__index":    &lua.LFunction{IsG: true, GFunction: baseRawGet},
		"__newindex": &lua.LFunction{IsG: true, GFunction: baseRawSet},
	})
	meta.Metatable, table.Metatable = s, meta
	return s
}

// arrayIndex returns the key as an index that gopher-lua would keep in the array, or 0.
func arrayIndex(key lua.LValue) int {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n < limits.LuaArrayItems && n == lua.LNumber(int(n)) {
		return int(n)
	}
	return 0
}

// prepareStore must come before table[index] is set.
func prepareStore(table *lua.LTable, index int) {
	if index > arraySize(table)+limits.LuaArrayGap && index < limits.LuaArrayItems && table.Metatable == lua.LNil {
		makeSparse(table)
	}
}

// beforeStore is the operator that precedes t[k] = v, unless k is plainly harmless.
func beforeStore(l *lua.LState) int {
	if index := arrayIndex(l.Get(2)); index > limits.LuaArrayGap {
		if table, ok := l.Get(1).(*lua.LTable); ok {
			prepareStore(table, index)
		}
	}
	return 0
}

// rawSet is table[key] = value without the script's metamethods.
func rawSet(l *lua.LState, table *lua.LTable, key, value lua.LValue) {
	index := arrayIndex(key)
	prepareStore(table, index)
	s := sparseOf(table)
	if s == nil || index <= arraySize(table) {
		l.RawSet(table, key, value)
		return
	}
	switch place, present := slices.BinarySearch(s.indexes, int32(index)); {
	case value != lua.LNil:
		if s.items[int32(index)] = value; !present {
			s.indexes = slices.Insert(s.indexes, place, int32(index))
		}
		if s.highest() <= arraySize(table)+slotsPerItem*len(s.indexes) {
			makeDense(table)
		}
	case present:
		delete(s.items, int32(index))
		s.indexes = slices.Delete(s.indexes, place, place+1)
	}
}

func (s *sparse) highest() int {
	if s == nil || len(s.indexes) == 0 {
		return 0
	}
	return int(s.indexes[len(s.indexes)-1])
}

// makeDense moves any sparse items to the array, which frees the metatable's place.
func makeDense(table *lua.LTable) {
	if s := sparseOf(table); s != nil {
		table.Metatable = lua.LNil
		for _, index := range s.indexes {
			table.RawSetInt(int(index), s.items[index])
		}
	}
}

// skipEmptyStart makes a table sparse whose array, up to first, has been emptied
// as a queue's is, and has little after that.
func skipEmptyStart(table *lua.LTable, first int) {
	p := PartsOf(table)
	if first <= limits.LuaArrayGap || (len(p.Array)-first)*2*slotsPerItem > first || table.Metatable != lua.LNil {
		return
	}
	s := makeSparse(table)
	for i := first; i < len(p.Array); i++ {
		if p.Array[i] != lua.LNil {
			s.items[int32(i+1)], s.indexes = p.Array[i], append(s.indexes, int32(i+1))
		}
	}
	p.Array = nil
}

// Settle moves a table's sparse items to Parts.Array if they may make a list with
// at most half of its items missing. It reports whether any are still sparse.
func Settle(table *lua.LTable) bool {
	s := sparseOf(table)
	if s == nil || len(s.indexes) == 0 {
		return false
	}
	if s.highest() > 2*(arraySize(table)+len(s.indexes)) {
		return true
	}
	makeDense(table)
	return false
}

// Items yields, in rising order, the items whose keys count from 1 and are not in Parts.Other.
func Items(table *lua.LTable) iter.Seq2[int, lua.LValue] {
	return func(yield func(int, lua.LValue) bool) {
		for i, item := range PartsOf(table).Array {
			if item != lua.LNil && !yield(i+1, item) {
				return
			}
		}
		if s := sparseOf(table); s != nil {
			for _, index := range s.indexes {
				if !yield(int(index), s.items[index]) {
					return
				}
			}
		}
	}
}
