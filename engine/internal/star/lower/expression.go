package lower

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/shortcut"
)

// expr lowers x, in place where it can. x may be nil.
func (l *lowerer) expr(x syntax.Expr) syntax.Expr {
	if class := l.calledTypedDict(x); class != nil {
		return class
	}
	if declared := l.calledDecorator(x); declared != nil {
		return declared
	}
	if l.isType(x) {
		return l.typeValue(x)
	}
	switch x := x.(type) {
	case *syntax.Ident:
		if x.Name == "__name__" && l.owner(x.Name) == nil {
			return text(x.NamePos, "__mcpscript__") // never "__main__": a script is loaded, like a module
		}
		if l.isBoxed(x.Name) {
			return l.variable(x)
		}
		if l.owner(x.Name) == nil && (starlark.Universe.Has(x.Name) || l.names.IsModule(x.Name) || pylib.Builtin(x.Name) != nil) {
			return l.near(x.NamePos, x.Name)
		}
	case *syntax.ParenExpr:
		x.X = l.expr(x.X)
	case *syntax.CondExpr:
		x.Cond, x.True, x.False = l.expr(x.Cond), l.expr(x.True), l.expr(x.False)
	case *syntax.UnaryExpr:
		return l.unary(x)
	case *syntax.BinaryExpr:
		return l.binary(x)
	case *pysrc.Chain:
		return l.chain(x.Links, x.Links[0].X)
	case *syntax.DotExpr:
		l.noteMember(x, nil)
		return l.attribute(x)
	case *syntax.IndexExpr:
		if isSequence(x.X) {
			x.Y = l.operand(x.Lbrack, syntax.PLUS, x.Y) // ["no", "yes"][a > b]
		} else {
			x.Y = l.expr(x.Y)
		}
		x.X = l.expr(x.X)
	case *syntax.SliceExpr:
		x.X, x.Lo, x.Hi, x.Step = l.expr(x.X), l.expr(x.Lo), l.expr(x.Hi), l.expr(x.Step)
	case *syntax.CallExpr:
		return l.call(x)
	case *syntax.LambdaExpr:
		return l.lambda(x)
	case *syntax.ListExpr:
		if slices.ContainsFunc(x.List, isStarred) {
			return l.spread(x.Lbrack, x.List)
		}
		l.exprs(x.List)
	case *syntax.TupleExpr:
		if i := slices.IndexFunc(x.List, isStarred); i >= 0 {
			pos := x.List[i].(*syntax.UnaryExpr).OpPos
			return call(pos, intrinsic.Tuple, l.spread(pos, x.List))
		}
		l.exprs(x.List)
	case *pysrc.Set:
		if items, ok := x.Expr.(*syntax.Comprehension); ok {
			return l.sink(items.Lbrack, "set", items, nil)
		}
		return call(syntax.Start(x.Expr), intrinsic.Set, l.expr(x.Expr))
	case *syntax.DictExpr:
		if slices.ContainsFunc(x.List, isStarred) {
			return l.merge(x.Lbrace, intrinsic.Merge, x.List)
		}
		l.exprs(x.List)
	case *syntax.DictEntry:
		x.Key, x.Value = l.expr(x.Key), l.expr(x.Value)
	case *syntax.Comprehension:
		return l.comprehension(x)
	case *pysrc.Generator:
		return l.generator(x.Comprehension)
	case *pysrc.FString:
		return l.fString(x.TokenPos, x.Parts)
	}
	return x
}

func (l *lowerer) exprs(list []syntax.Expr) {
	for i, x := range list {
		list[i] = l.expr(x)
	}
}

func (l *lowerer) attribute(x *syntax.DotExpr) syntax.Expr {
	name := x.Name.Name
	if x.X = l.expr(x.X); l.mayHoldEnums && (name == "name" || name == "value") {
		return index(x.Dot, dot(x.Dot, ident(x.Dot, Enums), name), x.X)
	}
	if lookup := pylib.Attribute(name); lookup != nil {
		return l.through(x.Dot, "."+name, lookup, x.X)
	}
	return x
}

// iterable lowers x for a loop of the interpreter's, which knows no strings.
func (l *lowerer) iterable(pos syntax.Position, x syntax.Expr) syntax.Expr {
	switch pysrc.Unparen(x).(type) {
	case *syntax.ListExpr, *syntax.TupleExpr, *syntax.DictExpr, *syntax.Comprehension:
		return l.expr(x)
	}
	switch l.calledName(x) {
	case "range", "enumerate", "zip", "sorted", "reversed", "list", ".items", ".keys", ".values", ".split", ".splitlines":
		return l.expr(x)
	}
	return l.through(pos, "iterable", pylib.Iterable(), l.expr(x))
}

// iterableFor is iterable for a loop that may take each item apart, as it can a string.
func (l *lowerer) iterableFor(pos syntax.Position, target, x syntax.Expr) syntax.Expr {
	switch l.calledName(x) {
	case "enumerate", "zip", ".items": // they give tuples
	default:
		if isSequence(target) {
			return l.through(pos, "rows", pylib.Rows(), l.expr(x))
		}
	}
	return l.iterable(pos, x)
}

// runs lowers items as a list of containers: what each * or ** unpacks, and the runs of other items between them.
func (l *lowerer) runs(pos syntax.Position, items []syntax.Expr, container func(run []syntax.Expr) syntax.Expr) syntax.Expr {
	var parts []syntax.Expr
	for len(items) > 0 {
		n := slices.IndexFunc(items, isStarred)
		if n == 0 {
			parts, items = append(parts, l.expr(items[0].(*syntax.UnaryExpr).X)), items[1:]
			continue
		}
		if n < 0 {
			n = len(items)
		}
		l.exprs(items[:n])
		parts, items = append(parts, container(items[:n:n])), items[n:]
	}
	return tuple(pos, parts...)
}

func (l *lowerer) spread(pos syntax.Position, items []syntax.Expr) syntax.Expr {
	return call(pos, intrinsic.Spread, l.runs(pos, items, func(run []syntax.Expr) syntax.Expr { return tuple(pos, run...) }))
}

func (l *lowerer) merge(pos syntax.Position, merger string, entries []syntax.Expr) syntax.Expr {
	return call(pos, merger, l.runs(pos, entries, func(run []syntax.Expr) syntax.Expr {
		return &syntax.DictExpr{Lbrace: pos, List: run, Rbrace: pos}
	}))
}

func (l *lowerer) fString(pos syntax.Position, parts []pysrc.Part) syntax.Expr {
	around := []string{""}
	var values []syntax.Expr
	for _, part := range parts {
		if part.X == nil {
			around[len(values)] += part.Text
		} else {
			values, around = append(values, l.field(part)), append(around, "")
		}
	}
	if values == nil {
		return text(pos, around[0])
	}
	operand := values[0]
	if len(values) > 1 {
		operand = tuple(pos, values...)
	}
	return l.through(pos, fmt.Sprintf("text %q", around), &shortcut.Text{Around: around}, operand)
}

func (l *lowerer) field(part pysrc.Part) syntax.Expr {
	x := l.expr(part.X)
	if part.Spec == nil && part.Conversion == 0 {
		return x
	}
	spec := l.fString(part.Pos, part.Spec)
	if literal, ok := spec.(*syntax.Literal); ok {
		field := &shortcut.Field{Conversion: part.Conversion, Spec: literal.Value.(string)}
		return l.through(part.Pos, fmt.Sprintf("field %d %s", field.Conversion, field.Spec), field, x)
	}
	return l.indexed(part.Pos, intrinsic.Format, x, integer(part.Pos, int(part.Conversion)), spec)
}
