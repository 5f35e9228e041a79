package star

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// asDecorator lets every declared builtin that takes a function be called
// without it after an @, as in @mcp.resource(uri).
func asDecorator(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	d, ok := args[0].(*declared)
	if !ok {
		return args[0], nil
	}
	place := d.f.FunctionPlace()
	if place < 0 {
		return d, nil
	}
	return starlark.NewBuiltin(d.name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return &awaitingFunction{d, place, slices.Clone(args), slices.Clone(kwargs)}, nil
	}), nil
}

// An awaitingFunction is a builtin with all of its arguments but the function.
type awaitingFunction struct {
	*declared
	place  int
	args   starlark.Tuple
	kwargs []starlark.Tuple
}

func decorate(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (result starlark.Value, err error) {
	fn := args[1]
	switch d := args[0].(type) {
	case *awaitingFunction:
		if d.place <= len(d.args) {
			result, err = d.CallInternal(t, slices.Insert(d.args, d.place, fn), d.kwargs)
		} else {
			result, err = d.CallInternal(t, d.args, append(d.kwargs, starlark.Tuple{starlark.String(d.f.Params()[d.place].Name), fn}))
		}
	case *declared:
		if d.f.FunctionPlace() > 0 {
			return nil, pyerr.TypeError.Errorf("%s: missing the argument %s\nwrite @%[1]s(%[2]s)", d.name, d.f.Params()[0].Name)
		}
		result, err = d.CallInternal(t, starlark.Tuple{fn}, nil)
	default:
		return starlark.Call(t, d, starlark.Tuple{fn}, nil)
	}
	if result == starlark.None { // it has only declared the function
		return fn, nil
	}
	return result, err
}

// unwrap returns the function that fn stands for, after functools.wraps.
func unwrap(fn starlark.Value) starlark.Value {
	for {
		wrapped, ok := fn.(pyval.Wrapped)
		if !ok {
			return fn
		}
		fn = wrapped.Original
	}
}

// hiddenBy names the function whose parameters are lost, if fn is a wrapper that takes any arguments.
func hiddenBy(fn *starlark.Function) string {
	if namedParams(fn) > 0 || fn.NumParams() == 0 {
		return ""
	}
	for i := range fn.NumFreeVars() {
		_, captured := fn.FreeVar(i)
		if inner, ok := unwrap(captured).(*starlark.Function); ok && namedParams(inner) > 0 {
			return inner.Name()
		}
	}
	return ""
}
