package star

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// This file holds the functions that Starlark has, but with less than Python's
// users expect. Most adapt their arguments and call the original.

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

func printValues(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	separator, end, flush := " ", "\n", false
	if err := starlark.UnpackArgs(b.Name(), nil, kwargs, "sep??", &separator, "end??", &end, "flush??", &flush); err != nil {
		return nil, err
	}
	threadOf(t).call.Write(join(args, separator) + end)
	return starlark.None, nil
}

func fail(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	separator := " "
	if err := starlark.UnpackArgs(b.Name(), nil, kwargs, "sep??", &separator); err != nil {
		return nil, err
	}
	if len(args) == 0 {
		return nil, failure("failed")
	}
	return nil, failure(join(args, separator))
}

func join(values starlark.Tuple, separator string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		var isText bool
		if texts[i], isText = starlark.AsString(v); !isText {
			texts[i] = respelt(v).String()
		}
	}
	return strings.Join(texts, separator)
}
