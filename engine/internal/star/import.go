package star

import (
	"fmt"
	"math/big"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// importValue makes a Starlark value of v. What export made turns back into
// the very same value, even inside a plain list or dict.
func importValue(v value.Value) (starlark.Value, error) {
	switch v := v.(type) {
	case nil, value.Null:
		return starlark.None, nil
	case value.String:
		return starlark.String(v), nil
	case value.Int:
		return starlark.MakeInt64(int64(v)), nil
	case value.Float:
		return starlark.Float(v), nil
	case value.Bool:
		return starlark.Bool(v), nil
	case value.Tuple:
		return importAll(v)
	case value.List:
		items, err := importAll(v)
		return starlark.NewList(items), err
	case value.Dict:
		return importDict(v)
	case *collection:
		return pyval.Unspent(v.v)
	case standIn:
		return v.original, nil
	case broken:
		return nil, v.err
	case value.Handle:
		return importHandle(v)
	}
	b := new(builder)
	b.open = b.firstLevels[:0]
	err := v.Walk(b)
	return b.result, err
}

func importAll(values []value.Value) (items starlark.Tuple, err error) {
	items = make(starlark.Tuple, len(values))
	for i, v := range values {
		if items[i], err = importValue(v); err != nil {
			return nil, value.AtIndex(err, i)
		}
	}
	return items, nil
}

func importDict(fields value.Dict) (*starlark.Dict, error) {
	d := starlark.NewDict(len(fields))
	for _, field := range fields {
		v, err := importValue(field.Value)
		if err == nil {
			err = d.SetKey(starlark.String(field.Key), v)
		}
		if err != nil {
			return nil, value.AtKey(err, field.Key)
		}
	}
	return d, nil
}

func importHandle(h value.Handle) (starlark.Value, error) {
	switch h := h.(type) {
	case *builtin.Object:
		return object{h}, nil
	case *function:
		return h.callable, nil
	case *builtin.Bound:
		return &declared{f: h.Method, name: h.Method.Name, receiver: h.Receiver}, nil
	case opaque:
		return h.v, nil
	}
	return nil, fmt.Errorf("%s cannot be used in Starlark", value.Describe(h))
}

func importIterator(on *starlark.Thread, items *builtin.Iterator) starlark.Value {
	return pyval.NewIterator(on, items.Name, func(on *starlark.Thread) (starlark.Value, error) {
		t := threadOf(on)
		item, err := items.Next(t.call)
		if err != nil {
			return nil, t.interpreterError(fmt.Errorf("%s: %w", items.Name, err))
		} else if item == nil {
			return nil, nil
		}
		return importValue(item)
	})
}

// builder is the Sink that makes Starlark values.
type builder struct {
	result      starlark.Value
	open        []starlark.Value // lists and dicts, each already in its parent
	key         starlark.Value
	keys        [32]starlark.Value // recent ones: rows repeat theirs, and boxing one allocates
	firstLevels [4]starlark.Value
}

func (b *builder) add(v starlark.Value) error {
	if len(b.open) == 0 {
		b.result = v
		return nil
	}
	top := b.open[len(b.open)-1]
	if list, ok := top.(*starlark.List); ok {
		return list.Append(v)
	}
	return top.(*starlark.Dict).SetKey(b.key, v)
}

func (b *builder) begin(container starlark.Value) error {
	err := b.add(container)
	b.open = append(b.open, container)
	return err
}

func (b *builder) end() error {
	b.open = b.open[:len(b.open)-1]
	return nil
}

func (b *builder) Null() error              { return b.add(starlark.None) }
func (b *builder) Bool(v bool) error        { return b.add(starlark.Bool(v)) }
func (b *builder) Int(n int64) error        { return b.add(starlark.MakeInt64(n)) }
func (b *builder) Float(f float64) error    { return b.add(starlark.Float(f)) }
func (b *builder) String(s string) error    { return b.add(starlark.String(s)) }
func (b *builder) Bytes(s string) error     { return b.add(starlark.Bytes(s)) }
func (b *builder) Empty() error             { return b.add(starlark.NewList(nil)) }
func (b *builder) BeginDict(size int) error { return b.begin(starlark.NewDict(size)) }
func (b *builder) EndDict() error           { return b.end() }
func (b *builder) EndList() error           { return b.end() }

func (b *builder) BeginList(size int) error {
	return b.begin(starlark.NewList(make([]starlark.Value, 0, size)))
}

func (b *builder) Key(key string) error {
	slot := len(key)
	if key != "" {
		slot += int(key[0]) + 7*int(key[len(key)-1])
	}
	recent := &b.keys[slot%len(b.keys)]
	if known, ok := (*recent).(starlark.String); !ok || string(known) != key {
		*recent = starlark.String(key)
	}
	b.key = *recent
	return nil
}

func (b *builder) BigInt(digits string) error {
	n, ok := new(big.Int).SetString(digits, 10)
	if !ok {
		return fmt.Errorf("%.40q is not an integer", digits)
	}
	return b.add(starlark.MakeBigInt(n))
}

func (b *builder) Handle(h value.Handle) error {
	v, err := importHandle(h)
	if err != nil {
		return err
	}
	return b.add(v)
}
