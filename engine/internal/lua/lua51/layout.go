package lua51

import (
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Parts is the layout of a lua.LTable. Other packages may only read it. A test
// fails if the two layouts differ.
//
// The public way through a table in order, Next, hashes every key twice and
// allocates for every index. The public way to fill one spends most of its time
// on the index that Next needs, which most tables never use.
type Parts struct {
	metatable lua.LValue
	Array     []lua.LValue
	Other     map[lua.LValue]lua.LValue
	Named     map[string]lua.LValue
	keys      []lua.LValue
	index     map[lua.LValue]int // into keys; a record's first keys are not in it
}

// PartsOf looks inside a table.
func PartsOf(table *lua.LTable) *Parts { return (*Parts)(unsafe.Pointer(table)) }

// Keys returns the keys of Named and Other in order, with those since removed.
func (p *Parts) Keys() []lua.LValue {
	if len(p.index) > 0 {
		p.completeIndex()
	}
	return p.keys
}

// NewRecord returns a table that owns fields. keys holds each of their names
// once, in order, and may be shared: it is never changed.
func NewRecord(keys []lua.LValue, fields map[string]lua.LValue) *lua.LTable {
	table := &lua.LTable{}
	*PartsOf(table) = Parts{metatable: lua.LNil, Named: fields, keys: slices.Clip(keys), index: map[lua.LValue]int{}}
	return table
}

// completeIndex makes a record like any other table. If one of its first keys
// has been set since, gopher-lua has listed that key again.
func (p *Parts) completeIndex() {
	if len(p.index) == len(p.keys) {
		return
	}
	clear(p.index)
	keys := make([]lua.LValue, 0, len(p.keys))
	for _, key := range p.keys {
		if _, seen := p.index[key]; !seen {
			p.index[key], keys = len(keys), append(keys, key)
		}
	}
	p.keys = keys
}

// record is the operator behind {a = x, b = y}. It takes the keys, then the values.
func record(l *lua.LState) int {
	keys := l.Get(1).(*lua.LUserData).Value.([]lua.LValue)
	fields := make(map[string]lua.LValue, len(keys))
	for i, key := range keys {
		if value := l.Get(i + 2); value != lua.LNil {
			fields[string(key.(lua.LString))] = value
		}
	}
	l.Push(NewRecord(keys, fields))
	return 1
}
