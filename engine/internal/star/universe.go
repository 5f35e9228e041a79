package star

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// This file holds the functions that Starlark has, but with less than Python's
// users expect. Each adapts its arguments and calls the original.

// show is str and repr.
func show(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) == 1 {
		if s, ok := respelt(args[0]).(spelling); ok {
			args = starlark.Tuple{s}
		}
	}
	return callOriginal(t, b, args, kwargs)
}

// parseNumber is int and float. A line from a file or a program ends in a newline.
func parseNumber(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) > 0 {
		if text, ok := args[0].(starlark.String); ok {
			args = append(starlark.Tuple{starlark.String(strings.TrimSpace(string(text)))}, args[1:]...)
		}
	}
	return callOriginal(t, b, args, kwargs)
}

func enumerate(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var items, start starlark.Value = nil, starlark.MakeInt(0)
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "iterable", &items, "start?", &start); err != nil {
		return nil, err
	}
	return callOriginal(t, b, starlark.Tuple{items, start}, nil)
}

// extreme is min and max.
func extreme(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	i := slices.IndexFunc(kwargs, func(pair starlark.Tuple) bool { return pair[0] == starlark.String("default") })
	if i >= 0 && len(args) == 1 {
		if items, ok := args[0].(starlark.Sequence); ok && items.Len() == 0 {
			return kwargs[i][1], nil
		}
		kwargs = slices.Delete(slices.Clone(kwargs), i, i+1)
	}
	return callOriginal(t, b, args, kwargs)
}
