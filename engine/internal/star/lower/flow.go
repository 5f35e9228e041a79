package lower

import (
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

// An error ends a Starlark function, so a try block becomes a function of its
// own. Calling it through intrinsic.Try gives an outcome:
//
//	None        it reached its end
//	1, 2        break, continue
//	(value,)    return
//	an error    which intrinsic.Catches tests and intrinsic.Rethrow raises again
const (
	broke     = 1
	continued = 2
)

// A flow is where the statements being lowered stand in their function.
type flow struct {
	inFunction bool
	loop       *loop
	block      *tryBlock
	handling   string // the outcome that the innermost except clause caught
	setup      *setup // of the outermost statement that repeats; nil where there can be none
	repeats    bool   // this code is in a loop or a comprehension of that statement
}

type loop struct {
	finished string    // the variable that lets its else run, if it has one
	block    *tryBlock // the one that the loop is in
}

// A tryBlock notes the ways by which it can be left.
type tryBlock struct{ breaks, continues, returns bool }

func (l *lowerer) branch(out []syntax.Stmt, pos syntax.Position, token syntax.Token) []syntax.Stmt {
	loop, block := l.flow.loop, l.flow.block
	switch {
	case token == syntax.PASS || loop == nil:
	case loop.block != block && token == syntax.BREAK:
		block.breaks = true
		return append(out, &syntax.ReturnStmt{Return: pos, Result: integer(pos, broke)})
	case loop.block != block:
		block.continues = true
		return append(out, &syntax.ReturnStmt{Return: pos, Result: integer(pos, continued)})
	case token == syntax.BREAK && loop.finished != "":
		out = append(out, set(pos, ident(pos, loop.finished), integer(pos, 0)))
	}
	return append(out, &syntax.BranchStmt{Token: token, TokenPos: pos})
}

// returning takes a return whose result is lowered already.
func (l *lowerer) returning(s *syntax.ReturnStmt) syntax.Stmt {
	switch {
	case l.flow.block == nil:
		return s
	case !l.flow.inFunction:
		l.fail(s.Return, "return statement not within a function", "")
		return pass(s.Return)
	case s.Result == nil:
		s.Result = none(s.Return)
	}
	l.flow.block.returns, s.Result = true, tuple(s.Return, s.Result)
	return s
}

// guard runs the statements that body makes, and keeps their outcome in a new variable.
func (l *lowerer) guard(out []syntax.Stmt, pos syntax.Position, body func() []syntax.Stmt) (_ []syntax.Stmt, outcome string, block *tryBlock) {
	outer := l.flow.block
	outcome, block = l.temp(), &tryBlock{}
	l.flow.block = block
	def := &syntax.DefStmt{Def: pos, Name: ident(pos, TryBlock), Body: body()}
	l.flow.block = outer
	if run := l.repeatedTry(def); run != nil {
		return append(out, set(pos, ident(pos, outcome), run)), outcome, block
	}
	return append(out, def, set(pos, ident(pos, outcome), apply(pos, l.near(pos, intrinsic.Try), ident(pos, TryBlock)))), outcome, block
}

// resume carries on as an outcome other than None says.
func (l *lowerer) resume(pos syntax.Position, outcome string, block *tryBlock) []syntax.Stmt {
	out := []syntax.Stmt{do(call(pos, intrinsic.Rethrow, ident(pos, outcome)))}
	when := func(code int, token syntax.Token) {
		out = append(out, &syntax.IfStmt{If: pos, Cond: binary(pos, ident(pos, outcome), syntax.EQL, integer(pos, code)), True: l.branch(nil, pos, token)})
	}
	if block.breaks {
		when(broke, syntax.BREAK)
	}
	if block.continues {
		when(continued, syntax.CONTINUE)
	}
	if block.returns {
		out = append(out, l.returning(&syntax.ReturnStmt{Return: pos, Result: index(pos, ident(pos, outcome), integer(pos, 0))}))
	}
	return out
}

func (l *lowerer) try(out []syntax.Stmt, s *pysrc.Try) []syntax.Stmt {
	if s.Finally == nil {
		return l.tryExcept(out, s)
	}
	body := func() []syntax.Stmt { return l.tryExcept(nil, s) }
	if s.Handlers == nil {
		body = func() []syntax.Stmt { return l.block(s.Body) }
	}
	return l.tryFinally(out, s.TokenPos, body, func() []syntax.Stmt { return l.block(s.Finally) })
}

func (l *lowerer) tryFinally(out []syntax.Stmt, pos syntax.Position, body, finally func() []syntax.Stmt) []syntax.Stmt {
	out, outcome, block := l.guard(out, pos, body)
	out = append(out, finally()...)
	return append(out, &syntax.IfStmt{If: pos, Cond: ident(pos, outcome), True: l.resume(pos, outcome, block)})
}

func (l *lowerer) tryExcept(out []syntax.Stmt, s *pysrc.Try) []syntax.Stmt {
	out, outcome, block := l.guard(out, s.TokenPos, func() []syntax.Stmt { return l.block(s.Body) })
	choice := &syntax.IfStmt{If: s.TokenPos, Cond: ident(s.TokenPos, outcome), False: l.block(s.Else)}
	rest, outer := &choice.True, l.flow.handling
	l.flow.handling = outcome
	for _, h := range s.Handlers {
		args := []syntax.Expr{ident(h.Pos, outcome)}
		if h.Class != nil {
			args = append(args, l.expr(h.Class))
		}
		// The class is looked at only if there is an error.
		clause := &syntax.IfStmt{If: h.Pos, Cond: binary(h.Pos, l.indexed(h.Pos, intrinsic.Catches, ident(h.Pos, outcome)), syntax.AND, l.indexed(h.Pos, intrinsic.Catches, args...))}
		if h.Name != nil {
			clause.True = append(clause.True, set(h.Pos, l.variable(h.Name), dot(h.Pos, ident(h.Pos, outcome), "exception")))
		}
		clause.True = l.stmts(clause.True, h.Body)
		*rest, rest = []syntax.Stmt{clause}, &clause.False
	}
	l.flow.handling = outer
	*rest = l.resume(s.TokenPos, outcome, block)
	return append(out, choice)
}

func (l *lowerer) with(out []syntax.Stmt, s *pysrc.With) []syntax.Stmt {
	pos, manager := s.TokenPos, l.temp()
	out = append(out, set(pos, ident(pos, manager), l.expr(s.Manager)))
	if entered := call(pos, intrinsic.Enter, ident(pos, manager)); s.Target == nil {
		out = append(out, do(entered))
	} else {
		out = l.assign(out, pos, s.Target, entered)
	}
	return l.tryFinally(out, pos,
		func() []syntax.Stmt { return l.block(s.Body) },
		func() []syntax.Stmt { return []syntax.Stmt{do(call(pos, intrinsic.Exit, ident(pos, manager)))} })
}

func (l *lowerer) raise(s *pysrc.Raise) syntax.Stmt {
	pos := s.TokenPos
	switch {
	case s.Cause != nil:
		return do(call(pos, intrinsic.Raise, l.expr(s.Exception), l.expr(s.Cause)))
	case s.Exception != nil:
		return do(call(pos, intrinsic.Raise, l.expr(s.Exception)))
	case l.flow.handling == "":
		l.fail(pos, "a bare raise belongs in an except clause", `write raise ValueError("what went wrong")`)
		return pass(pos)
	}
	return do(call(pos, intrinsic.Rethrow, ident(pos, l.flow.handling)))
}
