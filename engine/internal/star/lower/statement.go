package lower

import (
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

// block lowers statements. The result is empty only if they are.
func (l *lowerer) block(stmts []syntax.Stmt) []syntax.Stmt {
	if stmts == nil {
		return nil
	}
	return l.stmts(make([]syntax.Stmt, 0, len(stmts)), stmts)
}

func (l *lowerer) stmts(out, stmts []syntax.Stmt) []syntax.Stmt {
	for _, s := range stmts {
		if l.flow.inFunction && !l.flow.repeats {
			out = l.withSetup(out, s)
		} else {
			out = l.stmt(out, s)
		}
	}
	return out
}

// stmt appends at least one statement to out.
func (l *lowerer) stmt(out []syntax.Stmt, s syntax.Stmt) []syntax.Stmt {
	switch s := s.(type) {
	case *syntax.ExprStmt:
		s.X = l.expr(s.X)
	case *syntax.AssignStmt:
		if s.Op != syntax.EQ {
			return l.augmented(out, s)
		}
		return l.assignment(out, s.OpPos, []syntax.Expr{s.LHS}, s.RHS)
	case *pysrc.Assign:
		if s.Value == nil {
			return append(out, pass(s.TokenPos))
		}
		return l.assignment(out, s.TokenPos, s.Targets, s.Value)
	case *syntax.IfStmt:
		s.Cond, s.True, s.False = l.expr(s.Cond), l.block(s.True), l.block(s.False)
	case *syntax.ForStmt, *syntax.WhileStmt:
		l.loop(s, "")
	case *pysrc.LoopElse:
		pos, finished := syntax.Start(s.Stmt), l.temp()
		l.loop(s.Stmt, finished)
		return append(out, set(pos, ident(pos, finished), integer(pos, 1)), s.Stmt,
			&syntax.IfStmt{If: pos, Cond: ident(pos, finished), True: l.block(s.Else)})
	case *syntax.BranchStmt:
		return l.branch(out, s.TokenPos, s.Token)
	case *syntax.ReturnStmt:
		s.Result = l.expr(s.Result)
		return append(out, l.returning(s))
	case *syntax.LoadStmt:
		out = append(out, s)
		for _, id := range s.To {
			out = l.store(out, id)
		}
		return out
	case *syntax.DefStmt:
		return l.def(out, s)
	case *pysrc.Class:
		return append(out, l.class(s))
	case *pysrc.Import:
		return append(out, l.importing(s))
	case *pysrc.Try:
		return l.try(out, s)
	case *pysrc.With:
		return l.with(out, s)
	case *pysrc.Raise:
		return append(out, l.raise(s))
	case *pysrc.Assert:
		return append(out, l.assert(s))
	case *pysrc.Del:
		return l.del(append(out, pass(s.TokenPos)), s.Target)
	}
	return append(out, s)
}

// loop lowers a for or a while. Its break clears the variable finished, if there is one.
func (l *lowerer) loop(s syntax.Stmt, finished string) {
	outer := l.flow.loop
	l.flow.loop = &loop{finished: finished, block: l.flow.block}
	switch s := s.(type) {
	case *syntax.WhileStmt:
		l.repeatedly(func() { s.Cond, s.Body = l.expr(s.Cond), l.block(s.Body) })
	case *syntax.ForStmt:
		var later []binding
		container := rootName(s.X)
		before := l.itemsSet[container]
		s.Vars = l.target(s.Vars, &later)
		l.repeatedly(func() { s.Body = l.stmts(setAll(nil, s.For, later), s.Body) })
		sites := l.siteCount()
		if container != "" && l.itemsSet[container] > before {
			s.X = l.through(s.For, "snapshot", pylib.Snapshot(), l.expr(s.X))
		} else {
			s.X = l.iterableFor(s.For, s.Vars, s.X)
		}
		if l.siteCount() > sites && !l.flow.repeats {
			l.flow.setup.early = true
		}
	}
	l.flow.loop = outer
}

func (l *lowerer) assert(s *pysrc.Assert) syntax.Stmt {
	pos := s.TokenPos
	if items, ok := pysrc.Unparen(s.Cond).(*syntax.TupleExpr); ok && len(items.List) == 2 {
		l.fail(pos, "this assert is always true, because it tests a tuple", `remove the brackets, as in assert x > 0, "why"`)
	}
	var message []syntax.Expr
	if s.Message != nil {
		message = append(message, l.expr(s.Message))
	}
	return &syntax.IfStmt{If: pos, Cond: not(pos, l.expr(s.Cond)), True: []syntax.Stmt{do(call(pos, intrinsic.FailAssert, message...))}}
}

func (l *lowerer) del(out []syntax.Stmt, target syntax.Expr) []syntax.Stmt {
	var items []syntax.Expr
	switch x := pysrc.Unparen(target).(type) {
	case *syntax.Ident:
		return append(out, do(call(x.NamePos, intrinsic.EmptyBox, boxOf(x), text(x.NamePos, x.Name))))
	case *syntax.IndexExpr:
		return append(out, do(call(x.Lbrack, intrinsic.DelItem, l.expr(x.X), l.expr(x.Y))))
	case *syntax.SliceExpr:
		return append(out, do(call(x.Lbrack, intrinsic.DelSlice, l.sliceOperands(x)...)))
	case *syntax.TupleExpr:
		items = x.List
	case *syntax.ListExpr:
		items = x.List
	default:
		l.fail(syntax.Start(x), "del takes a variable, an item or a slice", "write del d[key] or del items[0]")
	}
	for _, item := range items {
		out = l.del(out, item)
	}
	return out
}

// rootName returns the variable that x is, or is an item or a field of, or "".
func rootName(x syntax.Expr) string {
	switch x := x.(type) {
	case *syntax.Ident:
		return x.Name
	case *syntax.IndexExpr:
		return rootName(x.X)
	case *syntax.DotExpr:
		return rootName(x.X)
	}
	return ""
}
