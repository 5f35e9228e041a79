package lua

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// An origin is what a table made from Go's data cannot say by itself: whether
// it is a list or a dict once it is empty, and which keys were null. It is kept
// in the table's metatable, where a copy that keeps metatables keeps it too.
type origin struct {
	kind value.Kind
	// A dict that had a null has all its keys here, and whether each was null.
	keys []lua.LValue
	null map[string]bool
}

const originField = "__json"

func (in *interpreter) newOrigin(o *origin) *lua.LTable {
	meta := in.main.CreateTable(0, 1)
	meta.RawSetString(originField, &lua.LUserData{Value: o, Metatable: lua.LNil})
	return meta
}

func (in *interpreter) originOf(t *lua.LTable) *origin {
	meta, ok := t.Metatable.(*lua.LTable)
	if !ok {
		return nil
	}
	if held, ok := meta.RawGetString(originField).(*lua.LUserData); ok {
		o, _ := held.Value.(*origin)
		return o
	}
	return nil
}

// A shape is what dicts with the same keys and the same nulls can share.
type shape struct {
	keys []lua.LValue
	null map[string]bool // nil when there is none
	meta *lua.LTable
}

func (s shape) fits(fields []field) bool {
	return s.meta != nil && slices.EqualFunc(s.keys, fields, func(key lua.LValue, f field) bool {
		return string(key.(lua.LString)) == f.key && s.null[f.key] == (f.value == lua.LNil)
	})
}

// shapeOf returns the shape of a dict. The rows of one list mostly have a few
// shapes between them, so the recent ones are tried first.
func (b *builder) shapeOf(fields []field) shape {
	for _, recent := range b.recent {
		if recent.fits(fields) {
			return recent
		}
	}
	s := shape{keys: make([]lua.LValue, 0, len(fields)), meta: b.in.dictMeta}
	null, hasNull := make(map[string]bool, len(fields)), false
	for _, f := range fields {
		if !has(null, f.key) {
			s.keys = append(s.keys, lua.LString(f.key))
		}
		null[f.key] = f.value == lua.LNil
		hasNull = hasNull || f.value == lua.LNil
	}
	if hasNull {
		s.null = maps.Clone(null) // so that null itself can stay on the stack
		s.meta = b.in.newOrigin(&origin{kind: value.KindDict, keys: s.keys, null: s.null})
	}
	copy(b.recent[1:], b.recent[:])
	b.recent[0] = s
	return s
}
