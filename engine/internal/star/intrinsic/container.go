package intrinsic

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func spread(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	var all []starlark.Value
	for _, part := range args[0].(starlark.Tuple) {
		items, err := pyval.Items(t, part)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
	}
	return starlark.NewList(all), nil
}

func merger(mayRepeat bool) function {
	return func(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		merged := new(starlark.Dict)
		for _, part := range args[0].(starlark.Tuple) {
			mapping, ok := part.(starlark.IterableMapping)
			if !ok {
				return nil, pyerr.TypeError.Errorf("** takes a dict, not a %s", part.Type())
			}
			for key, v := range starlark.Entries(mapping) {
				size := merged.Len()
				if err := merged.SetKey(key, v); err != nil {
					return nil, err
				}
				if !mayRepeat && merged.Len() == size {
					return nil, pyerr.TypeError.Errorf("got multiple values for keyword argument %s", key)
				}
			}
		}
		return merged, nil
	}
}

func makeTuple(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	items, err := pyval.Items(t, args[0])
	return starlark.Tuple(items), err
}

func makeSet(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	set := new(starlark.Set)
	return set, pyval.Each(t, args[0], func(item starlark.Value) (bool, error) { return true, set.Insert(item) })
}

func unpack(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	items, err := pyval.Items(t, args[0])
	if err != nil {
		return nil, err
	}
	before, after := toInt(args[1]), toInt(args[2])
	if len(items) < before+after {
		return nil, pyerr.ValueError.Errorf("not enough values to unpack (expected at least %d, got %d)", before+after, len(items))
	}
	end := len(items) - after
	return starlark.Tuple(slices.Concat(items[:before], []starlark.Value{starlark.NewList(items[before:end:end])}, items[end:])), nil
}

// A slice is x[low:high:step] as the target of an assignment.
type slice struct {
	unseen
	thread             *starlark.Thread
	x, low, high, step starlark.Value
}

func newSlice(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return &slice{thread: t, x: args[0], low: args[1], high: args[2], step: args[3]}, nil
}

func (s *slice) Attr(string) (starlark.Value, error) {
	return nil, pyerr.TypeError.Errorf("a slice takes only a plain =\nwrite items[i:j] = items[i:j] + more")
}

func (s *slice) SetField(_ string, items starlark.Value) error {
	return pylib.SetSlice(s.thread, s.x, s.low, s.high, s.step, items)
}

func delItem(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return starlark.None, pylib.DelItem(args[0], args[1])
}

func delSlice(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return starlark.None, pylib.DelSlice(args[0], args[1], args[2], args[3])
}
