package lua

import (
	"fmt"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A table is a Lua table as a value.Value.
//
// It is a list when its keys are 1 to n, of which at most half are missing.
// Any other is a dict, whose number keys become text.
type table struct {
	in *interpreter
	*lua.LTable
}

func (t table) Kind() value.Kind {
	kind, _ := t.in.classify(t.LTable)
	return kind
}

func (t table) Walk(sink value.Sink) error {
	w := walker{in: t.in, sink: sink}
	return w.table(t.LTable)
}

// Items makes a list a value.Sequence.
func (t table) Items() []value.Value {
	_, list := t.in.classify(t.LTable)
	items := make([]value.Value, len(list))
	for i, item := range list {
		items[i] = t.in.value(item)
	}
	return items
}

// classify returns a table's kind, and the items of a list.
func (in *interpreter) classify(t *lua.LTable) (value.Kind, []lua.LValue) {
	p := lua51.PartsOf(t)
	if len(p.Named) > 0 || lua51.Settle(t) {
		return value.KindDict, nil
	}
	if len(p.Other) > 0 {
		return classifyLong(t)
	}
	length, present := 0, 0
	for i, item := range p.Array {
		if item != lua.LNil {
			length, present = i+1, present+1
		}
	}
	switch origin := in.originOf(t); {
	case origin != nil && origin.kind == value.KindDict && (length == 0 || origin.keys != nil):
		return value.KindDict, nil
	case origin == nil && length == 0 && isMarkedAsObject(t):
		return value.KindDict, nil
	case origin == nil && length == 0:
		return value.KindEmpty, nil
	case length > 2*present:
		return value.KindDict, nil
	}
	return value.KindList, p.Array[:length]
}

// classifyLong is for a table with keys outside its array, which is where the
// end of a very long list is kept.
func classifyLong(t *lua.LTable) (value.Kind, []lua.LValue) {
	p := lua51.PartsOf(t)
	if len(p.Array) != limits.LuaArrayItems-1 {
		return value.KindDict, nil
	}
	items := slices.Grow(slices.Clip(p.Array), len(p.Other))
	for range p.Other {
		item := lua51.At(t, len(items)+1)
		if item == lua.LNil {
			return value.KindDict, nil
		}
		items = append(items, item)
	}
	return value.KindList, items
}

// A walker describes a table, and all that is in it, to a sink.
type walker struct {
	in    *interpreter
	sink  value.Sink
	trail value.Trail
}

func (w *walker) value(v lua.LValue) error {
	switch v := v.(type) {
	case lua.LString:
		return w.sink.String(string(v))
	case lua.LNumber:
		if n, ok := integer(float64(v)); ok {
			return w.sink.Int(n)
		}
		if math.Abs(float64(v)) < 1<<63 {
			return w.sink.Float(float64(v))
		}
	case *lua.LTable:
		return w.table(v)
	}
	return w.in.value(v).Walk(w.sink)
}

func (w *walker) table(t *lua.LTable) error {
	kind, items := w.in.classify(t)
	if kind == value.KindEmpty {
		return w.sink.Empty()
	}
	err := w.trail.Enter(t)
	if err != nil {
		return err
	}
	if kind == value.KindList {
		err = w.list(items)
	} else {
		err = w.dict(t)
	}
	w.trail.Leave()
	return err
}

func (w *walker) list(items []lua.LValue) error {
	if err := w.sink.BeginList(len(items)); err != nil {
		return err
	}
	for i, item := range items {
		if err := w.value(item); err != nil {
			return value.AtIndex(err, i+1)
		}
	}
	return w.sink.EndList()
}

func (w *walker) dict(t *lua.LTable) error {
	if p := lua51.PartsOf(t); len(p.Other) > 0 || lua51.Settle(t) || slices.ContainsFunc(p.Array, func(v lua.LValue) bool { return v != lua.LNil }) {
		if strict, ok := w.sink.(value.StrictSink); ok {
			return strict.KeyIsNotString()
		}
	}
	if err := w.sink.BeginDict(len(lua51.PartsOf(t).Named)); err != nil {
		return err
	}
	if err := w.in.eachField(t, w.field); err != nil {
		return err
	}
	return w.sink.EndDict()
}

func (w *walker) field(key string, v lua.LValue) error {
	if err := w.sink.Key(key); err != nil {
		return err
	}
	if err := w.value(v); err != nil {
		return value.AtKey(err, key)
	}
	return nil
}

// eachField visits the members of a dict in order. One that came in as null,
// and has not been set since, is visited as nil.
func (in *interpreter) eachField(t *lua.LTable, visit func(key string, v lua.LValue) error) error {
	p := lua51.PartsOf(t)
	var remembered map[string]bool
	if origin := in.originOf(t); origin != nil {
		remembered = origin.null
		for _, key := range origin.keys {
			name := string(key.(lua.LString))
			if v := t.RawGetString(name); v != lua.LNil || remembered[name] {
				if err := visit(name, v); err != nil {
					return err
				}
			}
		}
	}
	for i, v := range lua51.Items(t) {
		if err := visitOther(t, lua.LNumber(i), v, visit); err != nil {
			return err
		}
	}
	for _, key := range p.Keys() {
		var err error
		if name, isString := key.(lua.LString); !isString {
			if v, present := p.Other[key]; present {
				err = visitOther(t, key, v, visit)
			}
		} else if v, present := p.Named[string(name)]; present && (remembered == nil || !has(remembered, string(name))) {
			err = visit(string(name), v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func has(set map[string]bool, key string) bool {
	_, ok := set[key]
	return ok
}

// visitOther visits a member whose key is not a string.
func visitOther(t *lua.LTable, key, v lua.LValue, visit func(string, lua.LValue) error) error {
	if key.Type() != lua.LTNumber {
		return fmt.Errorf("a key is a %s, but only strings and numbers can be keys here", key.Type())
	}
	name := key.String()
	if t.RawGetString(name) != lua.LNil {
		return fmt.Errorf("the keys %s and %q would both become %[2]q", name, name)
	}
	return visit(name, v)
}

// isMarkedAsObject reports whether t has the mark that dkjson gives to what it decodes from an object.
func isMarkedAsObject(t *lua.LTable) bool {
	meta, ok := t.Metatable.(*lua.LTable)
	return ok && meta.RawGetString("__jsontype") == lua.LString("object")
}
