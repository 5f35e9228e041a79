package pylib

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// An adapter converts a value as adapter[x], which is far quicker than a call.
type adapter struct {
	pyval.Immutable
	convert func(starlark.Value) starlark.Value
}

func (a *adapter) String() string        { return "<adapter>" }
func (a *adapter) Type() string          { return "adapter" }
func (a *adapter) Hash() (uint32, error) { return pyval.Unhashable(a) }

func (a *adapter) Get(x starlark.Value) (starlark.Value, bool, error) { return a.convert(x), true, nil }

// Number adapts a bool for arithmetic.
func Number() starlark.Value { return &adapter{convert: pyval.Number} }

// PercentLeft adapts the left side of a %.
func PercentLeft() starlark.Value {
	return &adapter{convert: func(x starlark.Value) starlark.Value {
		if _, isText := x.(starlark.String); isText {
			return pycore.Template{Value: x}
		}
		return x
	}}
}

// Iterable adapts what a loop goes over: a string gives its characters, and a list may change meanwhile.
func Iterable() starlark.Value { return &adapter{convert: forLoop} }

// Snapshot is Iterable for a loop that may assign to the items of the dict that it goes over.
func Snapshot() starlark.Value {
	return &adapter{convert: func(x starlark.Value) starlark.Value {
		if d, ok := pyval.Plain(x).(*starlark.Dict); ok {
			return liveDict{d}
		}
		return forLoop(x)
	}}
}

// Rows is Iterable for a loop that takes each item apart.
func Rows() starlark.Value {
	return &adapter{convert: func(x starlark.Value) starlark.Value {
		if list, ok := x.(*starlark.List); ok {
			return listOfRows{list}
		}
		if items, ok := pyval.Iterable(x).(starlark.Iterable); ok {
			return &rows{Iterable: items}
		}
		return x
	}}
}

type listOfRows struct{ *starlark.List }

func (l listOfRows) Iterate() starlark.Iterator { return &listLoop{list: l.List, ofRows: true} }

// A rows serves one loop.
type rows struct {
	starlark.Iterable
	starlark.Iterator
}

func (r *rows) Iterate() starlark.Iterator {
	r.Iterator = r.Iterable.Iterate()
	return r
}

func (r *rows) Next(p *starlark.Value) bool {
	if !r.Iterator.Next(p) {
		return false
	}
	*p = pyval.Iterable(*p)
	return true
}

// Addend adapts the right side of a +=, so that a list takes a string's characters.
func Addend() starlark.Value {
	return &adapter{convert: func(x starlark.Value) starlark.Value {
		if _, isText := x.(starlark.String); isText {
			return addend{pyval.Iterable(x).(starlark.Iterable), x}
		}
		return x
	}}
}

type addend struct {
	starlark.Iterable
	text starlark.Value
}

// Binary is for a left side that is no list after all.
func (a addend) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	return starlark.Binary(op, left, a.text)
}

func forLoop(x starlark.Value) starlark.Value {
	if list, ok := x.(*starlark.List); ok {
		return liveList{list}
	}
	return pyval.Iterable(x)
}

type liveList struct{ *starlark.List }

func (l liveList) Iterate() starlark.Iterator { return &listLoop{list: l.List} }

type listLoop struct {
	list   *starlark.List
	next   int
	ofRows bool
}

func (l *listLoop) Done() {}

func (l *listLoop) Next(p *starlark.Value) bool {
	if l.next >= l.list.Len() {
		return false
	}
	if *p = l.list.Index(l.next); l.ofRows {
		if _, isTuple := (*p).(starlark.Tuple); !isTuple {
			*p = pyval.Iterable(*p)
		}
	}
	l.next++
	return true
}

type liveDict struct{ *starlark.Dict }

func (d liveDict) Iterate() starlark.Iterator { return &dictLoop{d.Dict, d.Keys(), 0} }

type dictLoop struct {
	dict *starlark.Dict
	keys []starlark.Value
	next int
}

func (l *dictLoop) Done() {}

func (l *dictLoop) Next(p *starlark.Value) bool {
	if l.dict.Len() != len(l.keys) {
		pyval.Raise(pyerr.RuntimeError, "the dict changed size during iteration")
	}
	if l.next == len(l.keys) {
		return false
	}
	*p = l.keys[l.next]
	l.next++
	return true
}
