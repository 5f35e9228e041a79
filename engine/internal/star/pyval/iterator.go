package pyval

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
)

// A NextFunc returns an iterator's next item, or nil at its end.
type NextFunc func(t *starlark.Thread) (starlark.Value, error)

// An Iterator is lazy, and gives each item once.
type Iterator struct {
	kind   string
	next   NextFunc
	home   Home // for the interpreter's loops, which pass no thread
	pace   Pace
	frozen bool
	busy   bool

	kept    []starlark.Value // what Replay has taken
	failure error            // and what ended that
}

// NewIterator makes an iterator whose type has the name kind.
func NewIterator(t *starlark.Thread, kind string, next NextFunc) *Iterator {
	return &Iterator{kind: kind, next: next, home: HomeOf(t)}
}

func (it *Iterator) String() string         { return "<" + it.kind + " object>" }
func (it *Iterator) Type() string           { return it.kind }
func (it *Iterator) Held() []starlark.Value { return nil }
func (it *Iterator) Truth() starlark.Bool   { return true }
func (it *Iterator) Hash() (uint32, error)  { return starlark.String(it.kind).Hash() }

func (it *Iterator) Freeze() {
	if !it.frozen {
		it.frozen, it.next, it.home, it.kept, it.failure = true, nil, Home{}, nil, nil
	}
}

// nextAtHome is Next for a caller that has no thread.
func (it *Iterator) nextAtHome() (starlark.Value, error) {
	t := it.home.Thread()
	if t == nil && it.next != nil {
		return nil, pyerr.RuntimeError.Errorf("this %s has outlived the function that made it\nwrite list(...) of it", it.kind)
	}
	return it.Next(t)
}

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
		item, err := it.nextAtHome()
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
	item, err := l.it.nextAtHome()
	if err != nil {
		panic(escape{l.it.withPlace(err)})
	}
	if item != nil {
		*p = item
	}
	return item != nil
}

// withPlace passes err through a call, which records the place.
func (it *Iterator) withPlace(err error) error {
	if t := it.home.Thread(); t != nil {
		_, err = starlark.Call(t, starlark.NewBuiltin(it.kind, func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
			return nil, err
		}), nil, nil)
	}
	return err
}

// Recover, deferred, receives the error of Check, or of an Iterator that the interpreter was looping over.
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
