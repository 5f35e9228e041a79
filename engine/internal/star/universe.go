package star

import (
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// This file holds the global functions that speak to the call.

func printValues(t *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	separator, end, flush := " ", "\n", false
	var file starlark.Value
	if err := starlark.UnpackArgs(b.Name(), nil, kwargs, "sep??", &separator, "end??", &end, "flush??", &flush, "file??", &file); err != nil {
		return nil, err
	}
	text := join(args, separator) + end
	if file == nil {
		threadOf(t).call.Write(text)
		return starlark.None, nil
	}
	write, err := pycore.GetAttr(file, "write")
	if err == nil {
		_, err = starlark.Call(t, write, starlark.Tuple{starlark.String(text)}, nil)
	}
	return starlark.None, err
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
		texts[i] = pyval.Str(v)
	}
	return strings.Join(texts, separator)
}
