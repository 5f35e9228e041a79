package lua51

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// gopher-lua lists a table's keys in the order they were first set, and never
// takes one off the list. This file does, so that a traversal costs what the
// table holds and not what it has held.

// Keys returns the keys of Named and Other in order, among values that are not keys now.
func (p *Parts) Keys() []lua.LValue {
	if len(p.index) == 0 && p.history() == nil {
		return p.keys
	}
	p.completeIndex()
	first := p.tidy()
	return p.keys[first:]
}

// NewRecord returns a table that owns fields. keys holds each of their names
// once, in order, and may be shared: it is never changed.
func NewRecord(keys []lua.LValue, fields map[string]lua.LValue) *lua.LTable {
	table := &lua.LTable{}
	*PartsOf(table) = Parts{metatable: lua.LNil, Named: fields, keys: slices.Clip(keys), index: map[lua.LValue]int{}}
	return table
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

// completeIndex makes a record like any other table. If one of its first keys
// has been set since, gopher-lua has listed that key again.
func (p *Parts) completeIndex() {
	if len(p.index) == len(p.keys) || p.history() != nil {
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

// A history stands first in the list of a table that has had keys taken off it.
type history struct {
	hidden
	first int // the list is empty before this
	// after lets a traversal go on from a key that it has just removed: it has
	// the key that came before. A key with nothing before it is not here.
	after map[lua.LValue]lua.LValue
}

// hidden makes a Lua value of something that Lua code never sees.
type hidden struct{}

func (hidden) String() string       { return "hidden" }
func (hidden) Type() lua.LValueType { return lua.LTUserData }

func (p *Parts) history() *history {
	if len(p.keys) == 0 {
		return nil
	}
	h, _ := p.keys[0].(*history)
	return h
}

func (p *Parts) hashed(key lua.LValue) (value lua.LValue, present bool) {
	if name, ok := key.(lua.LString); ok {
		value, present = p.Named[string(name)]
	} else {
		value, present = p.Other[key]
	}
	return value, present
}

// tidy drops removed keys once there are many, and returns where the list starts.
func (p *Parts) tidy() int {
	h, present := p.history(), len(p.Named)+len(p.Other)
	switch removed := len(p.keys) - present; {
	case removed <= limits.LuaRemovedKeys && h == nil:
		return 0
	case removed > max(present, limits.LuaRemovedKeys) || h == nil:
		h = p.compact()
	}
	for ; h.first < len(p.keys); h.first++ {
		key := p.keys[h.first]
		if _, present := p.hashed(key); present {
			break
		}
		delete(p.index, key)
		delete(h.after, key)
		p.keys[h.first] = lua.LNil
	}
	return h.first
}

func (p *Parts) compact() *history {
	h := p.history()
	if h == nil {
		h = &history{after: map[lua.LValue]lua.LValue{}}
	}
	keys := append(make([]lua.LValue, 0, 1+len(p.Named)+len(p.Other)), h)
	index := make(map[lua.LValue]int, cap(keys))
	for _, key := range p.keys[h.first:] {
		if _, present := p.hashed(key); present {
			index[key], keys = len(keys), append(keys, key)
		} else if len(keys) > 1 {
			h.after[key] = keys[len(keys)-1]
		} else {
			delete(h.after, key)
		}
	}
	p.keys, p.index, h.first = keys, index, 1
	return h
}

// nextHashed returns the entry of Named or Other after key, or the first for nil.
func (p *Parts) nextHashed(key lua.LValue) (lua.LValue, lua.LValue) {
	p.completeIndex()
	for i := p.placeAfter(key); i < len(p.keys); i++ {
		if value, present := p.hashed(p.keys[i]); present {
			return p.keys[i], value
		}
	}
	return lua.LNil, lua.LNil
}

func (p *Parts) placeAfter(key lua.LValue) int {
	for key != nil && key != lua.LNil {
		if i, listed := p.index[key]; listed {
			return i + 1
		}
		h := p.history()
		if h == nil {
			return 1 // Lua leaves this undefined, and it is what gopher-lua does
		}
		key = h.after[key]
	}
	return p.tidy()
}
