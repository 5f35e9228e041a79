package intrinsic

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
)

func binary(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return pylib.Binary(t, syntax.Token(toInt(args[0])), args[1], args[2])
}

func compare(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	holds, err := pylib.Compare(syntax.Token(toInt(args[0])), args[1], args[2])
	return starlark.Bool(holds), err
}

func is(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return starlark.Bool(pylib.Is(args[0], args[1])), nil
}

func typeIs(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	classes := args[1:]
	switch several := args[1].(type) {
	case starlark.Tuple:
		classes = several
	case *starlark.List:
		classes = slices.Collect(several.Elements())
	}
	return starlark.Bool(slices.ContainsFunc(classes, func(class starlark.Value) bool { return pylib.TypeIs(args[0], class) })), nil
}

func format(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	text, err := pylib.Format(args[0], byte(toInt(args[1])), string(args[2].(starlark.String)))
	return starlark.String(text), err
}
