package lua51

import (
	"sort"

	lua "github.com/yuin/gopher-lua"
)

// A list is a table as Lua 5.3's table library sees it: through its metamethods.
type list struct {
	l     *lua.LState
	table *lua.LTable
}

func checkList(l *lua.LState, n int) list { return list{l, checkTable(l, n)} }

func (s list) get(index int) lua.LValue {
	pace(s.l, index)
	if value := At(s.table, index); value != lua.LNil || s.table.Metatable == lua.LNil {
		return value
	}
	return s.l.GetTable(s.table, lua.LNumber(index))
}

func (s list) set(index int, value lua.LValue) {
	if prepareStore(s.table, index); s.table.Metatable == lua.LNil {
		s.table.RawSetInt(index, value)
	} else {
		s.l.SetTable(s.table, lua.LNumber(index), value)
	}
}

func (s list) len() int {
	if method := s.l.GetMetaField(s.table, "__len"); method != lua.LNil {
		n, ok := asNumber(call1(s.l, method, s.table))
		if !ok || !(n >= -maxExact && n <= maxExact) {
			fail(s.l, "object length is not an integer")
		}
		return int(n)
	}
	return Len(s.table)
}

// lastIndex reads an optional argument that defaults to the list's length.
func (s list) lastIndex(n int) int {
	if s.l.Get(n) == lua.LNil {
		return s.len()
	}
	return checkInt(s.l, n)
}

// shiftable reports whether the items up to last are one plain Go slice.
func (s list) shiftable(last int) bool {
	return s.table.Metatable == lua.LNil && last < lua.MaxArrayIndex
}

func (s *State) openTable() {
	table := s.library("table", []function{
		{"concat", tableConcat},
		{"foreach", tableForeach},
		{"foreachi", tableForeachIndex},
		{"getn", func(l *lua.LState) int { return pushInt(l, Len(checkTable(l, 1))) }},
		{"insert", tableInsert},
		{"maxn", tableMaxN},
		{"move", tableMove},
		{"pack", tablePack},
		{"remove", tableRemove},
		{"sort", tableSort},
		{"unpack", tableUnpack},
	})
	s.L.G.Global.RawSetString("unpack", table.RawGetString("unpack"))
}

func tableConcat(l *lua.LState) int {
	items, separator := checkList(l, 1), optString(l, 2, "")
	var text []byte
	for i, last := optInt(l, 3, 1), items.lastIndex(4); i <= last; i++ {
		switch item := items.get(i).(type) {
		case lua.LString:
			checkStringSize(len(text) + len(item) + len(separator))
			text = append(text, item...)
		case lua.LNumber:
			checkStringSize(len(text) + len(separator))
			text = appendNumber(text, float64(item))
		default:
			fail(l, "invalid value (%s) at index %d in table for 'concat'", item.Type(), i)
		}
		if i < last {
			text = append(text, separator...)
		}
	}
	return pushString(l, string(text))
}

func tableInsert(l *lua.LState) int {
	items := checkList(l, 1)
	end := items.len() + 1
	switch l.GetTop() {
	case 2:
		items.set(end, l.Get(2))
	case 3:
		position := checkInt(l, 2)
		if position < 1 {
			badArgument(l, 2, "position out of bounds")
		}
		if position < end && items.shiftable(end) {
			items.table.Insert(position, l.Get(3))
			return 0
		}
		for i := end; i > position; i-- {
			items.set(i, items.get(i-1))
		}
		items.set(position, l.Get(3))
	default:
		fail(l, "wrong number of arguments to 'insert'")
	}
	return 0
}

func tableRemove(l *lua.LState) int {
	items := checkList(l, 1)
	last := items.len()
	position := optInt(l, 2, last)
	if position < 1 || position > last {
		return push(l, lua.LNil)
	}
	if items.shiftable(last) {
		return push(l, items.table.Remove(position))
	}
	removed := items.get(position)
	for i := position; i < last; i++ {
		items.set(i, items.get(i+1))
	}
	items.set(last, lua.LNil)
	return push(l, removed)
}

func tableMove(l *lua.LState) int {
	from, first, last, target := checkList(l, 1), checkInt(l, 2), checkInt(l, 3), checkInt(l, 4)
	to := from
	if l.Get(5) != lua.LNil {
		to = checkList(l, 5)
	}
	backwards := to.table == from.table && target > first && target <= last
	for step := range last - first + 1 {
		if backwards {
			step = last - first - step
		}
		to.set(target+step, from.get(first+step))
	}
	return push(l, to.table)
}

func tablePack(l *lua.LState) int {
	count := l.GetTop()
	table := l.CreateTable(count, 1)
	for i := 1; i <= count; i++ {
		table.RawSetInt(i, l.Get(i))
	}
	table.RawSetString("n", lua.LNumber(count))
	return push(l, table)
}

func tableUnpack(l *lua.LState) int {
	items := checkList(l, 1)
	first, last := optInt(l, 2, 1), items.lastIndex(3)
	count := max(0, last-first+1)
	reserve(l, count)
	for i := range count {
		l.Push(items.get(first + i))
	}
	return count
}

func tableMaxN(l *lua.LState) int {
	table := checkTable(l, 1)
	highest := lua.LNumber(sparseOf(table).highest())
	table.ForEach(func(key, _ lua.LValue) {
		if n, ok := key.(lua.LNumber); ok {
			highest = max(highest, n)
		}
	})
	return push(l, highest)
}

func tableForeach(l *lua.LState) int {
	table, visit := checkTable(l, 1), checkFunction(l, 2)
	for key, value := nextEntry(table, lua.LNil); key != lua.LNil; key, value = nextEntry(table, key) {
		if result := call1(l, visit, key, value); result != lua.LNil {
			return push(l, result)
		}
	}
	return 0
}

func tableForeachIndex(l *lua.LState) int {
	items, visit := checkList(l, 1), checkFunction(l, 2)
	for i := range items.len() {
		if result := call1(l, visit, lua.LNumber(i+1), items.get(i+1)); result != lua.LNil {
			return push(l, result)
		}
	}
	return 0
}

// tableSort sorts a copy, so a comparator that fails or waits leaves the table whole.
func tableSort(l *lua.LState) int {
	items, less := checkList(l, 1), l.LessThan
	if l.Get(2) != lua.LNil {
		comparator := checkFunction(l, 2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(call1(l, comparator, a, b)) }
	}
	var values []lua.LValue
	for i := range items.len() {
		values = append(values, items.get(i+1))
	}
	t := threadOf(l)
	sort.Slice(values, func(i, j int) bool {
		t.checkCancelled() // one comparison of long strings takes a while
		return less(values[i], values[j])
	})
	for i, value := range values { // with no look at the call, which would leave some items twice
		items.set(i+1, value)
	}
	return 0
}
