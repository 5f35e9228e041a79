package intrinsic

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/engine/internal/star/shortcut"
)

// A sink is a builtin such as sum that takes a generator's items as they come.
// That spares a call for each: sum(x for x in xs) runs as the comprehension
// [None for x in sink.over[xs] if sink[x]], which stays empty.
type sink struct {
	unseen
	thread  *starlark.Thread
	builtin string
	step    *shortcut.Step // may be nil
	set     *starlark.Set
	items   []starlark.Value
	done    bool // the answer is known
}

// mostKept is how many items a sum, a min or a max holds before it reduces them.
const mostKept = 1 << 14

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
	if len(args) > 1 {
		s.step = args[1].(*shortcut.Step)
	}
	if s.builtin == "set" {
		s.set = new(starlark.Set)
	}
	return s, nil
}

// Get takes an item.
func (s *sink) Get(item starlark.Value) (_ starlark.Value, _ bool, err error) {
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
	case len(s.items) == 0 && len(args) > 2:
		return args[2], nil
	case s.builtin != "next":
		return s.reduce()
	case s.done:
		return s.items[0], nil
	}
	return nil, pyerr.StopIteration.New()
}

func (s *sink) Attr(string) (starlark.Value, error) { return over{s}, nil }

// An over makes a loop end once its sink is done, and feeds the sink what its step can tell.
type over struct{ *sink }

func (o over) Get(items starlark.Value) (starlark.Value, bool, error) {
	iterable, ok := items.(starlark.Iterable)
	if !ok {
		return items, true, nil // for the interpreter to refuse
	}
	if n := starlark.Len(items); o.step != nil && o.set == nil && !StopsEarly(o.builtin) && n > 0 {
		o.items = make([]starlark.Value, 0, min(n, mostKept))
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

// Next leaves the interpreter an item now and then, so that it notices a cancellation.
func (l *earlyLoop) Next(p *starlark.Value) bool {
	const mostInARow = 64
	for n := 0; !l.sink.done && l.Iterator.Next(p); n++ {
		if n == mostInARow || !l.sink.takesAlone(*p) {
			return true
		}
	}
	return false
}

// takesAlone reports whether the sink has dealt with an item of its loop.
func (s *sink) takesAlone(item starlark.Value) bool {
	if s.step == nil || len(s.items) == mostKept-1 { // only the interpreter can report an error of reduce
		return false
	}
	given, known := s.step.Take(item)
	if given == nil {
		return known
	}
	_, _, err := s.Get(given)
	return err == nil
}
