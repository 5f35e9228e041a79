package intrinsic

import (
	"slices"
	"strings"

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

func concatenate(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	texts := make([]string, 0, 8)
	for _, v := range args {
		if text, ok := v.(starlark.String); ok {
			texts = append(texts, string(text))
			continue
		}
		text, err := pylib.Format(v, 0, "")
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return starlark.String(strings.Join(texts, "")), nil
}

// A square is x ** 2.
type square struct{ unseen }

func (square) Get(x starlark.Value) (starlark.Value, bool, error) {
	if n, ok := x.(starlark.Int); ok {
		if _, isSmall := n.Int64(); isSmall {
			return n.Mul(n), true, nil
		}
	}
	v, err := pylib.Binary(nil, syntax.STARSTAR, x, starlark.MakeInt(2))
	return v, true, err
}
