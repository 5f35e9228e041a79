package intrinsic

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A sink is a builtin such as sum that takes a generator's items as they come.
// That spares a call for each: sum(x for x in xs) runs as the comprehension
// [None for x in sink.over[xs] if sink[x]], which stays empty.
type sink struct {
	unseen
	thread  *starlark.Thread
	builtin string
	set     *starlark.Set
	items   []starlark.Value
	done    bool // the answer is known
}

// HasSink reports whether a builtin can be one.
func HasSink(builtin string) bool {
	return StopsEarly(builtin) || builtin == "sum" || builtin == "min" || builtin == "max" || builtin == "set"
}

// StopsEarly reports whether a sink's loops must go through its field over.
func StopsEarly(builtin string) bool {
	return builtin == "any" || builtin == "all" || builtin == "next"
}

func newSink(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	s := &sink{thread: t, builtin: string(args[0].(starlark.String))}
	if s.builtin == "set" {
		s.set = new(starlark.Set)
	}
	return s, nil
}

// Get takes an item.
func (s *sink) Get(item starlark.Value) (_ starlark.Value, _ bool, err error) {
	const mostKept = 1 << 14
	switch s.builtin {
	case "set":
		err = s.set.Insert(item)
	case "any", "all":
		s.done = bool(item.Truth()) == (s.builtin == "any")
	case "next":
		s.items, s.done = append(s.items, item), true
	default:
		if s.items = append(s.items, item); len(s.items) == mostKept {
			s.items[0], err = s.reduce()
			s.items = s.items[:1]
		}
	}
	return starlark.False, true, err
}

func (s *sink) reduce() (starlark.Value, error) {
	return pyval.Call(s.thread, pylib.Builtin(s.builtin), starlark.Tuple{starlark.Tuple(s.items)}, nil)
}

// drain returns the builtin's result. Its arguments are the sink, the empty list, and any default.
func drain(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	switch s := args[0].(*sink); {
	case s.builtin == "set":
		return s.set, nil
	case s.builtin == "any" || s.builtin == "all":
		return starlark.Bool(s.done == (s.builtin == "any")), nil
	case s.items == nil && len(args) > 2:
		return args[2], nil
	case s.builtin != "next":
		return s.reduce()
	case s.done:
		return s.items[0], nil
	}
	return nil, pyerr.StopIteration.New()
}

func (s *sink) Attr(string) (starlark.Value, error) { return over{s}, nil }

// An over makes a loop end once its sink is done.
type over struct{ *sink }

func (o over) Get(items starlark.Value) (starlark.Value, bool, error) {
	iterable, ok := items.(starlark.Iterable)
	if !ok {
		return items, true, nil // for the interpreter to refuse
	}
	return &earlyLoop{sink: o.sink, Iterable: iterable}, true, nil
}

type earlyLoop struct {
	starlark.Iterable
	starlark.Iterator
	sink *sink
}

func (l *earlyLoop) Iterate() starlark.Iterator {
	l.Iterator = l.Iterable.Iterate()
	return l
}

func (l *earlyLoop) Next(p *starlark.Value) bool { return !l.sink.done && l.Iterator.Next(p) }
