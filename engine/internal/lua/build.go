package lua

import (
	"context"
	"fmt"
	"math/big"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// lua converts a value for the script. Null is nil, and the script's own values
// come back as themselves. It stops when ctx does.
func (in *interpreter) lua(ctx context.Context, v value.Value) (lua.LValue, error) {
	switch v := v.(type) {
	case nil, value.Null:
		return lua.LNil, nil
	case value.String:
		return lua.LString(v), nil
	case value.Bool:
		return lua.LBool(v), nil
	case value.Float:
		return lua.LNumber(v), nil
	case value.Int:
		return exactly(int64(v))
	case table:
		if v.in == in {
			return v.LTable, nil
		}
	}
	b := builder{in: in, ctx: ctx}
	if err := b.build(v); err != nil {
		return nil, err
	}
	return b.fields[0].value, nil
}

func exactly(n int64) (lua.LValue, error) {
	if back, ok := integer(float64(n)); !ok || back != n {
		return nil, tooPrecise(fmt.Sprint(n))
	}
	return lua.LNumber(n), nil
}

func tooPrecise(digits string) error {
	return fmt.Errorf("a Lua number cannot hold the integer %.40s exactly; pass it as a string, or use Starlark", digits)
}

// A builder is the Sink that makes Lua values. A table is made once its members
// are known, so that it has the right size.
type builder struct {
	in     *interpreter
	ctx    context.Context
	added  int
	fields []field // the members of every open container
	open   []container
	key    string
	recent [8]shape
}

type field struct {
	key   string
	value lua.LValue
}

type container struct {
	key   string // in its parent
	first int    // in builder.fields
}

// build is v.Walk, except that it does not copy the script's own tables.
func (b *builder) build(v value.Value) error {
	switch v := v.(type) {
	case table:
		if v.in == b.in {
			return b.add(v.LTable)
		}
	case value.Tuple:
		return b.build(value.List(v))
	case value.List:
		b.begin()
		for i, item := range v {
			if err := b.build(item); err != nil {
				return value.AtIndex(err, i+1)
			}
		}
		return b.EndList()
	case value.Dict:
		b.begin()
		for _, f := range v {
			b.key = f.Key
			if err := b.build(f.Value); err != nil {
				return value.AtKey(err, f.Key)
			}
		}
		return b.EndDict()
	}
	return v.Walk(b)
}

func (b *builder) add(v lua.LValue) error {
	b.fields = append(b.fields, field{b.key, v})
	if b.added++; b.added%1024 == 0 {
		return b.ctx.Err()
	}
	return nil
}

func (b *builder) begin() { b.open = append(b.open, container{b.key, len(b.fields)}) }

// end closes a container. Its members are good until the next add.
func (b *builder) end() []field {
	closed := b.open[len(b.open)-1]
	members := b.fields[closed.first:]
	b.open, b.fields, b.key = b.open[:len(b.open)-1], b.fields[:closed.first], closed.key
	return members
}

func (b *builder) Null() error                 { return b.add(lua.LNil) }
func (b *builder) Bool(v bool) error           { return b.add(lua.LBool(v)) }
func (b *builder) Float(f float64) error       { return b.add(lua.LNumber(f)) }
func (b *builder) String(s string) error       { return b.add(lua.LString(s)) }
func (b *builder) Bytes(s string) error        { return b.add(lua.LString(s)) }
func (b *builder) Empty() error                { return b.add(b.in.main.CreateTable(0, 0)) }
func (b *builder) Handle(h value.Handle) error { return b.add(b.in.handle(h)) }
func (b *builder) BeginList(int) error         { b.begin(); return nil }
func (b *builder) BeginDict(int) error         { b.begin(); return nil }
func (b *builder) Key(key string) error        { b.key = key; return nil }

func (b *builder) Int(n int64) error {
	v, err := exactly(n)
	if err != nil {
		return err
	}
	return b.add(v)
}

func (b *builder) BigInt(digits string) error {
	if n, ok := new(big.Int).SetString(digits, 10); ok {
		if f, accuracy := n.Float64(); accuracy == big.Exact {
			return b.Float(f)
		}
	}
	return tooPrecise(digits)
}

func (b *builder) EndList() error {
	items := b.end()
	t := b.in.main.CreateTable(len(items), 0)
	for i, item := range items {
		if item.value == lua.LNil {
			item.value = b.in.null
		}
		t.RawSetInt(i+1, item.value)
	}
	if len(items) == 0 {
		t.Metatable = b.in.listMeta
	}
	return b.add(t)
}

func (b *builder) EndDict() error {
	fields := b.end()
	named := make(map[string]lua.LValue, len(fields))
	for _, f := range fields {
		if f.value == lua.LNil {
			delete(named, f.key) // the last of a repeated key wins
		} else {
			named[f.key] = f.value
		}
	}
	s := b.shapeOf(fields)
	t := lua51.NewRecord(s.keys, named)
	t.Metatable = s.meta
	return b.add(t)
}
