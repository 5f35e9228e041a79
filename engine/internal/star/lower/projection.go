package lower

import (
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/shortcut"
)

// projection returns x as a projection of the variable item, or nil. It must see x before lowering does.
func (l *lowerer) projection(x syntax.Expr, item string) shortcut.Projection {
	switch x := pysrc.Unparen(x).(type) {
	case *syntax.Ident:
		if x.Name == item {
			return shortcut.Item
		}
	case *syntax.Literal:
		if v := constant(x); v != nil {
			return shortcut.Constant(v)
		}
	case *syntax.IndexExpr:
		if p, key := l.projection(x.X, item), constant(x.Y); p != nil && key != nil {
			return p.At(key)
		}
	case *syntax.UnaryExpr:
		if p := l.projection(x.X, item); p != nil && x.Op == syntax.MINUS {
			return p.Negated()
		}
	case *syntax.BinaryExpr:
		if p, q := l.projection(x.X, item), l.projection(x.Y, item); p != nil && q != nil {
			return p.Binary(x.Op, q)
		}
	case *syntax.TupleExpr:
		parts := make([]shortcut.Projection, len(x.List))
		for i, part := range x.List {
			if parts[i] = l.projection(part, item); parts[i] == nil {
				return nil
			}
		}
		return shortcut.Tuple(parts)
	case *syntax.CallExpr:
		return l.projectedCall(x, item)
	}
	return nil
}

func (l *lowerer) projectedCall(x *syntax.CallExpr, item string) shortcut.Projection {
	if method, ok := x.Fn.(*syntax.DotExpr); ok {
		computed, constants := constantsLast(x.Args)
		if p := l.projection(method.X, item); p != nil && len(computed) == 0 {
			return p.Method(method.Name.Name, constants)
		}
	} else if l.calledName(x) == "len" && item != "len" && len(x.Args) == 1 && !l.names.Replaces("len") {
		if p := l.projection(x.Args[0], item); p != nil {
			return p.Len()
		}
	}
	return nil
}

// projectKey lets the key of a sort, a min or a max run without the interpreter, where it can.
func (l *lowerer) projectKey(args []syntax.Expr) {
	for _, arg := range args {
		if formOf(arg) != named {
			continue
		}
		option := arg.(*syntax.BinaryExpr)
		lambda, ok := option.Y.(*syntax.LambdaExpr)
		if !ok || option.X.(*syntax.Ident).Name != "key" || len(lambda.Params) != 1 {
			continue
		}
		if item, ok := lambda.Params[0].(*syntax.Ident); ok {
			if p := l.projection(lambda.Body, item.Name); p != nil {
				option.Y = index(lambda.Lambda, ident(lambda.Lambda, l.names.Add(&shortcut.Key{Projection: p})), lambda)
			}
		}
	}
}

// step returns what a generator with one for and at most one if does with each item, or nil.
func (l *lowerer) step(x *syntax.Comprehension) *shortcut.Step {
	item, isName := x.Clauses[0].(*syntax.ForClause).Vars.(*syntax.Ident)
	if !isName || len(x.Clauses) > 2 {
		return nil
	}
	step := &shortcut.Step{Give: l.projection(x.Body, item.Name)}
	if len(x.Clauses) == 2 {
		filter, ok := x.Clauses[1].(*syntax.IfClause)
		if !ok {
			return nil
		}
		if step.Keep = l.projection(filter.Cond, item.Name); step.Keep == nil {
			return nil
		}
	}
	if step.Give == nil {
		return nil
	}
	return step
}
