package star

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A function is anything callable, as a builtin.Function.
type function struct {
	program  *program
	callable starlark.Callable
	shapes   []*record.Shape // by parameter, for those whose argument must become a record or the like
}

func (f *function) Kind() value.Kind        { return value.KindHandle }
func (f *function) Walk(s value.Sink) error { return s.Handle(f) }
func (f *function) TypeName() string        { return "function" }

func (f *function) Call(c *builtin.Call, args ...value.Value) (result value.Value, err error) {
	isOutermost := c.Thread == nil
	err = f.program.onThread(c, func(t *thread) error {
		positional, err := importAll(args)
		if err == nil {
			result, err = f.call(t, positional, nil, isOutermost)
		}
		return err
	})
	return result, err
}

func (f *function) CallNamed(c *builtin.Call, args value.Dict) (result value.Value, err error) {
	err = f.program.onThread(c, func(t *thread) error {
		// A Starlark function copies its arguments before it runs, so even a
		// nested call can reuse the slice.
		positional, named, err := f.arrange(t, args)
		if err == nil {
			t.args = positional
			result, err = f.call(t, positional, named, true)
		}
		clear(positional)
		return err
	})
	return result, err
}

// call can drain a generator that is returned, which cannot run once the thread is gone.
func (f *function) call(t *thread, positional starlark.Tuple, named []starlark.Tuple, drains bool) (value.Value, error) {
	result, err := pyval.Call(&t.Thread, f.callable, positional, named)
	if lazy, ok := result.(*pyval.Iterator); ok && drains {
		result, err = pyval.Call(&t.Thread, pylib.Builtin("list"), starlark.Tuple{lazy}, nil)
	}
	if err != nil {
		return nil, err
	}
	return f.program.export(result), nil
}

// arrange matches arguments to parameters. It passes them by position where it
// can, which allocates nothing.
func (f *function) arrange(t *thread, args value.Dict) (positional starlark.Tuple, named []starlark.Tuple, err error) {
	fn, isPlain := f.callable.(*starlark.Function)
	byName := false
	if !isPlain {
		fn, _ = unwrap(f.callable).(*starlark.Function)
		byName = wantsNames(f.callable)
	}
	positional = t.args[:0]
	count := namedParams(fn)
	for i := range count {
		name, _ := fn.Param(i)
		var v starlark.Value
		if given := args.Get(name); given != nil {
			v, err = importValue(given)
		}
		if f.shapes != nil && f.shapes[i] != nil && err == nil {
			v, err = f.shapes[i].Make(&t.Thread, v)
		}
		if err != nil {
			return positional, nil, value.AtKey(err, name)
		}
		if v == nil {
			if v = fn.ParamDefault(i); v == nil {
				v = starlark.None
			}
		}
		if i < count-fn.NumKwonlyParams() && !byName {
			positional = append(positional, v)
		} else {
			named = append(named, starlark.Tuple{starlark.String(name), v})
		}
	}
	if fn == nil || fn.HasKwargs() {
		named, err = appendSurplus(named, args, fn)
	}
	return positional, named, err
}

// wantsNames reports whether a wrapper takes **kwargs, where it may look an argument up.
func wantsNames(callable starlark.Callable) bool {
	for {
		switch fn := callable.(type) {
		case pyval.Wrapped:
			callable = fn.Callable
		case *starlark.Function:
			return fn.HasKwargs() && namedParams(fn) == 0
		default:
			return false
		}
	}
}

// appendSurplus adds the arguments that fn has no parameter for.
func appendSurplus(named []starlark.Tuple, args value.Dict, fn *starlark.Function) ([]starlark.Tuple, error) {
	params := make([]string, namedParams(fn))
	for i := range params {
		params[i], _ = fn.Param(i)
	}
	for _, arg := range args {
		if slices.Contains(params, arg.Key) {
			continue
		}
		v, err := importValue(arg.Value)
		if err != nil {
			return nil, value.AtKey(err, arg.Key)
		}
		named = append(named, starlark.Tuple{starlark.String(arg.Key), v})
	}
	return named, nil
}

// namedParams counts fn's parameters without *args and **kwargs, which come last.
func namedParams(fn *starlark.Function) int {
	if fn == nil {
		return 0
	}
	count := fn.NumParams()
	if fn.HasVarargs() {
		count--
	}
	if fn.HasKwargs() {
		count--
	}
	return count
}
