package star

import (
	"fmt"
	"slices"
	"sync/atomic"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// asDecorator lets every declared builtin that takes a function be called
// without it after an @, as in @mcp.resource(uri).
func asDecorator(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	d, ok := args[0].(*declared)
	if !ok {
		return args[0], nil
	}
	if d.f.FunctionPlace() < 0 {
		return d, nil
	}
	return starlark.NewBuiltin(d.name, func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		return threadOf(t).program.await(d, args, kwargs), nil
	}), nil
}

// An awaitingFunction is a builtin with all of its arguments but the function.
type awaitingFunction struct {
	*declared
	args    starlark.Tuple
	kwargs  []starlark.Tuple
	at      backend.Position
	applied atomic.Bool
}

func (p *program) await(d *declared, args starlark.Tuple, kwargs []starlark.Tuple) *awaitingFunction {
	w := &awaitingFunction{declared: d, args: slices.Clone(args), kwargs: slices.Clone(kwargs)}
	if p.loader != nil {
		w.at, p.awaiting = p.loader.Caller(), append(p.awaiting, w)
	}
	return w
}

// lacksOnlyItsFunction reports whether a call of d is like mcp.tool(title="x"), which a helper may return as a decorator.
func (d *declared) lacksOnlyItsFunction(args starlark.Tuple, kwargs []starlark.Tuple) bool {
	if d.f.Phase != builtin.WhileLoading || d.f.FunctionPlace() != len(args) {
		return false
	}
	name := starlark.String(d.f.Params()[len(args)].Name)
	return !slices.ContainsFunc(kwargs, func(pair starlark.Tuple) bool { return pair[0] == name })
}

func (w *awaitingFunction) CallInternal(t *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (result starlark.Value, err error) {
	if len(args) != 1 || len(kwargs) > 0 {
		return nil, pyerr.TypeError.Errorf("%s has its options already, and takes only the function\nwrite @name, with no brackets", w.name)
	}
	w.applied.Store(true)
	if place := w.f.FunctionPlace(); place <= len(w.args) {
		result, err = w.declared.CallInternal(t, slices.Concat(w.args[:place], args, w.args[place:]), w.kwargs)
	} else {
		result, err = w.declared.CallInternal(t, w.args, append(slices.Clip(w.kwargs), starlark.Tuple{starlark.String(w.f.Params()[place].Name), args[0]}))
	}
	if result == starlark.None { // it has only declared the function
		return args[0], nil
	}
	return result, err
}

// checkApplied fails for a declaration that never got its function, and so would do nothing.
func (p *program) checkApplied() error {
	for _, w := range p.awaiting {
		if !w.applied.Load() {
			return &builtin.Error{At: w.at, Message: fmt.Sprintf(
				"%s: missing the argument %s\npass it, or write this after an @, above a def", w.name, w.f.Params()[w.f.FunctionPlace()].Name)}
		}
	}
	return nil
}

func decorate(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	switch d := args[0].(type) {
	case *awaitingFunction:
		return d.CallInternal(t, args[1:], nil)
	case *declared:
		if d.f.FunctionPlace() > 0 {
			return nil, pyerr.TypeError.Errorf("%s: missing the argument %s\nwrite @%[1]s(%[2]s)", d.name, d.f.Params()[0].Name)
		}
		result, err := d.CallInternal(t, starlark.Tuple{args[1]}, nil)
		if result == starlark.None { // it has only declared the function
			return args[1], nil
		}
		return result, err
	}
	return starlark.Call(t, args[0], starlark.Tuple{args[1]}, nil)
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
