package lower

import (
	"slices"

	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

func (l *lowerer) call(x *syntax.CallExpr) syntax.Expr {
	name := l.calledName(x)
	if items, fallback := consumed(name, x.Args); items != nil {
		return l.sink(x.Lparen, name, items, fallback)
	}
	switch name {
	case "list", "tuple", "sorted", ".join": // they keep every item, so a list costs no more, and is quicker
		if len(x.Args) > 0 {
			if g, ok := x.Args[0].(*pysrc.Generator); ok {
				x.Args[0] = g.Comprehension
			}
		}
	case "isinstance":
		if len(x.Args) == 2 {
			x.Args[1] = unionAsTuple(x.Args[1])
		}
	}
	if name == "sorted" || name == "min" || name == "max" || name == ".sort" {
		l.projectKey(x.Args)
	}
	if quick := l.quickCall(x, name); quick != nil {
		return quick
	}
	if method, ok := x.Fn.(*syntax.DotExpr); ok {
		l.noteMember(method, x)
		x.Fn = l.attribute(method)
	} else {
		x.Fn = l.expr(x.Fn)
	}
	x.Args = l.arguments(x.Lparen, x.Args)
	return x
}

// consumed returns the generator and any default in a call that can be a sink, or nil.
func consumed(builtin string, args []syntax.Expr) (items *syntax.Comprehension, fallback syntax.Expr) {
	if !intrinsic.HasSink(builtin) || len(args) == 0 {
		return nil, nil
	}
	g, ok := pysrc.Unparen(args[0]).(*pysrc.Generator)
	switch {
	case !ok:
	case len(args) == 1:
		return g.Comprehension, nil
	case len(args) == 2 && builtin == "next" && isConstant(args[1]): // it will be computed last
		return g.Comprehension, args[1]
	}
	return nil, nil
}

func isConstant(x syntax.Expr) bool {
	id, isName := x.(*syntax.Ident)
	_, isLiteral := x.(*syntax.Literal)
	return isLiteral || isName && id.Name == "None"
}

func unionAsTuple(x syntax.Expr) syntax.Expr {
	if union, ok := x.(*syntax.BinaryExpr); ok && union.Op == syntax.PIPE {
		return tuple(union.OpPos, unionAsTuple(union.X), unionAsTuple(union.Y))
	}
	return x
}

// The forms of an argument, in the order that the interpreter wants them.
const (
	positional = iota
	named
	starred
	doubleStarred
)

func formOf(arg syntax.Expr) int {
	switch arg := arg.(type) {
	case *syntax.BinaryExpr:
		if arg.Op == syntax.EQ {
			return named
		}
	case *syntax.UnaryExpr:
		switch arg.Op {
		case syntax.STAR:
			return starred
		case syntax.STARSTAR:
			return doubleStarred
		}
	}
	return positional
}

func (l *lowerer) arguments(pos syntax.Position, args []syntax.Expr) []syntax.Expr {
	if i := slices.IndexFunc(args, isStarred); i >= 0 && i < len(args)-1 {
		if isPlain := i == len(args)-2 && formOf(args[i]) == starred && formOf(args[i+1]) == doubleStarred; !isPlain {
			return l.gather(pos, args)
		}
	}
	for i, arg := range args {
		switch formOf(arg) {
		case positional:
			args[i] = l.expr(arg)
		case named:
			option := arg.(*syntax.BinaryExpr)
			option.Y = l.expr(option.Y)
		case starred:
			star := arg.(*syntax.UnaryExpr)
			star.X = l.iterable(star.OpPos, star.X)
		case doubleStarred:
			star := arg.(*syntax.UnaryExpr)
			star.X = l.expr(star.X)
		}
	}
	return args
}

// gather turns arguments that the interpreter cannot order into one * and one **.
func (l *lowerer) gather(pos syntax.Position, args []syntax.Expr) []syntax.Expr {
	var items, entries []syntax.Expr
	for _, arg := range args {
		switch form := formOf(arg); {
		case form == positional && entries != nil:
			l.fail(syntax.Start(arg), "positional argument may not follow named", "")
		case form == named:
			option := arg.(*syntax.BinaryExpr)
			entries = append(entries, &syntax.DictEntry{Key: text(option.OpPos, option.X.(*syntax.Ident).Name), Colon: option.OpPos, Value: option.Y})
		case form == doubleStarred:
			entries = append(entries, arg)
		default:
			items = append(items, arg)
		}
	}
	return []syntax.Expr{
		&syntax.UnaryExpr{OpPos: pos, Op: syntax.STAR, X: l.spread(pos, items)},
		&syntax.UnaryExpr{OpPos: pos, Op: syntax.STARSTAR, X: l.merge(pos, intrinsic.MergeArguments, entries)},
	}
}

// noteMember records x if it may be a member of a module. c is its call, or nil.
func (l *lowerer) noteMember(x *syntax.DotExpr, c *syntax.CallExpr) {
	id, ok := x.X.(*syntax.Ident)
	if !ok {
		return
	}
	m := Member{Module: id.Name, Name: x.Name}
	if owner := l.owner(id.Name); owner != nil {
		if m.Module, m.Imported = l.source.Imports[id.Name]; !m.Imported || owner.parent != nil {
			return
		}
	}
	if c != nil {
		m.Call = c.Lparen
		for _, arg := range c.Args {
			if formOf(arg) == named {
				m.Options = append(m.Options, arg.(*syntax.BinaryExpr).X.(*syntax.Ident).Name)
			}
		}
	}
	l.Members = append(l.Members, m)
}
