package intrinsic

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

type skip struct{ unseen }

func generator(nested bool) function {
	return func(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		items, err := pyval.Iter(t, args[0])
		if err != nil {
			return nil, err
		}
		step, argument := args[1], make(starlark.Tuple, 1)
		var inner *pyval.Iterator
		return pyval.NewIterator(t, "generator", func(t *starlark.Thread) (v starlark.Value, err error) {
			for {
				if inner != nil {
					if v, err = inner.Next(t); v != nil || err != nil {
						return v, err
					}
				}
				if argument[0], err = items.Next(t); argument[0] == nil || err != nil {
					return nil, err
				}
				if v, err = pyval.Call(t, step, argument, nil); err != nil {
					return nil, err
				}
				if _, skipped := v.(skip); !skipped && !nested {
					return v, nil
				}
				inner, _ = v.(*pyval.Iterator)
			}
		}), nil
	}
}
