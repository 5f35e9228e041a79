package star

import (
	"reflect"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// freeze makes all that roots can reach immutable. Nothing else may be using
// those values meanwhile.
//
// The interpreter's own Freeze never returns from a nested function that refers
// to itself. So freeze finds the values itself, and empties each function for
// as long as it takes to freeze the containers.
func freeze(roots []starlark.Value) {
	functions, others := reachable(roots)
	saved := make([]starlark.Function, len(functions))
	for i, fn := range functions {
		saved[i], *fn = *fn, starlark.Function{}
	}
	for _, v := range slices.Backward(others) { // inner ones first, so Freeze stays shallow
		v.Freeze()
	}
	for i, fn := range functions {
		*fn = saved[i]
	}
}

// reachable lists the functions and the mutable containers that roots lead to.
func reachable(roots []starlark.Value) (functions []*starlark.Function, containers []starlark.Value) {
	seen := map[starlark.Value]bool{}
	first := func(v starlark.Value) bool {
		known := seen[v]
		seen[v] = true
		return !known
	}
	for todo := slices.Clone(roots); len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch v := next.(type) {
		case *starlark.Function:
			if first(v) {
				functions = append(functions, v)
				todo = appendCaptured(todo, v)
			}
		case *starlark.Builtin:
			todo = append(todo, v.Receiver())
		case starlark.Tuple:
			todo = append(todo, v...)
		case *starlark.List, *starlark.Set:
			if first(v) {
				containers = append(containers, v)
				todo = slices.AppendSeq(todo, starlark.Elements(v.(starlark.Iterable)))
			}
		case *starlark.Dict:
			if first(v) {
				containers = append(containers, v)
				for key, item := range v.Entries() {
					todo = append(todo, key, item)
				}
			}
		case nil, starlark.String, starlark.Int, starlark.Float, starlark.Bool, starlark.NoneType:
		default:
			if reflect.TypeOf(v).Kind() != reflect.Pointer || first(v) { // only a pointer can lead back to itself
				containers = append(containers, v)
				if holder, ok := v.(pyval.Holder); ok {
					todo = append(todo, holder.Held()...)
				} else if exception, ok := v.(*pyerr.Error); ok {
					todo = append(todo, exception.Args)
				}
			}
		}
	}
	return functions, containers
}

func appendCaptured(values []starlark.Value, fn *starlark.Function) []starlark.Value {
	for i := range fn.NumParams() {
		values = append(values, fn.ParamDefault(i))
	}
	for i := range fn.NumFreeVars() {
		_, v := fn.FreeVar(i)
		values = append(values, v)
	}
	return values
}
