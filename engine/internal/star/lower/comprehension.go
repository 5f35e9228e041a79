package lower

import (
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

func (l *lowerer) comprehension(x *syntax.Comprehension) syntax.Expr {
	first := x.Clauses[0].(*syntax.ForClause)
	first.X = l.iterableFor(first.For, first.Vars, first.X) // the only part that is outside the scope
	l.enter(map[string]bool{})
	defer l.leave()
	l.repeatedly(func() { l.clauses(x) })
	return x
}

// clauses lowers all of a comprehension but what it first goes over.
func (l *lowerer) clauses(x *syntax.Comprehension) {
	clauses := x.Clauses
	x.Clauses = make([]syntax.Node, 0, len(clauses))
	for _, clause := range clauses {
		x.Clauses = append(x.Clauses, clause)
		switch clause := clause.(type) {
		case *syntax.IfClause:
			clause.Cond = l.expr(clause.Cond)
		case *syntax.ForClause:
			if clause != clauses[0] {
				clause.X = l.iterableFor(clause.For, clause.Vars, clause.X)
			}
			var later []binding
			clause.Vars = l.loopTarget(clause.Vars, &later)
			for _, b := range later {
				x.Clauses = append(x.Clauses, &syntax.ForClause{For: clause.For, Vars: b.target, In: clause.In, X: tuple(clause.For, b.value)})
			}
		}
	}
	x.Body = l.expr(x.Body)
}

// sink lowers a call of a builtin with a generator to a comprehension that feeds it. fallback may be nil.
func (l *lowerer) sink(pos syntax.Position, builtin string, x *syntax.Comprehension, fallback syntax.Expr) syntax.Expr {
	name, step := l.temp(), l.step(x)
	l.comprehension(x)
	for _, clause := range x.Clauses {
		if loop, ok := clause.(*syntax.ForClause); ok && (step != nil || intrinsic.StopsEarly(builtin)) {
			loop.X = index(loop.For, dot(pos, ident(pos, name), "over"), loop.X)
		}
	}
	x.Clauses, x.Body = append(x.Clauses, &syntax.IfClause{If: pos, Cond: index(pos, ident(pos, name), x.Body)}), none(pos)
	args := []syntax.Expr{ident(pos, name), x}
	if fallback != nil {
		args = append(args, l.expr(fallback))
	}
	options := []syntax.Expr{text(pos, builtin)}
	if step != nil {
		options = append(options, ident(pos, l.names.Add(step)))
	}
	return let(pos, ident(pos, name), apply(pos, l.near(pos, intrinsic.Sink), options...), apply(pos, l.near(pos, intrinsic.Drain), args...))
}

func (l *lowerer) loopTarget(vars syntax.Expr, later *[]binding) syntax.Expr {
	pysrc.EachName(vars, func(id *syntax.Ident) { l.scope.boxed[id.Name] = false })
	return l.target(vars, later)
}

// generator lowers one for and the ifs after it to a function of an item. That
// gives the next value, or Skip, or a generator of the clauses that remain.
func (l *lowerer) generator(x *syntax.Comprehension) syntax.Expr {
	first, rest := x.Clauses[0].(*syntax.ForClause), x.Clauses[1:]
	pos, items := first.For, l.expr(first.X)
	l.enter(map[string]bool{})
	defer l.leave()
	defer l.withoutSites()()
	var later []binding
	target := l.loopTarget(first.Vars, &later)
	var body syntax.Expr
	value := &body
	for ; len(rest) > 0; rest = rest[1:] {
		filter, ok := rest[0].(*syntax.IfClause)
		if !ok {
			break
		}
		choice := &syntax.CondExpr{If: filter.If, Cond: l.expr(filter.Cond), ElsePos: filter.If, False: ident(filter.If, intrinsic.Skip)}
		*value, value = choice, &choice.True
	}
	maker := intrinsic.Generate
	if len(rest) == 0 {
		*value = l.expr(x.Body)
	} else {
		maker, *value = intrinsic.GenerateNested, l.generator(&syntax.Comprehension{Body: x.Body, Clauses: rest})
	}
	for i := len(later) - 1; i >= 0; i-- {
		body = let(pos, later[i].target, later[i].value, body)
	}
	if _, isName := target.(*syntax.Ident); !isName {
		item := l.temp()
		target, body = ident(pos, item), let(pos, target, l.iterable(pos, ident(pos, item)), body)
	}
	return call(pos, maker, items, &syntax.LambdaExpr{Lambda: pos, Params: []syntax.Expr{target}, Body: body})
}
