package star

import (
	"fmt"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// export presents a Starlark value to Go, without copying it.
func (p *program) export(v starlark.Value) value.Value {
	switch v := v.(type) {
	case starlark.String:
		return value.String(v)
	case starlark.Int:
		if n, ok := v.Int64(); ok {
			return value.Int(n)
		}
		return value.BigInt(v.String())
	case starlark.NoneType:
		return value.Null{}
	case starlark.Bool:
		return value.Bool(v)
	case starlark.Float:
		return value.Float(v)
	case starlark.Bytes:
		return value.Bytes(v)
	case object:
		return v.Object
	}
	p.share(v)
	switch x := v.(type) {
	case *starlark.Dict, *starlark.List:
	case pyval.Exporter:
		return standIn{p.export(x.Export()), v}
	case starlark.Callable:
		return &function{program: p, callable: x}
	}
	if items, ok := v.(starlark.Iterable); ok {
		return &collection{p, items}
	}
	return opaque{v}
}

// A standIn is a record, a date or the like, as plain data. It turns back into the original.
type standIn struct {
	value.Value
	original starlark.Value
}

// TypeName lets an error say "got a datetime".
func (s standIn) TypeName() string { return s.original.Type() }

// A broken is the place where a generator failed.
type broken struct{ err error }

func (b broken) Kind() value.Kind      { return value.KindString }
func (b broken) Walk(value.Sink) error { return b.err }

// An opaque is a value that only Starlark has a use for, such as a module.
type opaque struct{ v starlark.Value }

func (o opaque) Kind() value.Kind        { return value.KindHandle }
func (o opaque) Walk(s value.Sink) error { return s.Handle(o) }
func (o opaque) TypeName() string        { return o.v.Type() }

// A collection is a dict, or anything else with items: a list, tuple, set or range.
type collection struct {
	program *program
	v       starlark.Iterable
}

func (c *collection) Kind() value.Kind {
	if _, ok := pyval.Plain(c.v).(*starlark.Dict); ok {
		return value.KindDict
	}
	return value.KindList
}

func (c *collection) Items() (items []value.Value) {
	var err error
	defer func() {
		if err != nil {
			items = append(items, broken{err})
		}
	}()
	defer pyval.Recover(&err)
	for item := range starlark.Elements(pyval.Replay(c.v)) {
		items = append(items, c.program.export(item))
	}
	return items
}

func (c *collection) Walk(sink value.Sink) (err error) {
	defer pyval.Recover(&err)
	w := walker{program: c.program, sink: sink}
	return w.walk(c.v)
}

type walker struct {
	program *program
	sink    value.Sink
	trail   value.Trail
}

// walk repeats export's common cases, because boxing each of them would allocate.
func (w *walker) walk(v starlark.Value) error {
	switch x := v.(type) {
	case starlark.String:
		return w.sink.String(string(x))
	case starlark.Int:
		if n, ok := x.Int64(); ok {
			return w.sink.Int(n)
		}
	case starlark.Float:
		return w.sink.Float(float64(x))
	case *starlark.Dict:
		return w.dict(x)
	case *starlark.List:
		return w.list(x, x)
	case starlark.Tuple:
		return w.list(v.(starlark.Indexable), nil)
	case pyval.Exporter:
		return w.walk(x.Export())
	case pyval.Variant:
		return w.walk(x.Plain())
	case starlark.Iterable:
		return w.iterable(x)
	}
	return w.program.export(v).Walk(w.sink)
}

// list walks items. identity is the list itself if it could hold itself.
func (w *walker) list(items starlark.Indexable, identity any) error {
	if err := w.trail.Enter(identity); err != nil {
		return err
	}
	if err := w.sink.BeginList(items.Len()); err != nil {
		return err
	}
	for i := range items.Len() {
		if err := w.walk(items.Index(i)); err != nil {
			return value.AtIndex(err, i)
		}
	}
	w.trail.Leave()
	return w.sink.EndList()
}

func (w *walker) iterable(items starlark.Iterable) error {
	if err := w.trail.Enter(nil); err != nil {
		return err
	}
	if err := w.sink.BeginList(0); err != nil { // a range may be too long to make room for
		return err
	}
	iterator := pyval.Replay(items).Iterate()
	defer iterator.Done()
	var item starlark.Value
	for i := 0; iterator.Next(&item); i++ {
		if err := w.walk(item); err != nil {
			return value.AtIndex(err, i)
		}
	}
	w.trail.Leave()
	return w.sink.EndList()
}

func (w *walker) dict(d *starlark.Dict) error {
	if err := w.trail.Enter(d); err != nil {
		return err
	}
	if err := w.sink.BeginDict(d.Len()); err != nil {
		return err
	}
	for k, item := range d.Entries() {
		if _, isString := k.(starlark.String); !isString {
			if strict, ok := w.sink.(value.StrictSink); ok {
				return strict.KeyIsNotString()
			}
		}
		key, err := keyText(d, k)
		if err == nil {
			err = w.sink.Key(key)
		}
		if err != nil {
			return err
		}
		if err := w.walk(item); err != nil {
			return value.AtKey(err, key)
		}
	}
	w.trail.Leave()
	return w.sink.EndDict()
}

// keyText spells a key of d as Python's json module would.
func keyText(d *starlark.Dict, key starlark.Value) (string, error) {
	var text string
	switch key := key.(type) {
	case starlark.String:
		return string(key), nil
	case starlark.Int, starlark.Float:
		text = pyval.Repr(key)
	case starlark.Bool:
		text = fmt.Sprint(bool(key))
	case starlark.NoneType:
		text = "null"
	case pyval.Exporter:
		return keyText(d, key.Export())
	default:
		return "", fmt.Errorf("a key must be a string or a number, not a %s", key.Type())
	}
	if _, taken, _ := d.Get(starlark.String(text)); taken {
		return "", fmt.Errorf("the keys %s and %q would become the same string", key, text)
	}
	return text, nil
}
