package lua

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/value"
)

// An origin is what a table made from Go's data cannot say by itself: whether
// it is a list or a dict once it is empty, and which keys were null. It is kept
// in the table's metatable, where a copy that keeps metatables keeps it too.
type origin struct {
	kind value.Kind
	// A dict that had a null has all its keys here, and whether each was null.
	keys []string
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

// originWithNulls returns the metatable for a dict that had a null. The rows of
// one query mostly have the same nulls, so recent metatables are used again.
func (b *builder) originWithNulls(fields []field) *lua.LTable {
	same := func(o *origin) bool {
		return slices.EqualFunc(o.keys, fields, func(key string, f field) bool {
			return key == f.key && o.null[key] == (f.value == lua.LNil)
		})
	}
	for _, recent := range b.recent {
		if recent.origin != nil && same(recent.origin) {
			return recent.meta
		}
	}
	o := &origin{kind: value.KindDict, null: make(map[string]bool, len(fields))}
	for _, f := range fields {
		if !has(o.null, f.key) {
			o.keys = append(o.keys, f.key)
		}
		o.null[f.key] = f.value == lua.LNil
	}
	meta := b.in.newOrigin(o)
	copy(b.recent[1:], b.recent[:])
	b.recent[0].origin, b.recent[0].meta = o, meta
	return meta
}
