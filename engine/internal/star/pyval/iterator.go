package pyval

import (
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
)

// A NextFunc returns an iterator's next item, or nil at its end.
type NextFunc func(t *starlark.Thread) (starlark.Value, error)

// An Iterator is lazy, and gives each item once.
type Iterator struct {
	kind   string
	next   NextFunc
	thread *starlark.Thread // for the interpreter's loops, which pass none
	pace   Pace
	frozen bool
	busy   bool
}

// NewIterator makes an iterator whose type has the name kind.
func NewIterator(t *starlark.Thread, kind string, next NextFunc) *Iterator {
	return &Iterator{kind: kind, next: next, thread: t}
}

func (it *Iterator) String() string         { return "<" + it.kind + " object>" }
func (it *Iterator) Type() string           { return it.kind }
func (it *Iterator) Freeze()                { it.frozen, it.next, it.thread = true, nil, nil }
func (it *Iterator) Held() []starlark.Value { return nil }
func (it *Iterator) Truth() starlark.Bool   { return true }
func (it *Iterator) Hash() (uint32, error)  { return starlark.String(it.kind).Hash() }

// Next returns the next item, or nil.
func (it *Iterator) Next(t *starlark.Thread) (starlark.Value, error) {
	switch {
	case it.frozen:
		return nil, pyerr.TypeError.Errorf("a global %s cannot be used once the script has loaded\nkeep list(...) of it, or make it inside the function", it.kind)
	case it.next == nil:
		return nil, nil
	case it.busy:
		return nil, pyerr.ValueError.Errorf("%s already executing", it.kind)
	}
	if err := it.pace.Step(t); err != nil {
		return nil, err
	}
	it.busy = true
	defer func() { it.busy = false }()
	item, err := it.next(t)
	if item == nil && err == nil {
		it.next = nil
	}
	return item, err
}

// Has is the operator in.
func (it *Iterator) Has(wanted starlark.Value) (bool, error) {
	for {
		item, err := it.Next(it.thread)
		if item == nil || err != nil {
			return false, err
		}
		if same, err := starlark.Equal(item, wanted); same || err != nil {
			return same, err
		}
	}
}

func (it *Iterator) Iterate() starlark.Iterator { return loop{it} }

// A loop is the interpreter's view of an Iterator. Its Next cannot return an
// error, so it panics with one, and Recover makes that an error again.
type loop struct{ it *Iterator }

type escape struct{ err error }

func (l loop) Done() {}

func (l loop) Next(p *starlark.Value) bool {
	item, err := l.it.Next(l.it.thread)
	if err != nil {
		if t := l.it.thread; t != nil { // a call records the place
			_, err = starlark.Call(t, starlark.NewBuiltin(l.it.kind, func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
				return nil, err
			}), nil, nil)
		}
		panic(escape{err})
	}
	if item != nil {
		*p = item
	}
	return item != nil
}

// Recover, deferred, receives the error of an Iterator that the interpreter was looping over.
func Recover(err *error) {
	switch reason := recover().(type) {
	case nil:
	case escape:
		*err = reason.err
	default:
		panic(reason)
	}
}

// Call is starlark.Call, for a caller that handles errors.
func Call(t *starlark.Thread, fn starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) (_ starlark.Value, err error) {
	defer Recover(&err)
	return starlark.Call(t, fn, args, kwargs)
}

// A Source is a value, such as a file, that is read through its one Iterator.
type Source interface{ Iterator() *Iterator }

// Iter is Python's iter.
func Iter(t *starlark.Thread, v starlark.Value) (*Iterator, error) {
	var next NextFunc
	i := 0
	switch v := v.(type) {
	case *Iterator:
		return v, nil
	case Source:
		return v.Iterator(), nil
	case starlark.String:
		next = func(*starlark.Thread) (starlark.Value, error) {
			if i == len(v) {
				return nil, nil
			}
			item, size := firstCharacter(string(v[i:]))
			i += size
			return item, nil
		}
	case starlark.Bytes:
		return Iter(t, Iterable(v))
	case starlark.Indexable: // unlike Iterate, this leaves a list free to change if the loop is abandoned
		next = func(*starlark.Thread) (starlark.Value, error) {
			if i++; i > v.Len() {
				return nil, nil
			}
			return v.Index(i - 1), nil
		}
	case starlark.Iterable:
		items, err := Items(t, v)
		if err != nil {
			return nil, err
		}
		return Iter(t, starlark.Tuple(items))
	default:
		return nil, notIterable(v)
	}
	return NewIterator(t, "iterator", next), nil
}

func notIterable(v starlark.Value) error {
	return pyerr.TypeError.Errorf("%s value is not iterable", v.Type())
}

// Each calls visit with v's items until it returns false or an error.
func Each(t *starlark.Thread, v starlark.Value, visit func(starlark.Value) (bool, error)) error {
	if source, ok := v.(Source); ok {
		v = source.Iterator()
	}
	if it, ok := v.(*Iterator); ok {
		for {
			item, err := it.Next(t)
			if item == nil || err != nil {
				return err
			}
			if more, err := visit(item); !more || err != nil {
				return err
			}
		}
	}
	items := starlark.Iterate(Iterable(v))
	if items == nil {
		return notIterable(v)
	}
	defer items.Done()
	var pace Pace
	var item starlark.Value
	for items.Next(&item) {
		if err := pace.Step(t); err != nil {
			return err
		}
		if more, err := visit(item); !more || err != nil {
			return err
		}
	}
	return nil
}

// Items returns v's items in a new slice.
func Items(t *starlark.Thread, v starlark.Value) ([]starlark.Value, error) {
	items := make([]starlark.Value, 0, max(0, starlark.Len(v)))
	switch v := v.(type) {
	case starlark.Tuple:
		return append(items, v...), nil
	case *starlark.List:
		for i := range v.Len() {
			items = append(items, v.Index(i))
		}
		return items, nil
	}
	err := Each(t, v, func(item starlark.Value) (bool, error) {
		items = append(items, item)
		return true, nil
	})
	return items, err
}

// Iterable makes a string or bytes fit for the interpreter's loops, and returns anything else as it is.
func Iterable(v starlark.Value) starlark.Value {
	switch v := v.(type) {
	case starlark.String:
		return characters{v}
	case starlark.Bytes:
		items := make(starlark.Tuple, len(v))
		for i := range len(v) {
			items[i] = starlark.MakeInt(int(v[i]))
		}
		return items
	}
	return v
}

type characters struct{ starlark.Value }

func (c characters) Iterate() starlark.Iterator {
	return &characterLoop{string(c.Value.(starlark.String))}
}

type characterLoop struct{ rest string }

func (l *characterLoop) Done() {}

func (l *characterLoop) Next(p *starlark.Value) bool {
	if l.rest == "" {
		return false
	}
	item, size := firstCharacter(l.rest)
	*p, l.rest = item, l.rest[size:]
	return true
}

func firstCharacter(text string) (starlark.Value, int) {
	_, size := utf8.DecodeRuneInString(text)
	return starlark.String(text[:size]), size
}
