package lower

import (
	"slices"

	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

// A binding is an assignment that has to follow another.
type binding struct{ target, value syntax.Expr }

func setAll(out []syntax.Stmt, pos syntax.Position, bindings []binding) []syntax.Stmt {
	for _, b := range bindings {
		out = append(out, set(pos, b.target, b.value))
	}
	return out
}

func (l *lowerer) assignment(out []syntax.Stmt, pos syntax.Position, targets []syntax.Expr, value syntax.Expr) []syntax.Stmt {
	if id, ok := targets[0].(*syntax.Ident); ok {
		if l.isNewList(value) {
			l.lists[id.Name] = true
		}
		isBoolean := l.isBoolean(value)
		defer func() { l.booleans[id.Name] = isBoolean }() // the value may use the old one
	}
	if len(targets) == 1 && isSequence(targets[0]) {
		return l.assign(out, pos, targets[0], l.iterable(pos, value))
	}
	if len(targets) == 1 {
		return l.assign(out, pos, targets[0], l.expr(value))
	}
	shared := l.temp()
	out = append(out, set(pos, ident(pos, shared), l.expr(value)))
	for _, target := range targets {
		out = l.assign(out, pos, target, ident(pos, shared))
	}
	return out
}

// assign takes a value that is lowered already.
func (l *lowerer) assign(out []syntax.Stmt, pos syntax.Position, target, value syntax.Expr) []syntax.Stmt {
	var later []binding
	out = append(out, set(pos, l.target(target, &later), value))
	return setAll(out, pos, later)
}

func isSequence(x syntax.Expr) bool {
	switch pysrc.Unparen(x).(type) {
	case *syntax.TupleExpr, *syntax.ListExpr:
		return true
	}
	return false
}

func (l *lowerer) isNewList(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.ListExpr:
		return true
	case *syntax.Comprehension:
		return !x.Curly
	}
	name := l.calledName(x)
	return name == "list" || name == "sorted" || name == ".split"
}

func isStarred(x syntax.Expr) bool {
	star, ok := x.(*syntax.UnaryExpr)
	return ok && (star.Op == syntax.STAR || star.Op == syntax.STARSTAR)
}

// target lowers what is assigned to. A sequence with a * becomes a variable, which later takes apart.
func (l *lowerer) target(x syntax.Expr, later *[]binding) syntax.Expr {
	switch x := pysrc.Unparen(x).(type) {
	case *syntax.Ident:
		return l.variable(x)
	case *syntax.IndexExpr:
		l.itemsSet[rootName(x)]++
		x.X, x.Y = l.expr(x.X), l.expr(x.Y)
		return x
	case *syntax.DotExpr:
		l.noteMember(x, nil)
		x.X = l.expr(x.X)
		return x
	case *syntax.SliceExpr:
		return dot(x.Lbrack, call(x.Lbrack, intrinsic.Slice, l.sliceOperands(x)...), "items")
	case *syntax.TupleExpr:
		return l.sequenceTarget(syntax.Start(x), x.List, later)
	case *syntax.ListExpr:
		return l.sequenceTarget(x.Lbrack, x.List, later)
	}
	pos := syntax.Start(x)
	l.fail(pos, "cannot assign to this", "the left side is a variable, an item, a slice, a field, or several of them; to compare, write ==")
	return ident(pos, l.temp())
}

func (l *lowerer) sequenceTarget(pos syntax.Position, items []syntax.Expr, later *[]binding) syntax.Expr {
	result := tuple(pos, items...)
	if star := slices.IndexFunc(items, isStarred); star >= 0 {
		whole := l.temp()
		items[star] = items[star].(*syntax.UnaryExpr).X
		*later = append(*later, binding{result, call(pos, intrinsic.Unpack, ident(pos, whole), integer(pos, star), integer(pos, len(items)-star-1))})
		result = ident(pos, whole)
	}
	for i, item := range items {
		items[i] = l.target(item, later)
	}
	return result
}

func (l *lowerer) sliceOperands(x *syntax.SliceExpr) []syntax.Expr {
	operands := []syntax.Expr{l.expr(x.X), l.expr(x.Lo), l.expr(x.Hi), l.expr(x.Step)}
	for i, operand := range operands {
		if operand == nil {
			operands[i] = none(x.Lbrack)
		}
	}
	return operands
}

func (l *lowerer) augmented(out []syntax.Stmt, s *syntax.AssignStmt) []syntax.Stmt {
	pos, op := s.OpPos, s.Op-syntax.PLUS_EQ+syntax.PLUS
	if isSequence(s.LHS) {
		l.fail(pos, "an operator with = takes one target, not several", "")
		return append(out, pass(pos))
	}
	if s.Op == syntax.STARSTAR {
		op = syntax.STARSTAR
	} else if !l.needsLibrary(op, s.LHS, s.RHS) {
		id, isName := s.LHS.(*syntax.Ident)
		mayAddText := op == syntax.PLUS && isName && l.lists[id.Name] && !isSequence(s.RHS) && !l.isNewList(s.RHS)
		if s.LHS, s.RHS = l.target(s.LHS, nil), l.operand(pos, op, s.RHS); mayAddText {
			s.RHS = l.through(pos, "addend", pylib.Addend(), s.RHS)
		}
		return append(out, s)
	}
	// The target is both read and set, but its parts are computed once.
	once := func(x syntax.Expr) func() syntax.Expr {
		name := l.temp()
		out = append(out, set(pos, ident(pos, name), x))
		return func() syntax.Expr { return ident(pos, name) }
	}
	var place func() syntax.Expr
	switch x := l.target(s.LHS, nil).(type) {
	case *syntax.Ident:
		place = func() syntax.Expr { return ident(x.NamePos, x.Name) }
	case *syntax.IndexExpr:
		container, key := once(x.X), once(x.Y)
		place = func() syntax.Expr { return index(x.Lbrack, container(), key()) }
	case *syntax.DotExpr:
		object := once(x.X)
		place = func() syntax.Expr { return dot(x.Dot, object(), x.Name.Name) }
	}
	return append(out, set(pos, place(), l.libraryOperator(pos, place(), op, l.expr(s.RHS))))
}
