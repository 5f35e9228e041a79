package pydata

import (
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Operator returns the module operator.
func Operator() *pyval.Module {
	defs := pyval.Defs{
		"itemgetter(item, *items)": getter(pycore.GetItem),
		"attrgetter(attr, *attrs)": getter(func(v, path starlark.Value) starlark.Value {
			for name := range strings.SplitSeq(pyval.Str(path), ".") {
				v = pyval.Must(pycore.GetAttr(v, name))
			}
			return v
		}),
		"neg(a)": func(a pyval.Args) starlark.Value {
			return pyval.Must(starlark.Unary(syntax.MINUS, pyval.Number(a.Get(0))))
		},
	}
	for name, op := range map[string]syntax.Token{
		"add": syntax.PLUS, "sub": syntax.MINUS, "mul": syntax.STAR, "truediv": syntax.SLASH, "floordiv": syntax.SLASHSLASH,
		"mod": syntax.PERCENT, "pow": syntax.STARSTAR, "and_": syntax.AMP, "or_": syntax.PIPE, "xor": syntax.CIRCUMFLEX,
	} {
		defs[name+"(a, b)"] = func(a pyval.Args) starlark.Value { return pycore.Binary(a.T, op, a.Get(0), a.Get(1)) }
	}
	for name, op := range map[string]syntax.Token{
		"eq": syntax.EQL, "ne": syntax.NEQ, "lt": syntax.LT, "le": syntax.LE, "gt": syntax.GT, "ge": syntax.GE,
	} {
		defs[name+"(a, b)"] = func(a pyval.Args) starlark.Value {
			return starlark.Bool(pyval.Must(pycore.Compare(op, a.Get(0), a.Get(1))))
		}
	}
	return pyval.NewModule("operator", nil, defs)
}

func getter(get func(v, key starlark.Value) starlark.Value) pyval.Native {
	return func(a pyval.Args) starlark.Value {
		keys := append(starlark.Tuple{a.Get(0)}, a.Rest()...)
		return pyval.Closure(a.Name()+"(value)", func(a pyval.Args) starlark.Value {
			if len(keys) == 1 {
				return get(a.Get(0), keys[0])
			}
			items := make(starlark.Tuple, len(keys))
			for i, key := range keys {
				items[i] = get(a.Get(0), key)
			}
			return items
		}, keys)
	}
}
