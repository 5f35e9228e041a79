package pydata

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A deque holds its items in a ring.
type deque struct {
	pyval.Mutable
	ring        []starlark.Value
	first, size int
	most        int // -1 for no limit
}

func newDeque(a pyval.Args) starlark.Value {
	d := &deque{most: a.IntOr(1, -1)}
	if a.Given(1) != nil && d.most < 0 {
		a.Raise(pyerr.ValueError, "maxlen cannot be negative")
	}
	if a.Get(0) != nil {
		for item := range a.All(a.Iterable(0)) {
			d.push(item, false)
		}
	}
	return d
}

func (d *deque) Type() string               { return "deque" }
func (d *deque) Truth() starlark.Bool       { return d.size > 0 }
func (d *deque) Hash() (uint32, error)      { return pyval.Unhashable(d) }
func (d *deque) Len() int                   { return d.size }
func (d *deque) Index(i int) starlark.Value { return *d.slot(i) }
func (d *deque) Iterate() starlark.Iterator { return starlark.Tuple(d.Held()).Iterate() }
func (d *deque) slot(i int) *starlark.Value { return &d.ring[(d.first+i)%len(d.ring)] }

func (d *deque) Held() []starlark.Value {
	items := make([]starlark.Value, d.size)
	for i := range items {
		items[i] = d.Index(i)
	}
	return items
}

func (d *deque) String() string {
	return d.Print(func() string {
		if d.most >= 0 {
			return fmt.Sprintf("deque(%v, maxlen=%d)", starlark.NewList(d.Held()), d.most)
		}
		return fmt.Sprintf("deque(%v)", starlark.NewList(d.Held()))
	})
}

func (d *deque) Has(wanted starlark.Value) (bool, error) { return starlark.Tuple(d.Held()).Has(wanted) }

func (d *deque) SetIndex(i int, v starlark.Value) (err error) {
	defer pyval.Recover(&err)
	d.Change("deque")
	*d.slot(i) = v
	return nil
}

func (d *deque) DeleteAt(i int) { d.refill(slices.Delete(d.Held(), i, i+1)) }

func (d *deque) CompareSameType(op syntax.Token, y starlark.Value, depth int) (bool, error) {
	if other, ok := y.(*deque); ok {
		return starlark.CompareDepth(op, starlark.Tuple(d.Held()), starlark.Tuple(other.Held()), depth)
	}
	return pyval.Unlike(op, d, y)
}

func (d *deque) refill(items []starlark.Value) {
	d.Change("deque")
	d.ring, d.first, d.size = items, 0, len(items)
}

func (d *deque) push(item starlark.Value, left bool) {
	d.Change("deque")
	if d.size == len(d.ring) {
		d.ring, d.first = append(d.Held(), make([]starlark.Value, d.size+4)...), 0
	}
	if d.size++; left {
		d.first = (d.first + len(d.ring) - 1) % len(d.ring)
		*d.slot(0) = item
	} else {
		*d.slot(d.size - 1) = item
	}
	if d.most >= 0 && d.size > d.most {
		d.pop(!left)
	}
}

func (d *deque) pop(left bool) (item starlark.Value) {
	if d.Change("deque"); d.size == 0 {
		pyval.Raise(pyerr.IndexError, "pop from an empty deque")
	}
	d.size--
	slot := d.slot(d.size)
	if left {
		slot, d.first = d.slot(0), (d.first+1)%len(d.ring)
	}
	item, *slot = *slot, nil
	return item
}

var dequeMembers pyval.Lazy[pyval.Table]

func (d *deque) Methods() pyval.Table { return dequeMembers.Get(dequeMethods) }

func (d *deque) Attr(name string) (starlark.Value, error) {
	return d.Methods().Attr(d, name)
}
func (d *deque) AttrNames() []string { return d.Methods().Names() }

func dequeMethods() pyval.Table {
	self := func(a pyval.Args) *deque { return a.Self.(*deque) }
	isLeft := func(a pyval.Args) bool { return strings.HasSuffix(a.Name(), "left") }
	push := func(a pyval.Args) starlark.Value {
		self(a).push(a.Get(0), isLeft(a))
		return nil
	}
	extend := func(a pyval.Args) starlark.Value {
		for item := range a.All(a.Iterable(0)) {
			self(a).push(item, isLeft(a))
		}
		return nil
	}
	pop := func(a pyval.Args) starlark.Value { return self(a).pop(isLeft(a)) }
	asList := func(a pyval.Args) starlark.Value {
		d, list := self(a), starlark.NewList(self(a).Held())
		if a.Name() == "insert" && d.size == d.most {
			a.Raise(pyerr.IndexError, "the deque is full")
		}
		a.Call(pyval.Must(pycore.GetAttr(list, a.Name())), a.Positional...)
		d.refill(slices.Collect(list.Elements()))
		return nil
	}
	return pyval.NewTable(pyval.Defs{
		"append(item)": push, "appendleft(item)": push, "extend(iterable)": extend, "extendleft(iterable)": extend,
		"pop()": pop, "popleft()": pop, "count(value)": pycore.Count, "index(value, start=, stop=)": pycore.Index,
		"clear()": asList, "remove(value)": asList, "reverse()": asList, "insert(index, item)": asList,
		"copy()": func(a pyval.Args) starlark.Value {
			return &deque{ring: self(a).Held(), size: self(a).size, most: self(a).most}
		},
		"maxlen": func(a pyval.Args) starlark.Value {
			if self(a).most < 0 {
				return nil
			}
			return starlark.MakeInt(self(a).most)
		},
		"rotate(n=)": func(a pyval.Args) starlark.Value {
			d := self(a)
			n := a.IntOr(0, 1) % max(1, d.size)
			for range max(n, -n) {
				d.push(d.pop(n < 0), n > 0)
			}
			return nil
		},
	})
}
