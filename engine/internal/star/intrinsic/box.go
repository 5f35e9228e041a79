package intrinsic

import (
	"fmt"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

// A Box holds a variable. Its one field has the variable's name.
type Box struct {
	unseen
	Value  starlark.Value // nil until it is set
	scope  string
	frozen bool
}

func boxMaker(scope string) function {
	return func(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		b := &Box{scope: scope}
		if len(args) > 0 {
			b.Value = args[0]
		}
		return b, nil
	}
}

func (b *Box) Freeze()                { b.frozen = true }
func (b *Box) Held() []starlark.Value { return []starlark.Value{b.Value} }

func (b *Box) Attr(name string) (starlark.Value, error) {
	if b.Value == nil {
		return nil, fmt.Errorf("%s variable %s referenced before assignment", b.scope, name)
	}
	return b.Value, nil
}

func (b *Box) SetField(name string, v starlark.Value) error {
	if b.frozen {
		return fmt.Errorf("cannot assign to the frozen variable %s\n%s", name, pysrc.StoreAdvice)
	}
	b.Value = v
	return nil
}

func fillBox(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	return args[2], args[0].(*Box).SetField(string(args[1].(starlark.String)), args[2])
}

func emptyBox(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	b, name := args[0].(*Box), string(args[1].(starlark.String))
	if _, err := b.Attr(name); err != nil {
		return nil, err
	}
	return starlark.None, b.SetField(name, nil)
}
