package lower

import (
	"slices"

	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/shortcut"
)

// Sending every operator through the Python library would slow all arithmetic.
// So one goes there only when the source shows that the interpreter would refuse it.

func (l *lowerer) unary(x *syntax.UnaryExpr) syntax.Expr {
	switch {
	case isStarred(x):
		l.fail(x.OpPos, "a * here has nothing to unpack into", "put it in a list, as in [*items]")
		return l.expr(x.X)
	case x.Op == syntax.NOT:
		x.X = l.expr(x.X)
	default:
		x.X = l.operand(x.OpPos, syntax.PLUS, x.X)
	}
	return x
}

func (l *lowerer) binary(x *syntax.BinaryExpr) syntax.Expr {
	pos := x.OpPos
	switch literal, _ := x.X.(*syntax.Literal); {
	case x.Op == pysrc.Walrus:
		id := x.X.(*syntax.Ident)
		if !l.isBoxed(id.Name) {
			l.fail(pos, ":= cannot set "+id.Name+" here", "assign on a line of its own")
			return l.expr(x.Y)
		}
		return l.indexed(pos, intrinsic.FillBox, boxOf(id), text(pos, id.Name), l.expr(x.Y))
	case isComparison(x.Op):
		return l.comparison(x)
	case x.Op == syntax.PERCENT && literal != nil && literal.Token == syntax.STRING:
		format := literal.Value.(string)
		x.X, x.Y = l.hidden(literal.TokenPos, "%"+format, pylib.Template(format)), l.expr(x.Y)
	case l.needsLibrary(x.Op, x.X, x.Y):
		return l.libraryOperator(pos, l.expr(x.X), x.Op, l.expr(x.Y))
	default:
		x.X, x.Y = l.operand(pos, x.Op, x.X), l.operand(pos, x.Op, x.Y)
	}
	return x
}

func (l *lowerer) needsLibrary(op syntax.Token, x, y syntax.Expr) bool {
	switch op {
	case syntax.STARSTAR:
		return true
	case syntax.PERCENT:
		id, isName := x.(*syntax.Ident)
		return isName && l.source.Templates[id.Name] || isNoNumber(x) || isNoNumber(y)
	case syntax.MINUS:
		return l.isView(x) || l.isView(y)
	case syntax.AMP, syntax.PIPE, syntax.CIRCUMFLEX:
		return l.isView(x) || l.isView(y) || l.isBoolean(x) || l.isBoolean(y)
	}
	return false
}

func (l *lowerer) libraryOperator(pos syntax.Position, x syntax.Expr, op syntax.Token, y syntax.Expr) syntax.Expr {
	if exponent := constant(y); exponent != nil && op == syntax.STARSTAR {
		return l.through(pos, "** "+exponent.String(), shortcut.Power(exponent), x)
	}
	return call(pos, intrinsic.Binary, integer(pos, int(op)), x, y)
}

// operand lowers x, and makes a number of a bool if op is arithmetic.
func (l *lowerer) operand(pos syntax.Position, op syntax.Token, x syntax.Expr) syntax.Expr {
	switch op {
	case syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH, syntax.SLASHSLASH, syntax.LTLT, syntax.GTGT:
		if l.isBoolean(x) {
			return l.through(pos, "number", pylib.Number(), l.expr(x))
		}
	}
	return l.expr(x)
}

func isNoNumber(x syntax.Expr) bool {
	switch x := pysrc.Unparen(x).(type) {
	case *syntax.Literal:
		return x.Token == syntax.STRING
	case *syntax.BinaryExpr:
		return x.Op == syntax.PLUS && (isNoNumber(x.X) || isNoNumber(x.Y))
	case *syntax.CondExpr:
		return isNoNumber(x.True)
	case *syntax.TupleExpr, *syntax.DictExpr, *pysrc.FString:
		return true
	}
	return false
}

func (l *lowerer) isView(x syntax.Expr) bool {
	name := l.calledName(x)
	return name == ".keys" || name == ".items"
}

func (l *lowerer) isBoolean(x syntax.Expr) bool {
	switch x := pysrc.Unparen(x).(type) {
	case *pysrc.Chain:
		return true
	case *syntax.Ident:
		return x.Name == "True" || x.Name == "False" || l.booleans[x.Name]
	case *syntax.UnaryExpr:
		return x.Op == syntax.NOT
	case *syntax.BinaryExpr:
		return isComparison(x.Op) || (x.Op == syntax.AND || x.Op == syntax.OR) && l.isBoolean(x.Y)
	case *syntax.CallExpr:
		switch l.calledName(x) {
		case "bool", "any", "all", "isinstance", ".startswith", ".endswith",
			".isalnum", ".isalpha", ".isdigit", ".islower", ".isspace", ".isupper":
			return true
		}
	}
	return false
}

func isComparison(op syntax.Token) bool {
	switch op {
	case syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE, syntax.IN, syntax.NOT_IN, syntax.IS, pysrc.IsNot:
		return true
	}
	return false
}

func (l *lowerer) comparison(x *syntax.BinaryExpr) syntax.Expr {
	pos, op := x.OpPos, x.Op
	var result syntax.Expr
	switch {
	case l.testsType(x):
		result = l.indexed(pos, intrinsic.TypeIs, l.expr(x.X.(*syntax.CallExpr).Args[0]), l.expr(x.Y))
	case op != syntax.IS && op != pysrc.IsNot:
		if quick := l.quickComparison(x); quick != nil {
			return quick
		}
		loosely := l.comparesLoosely && (op == syntax.EQL || op == syntax.NEQ) && !l.isScalar(x.X) && !l.isScalar(x.Y)
		if x.X, x.Y = l.expr(x.X), l.expr(x.Y); loosely {
			return l.indexed(pos, intrinsic.Compare, integer(pos, int(op)), x.X, x.Y)
		}
		return x
	case l.isSingleton(x.Y):
		result = binary(pos, l.expr(x.X), syntax.EQL, l.expr(x.Y))
	default:
		result = l.indexed(pos, intrinsic.Is, l.expr(x.X), l.expr(x.Y))
	}
	if op == syntax.NEQ || op == syntax.NOT_IN || op == pysrc.IsNot {
		return not(pos, result)
	}
	return result
}

func (l *lowerer) isSingleton(x syntax.Expr) bool {
	name := l.builtinName(x)
	return name == "None" || name == "True" || name == "False"
}

// isScalar reports whether the source shows that x is no container.
func (l *lowerer) isScalar(x syntax.Expr) bool {
	switch x := pysrc.Unparen(x).(type) {
	case *syntax.Literal, *pysrc.FString:
		return true
	case *syntax.UnaryExpr:
		return l.isScalar(x.X)
	case *syntax.BinaryExpr:
		return x.Op == syntax.PERCENT || x.Op == syntax.SLASHSLASH
	}
	return l.isSingleton(x) || l.calledName(x) == "len"
}

// testsType reports whether x compares type(v), which is a string, with classes.
func (l *lowerer) testsType(x *syntax.BinaryExpr) bool {
	if l.calledName(x.X) != "type" {
		return false
	}
	if args := x.X.(*syntax.CallExpr).Args; len(args) != 1 || formOf(args[0]) != positional {
		return false
	}
	var classes []syntax.Expr
	switch y := pysrc.Unparen(x.Y).(type) {
	case *syntax.TupleExpr:
		classes = y.List
	case *syntax.ListExpr:
		classes = y.List
	}
	switch x.Op {
	case syntax.IS, pysrc.IsNot:
		return l.calledName(x.Y) != "type"
	case syntax.EQL, syntax.NEQ:
		return l.isBuiltinClass(x.Y)
	case syntax.IN, syntax.NOT_IN:
		return len(classes) > 0 && !slices.ContainsFunc(classes, func(y syntax.Expr) bool { return !l.isBuiltinClass(y) })
	}
	return false
}

func (l *lowerer) isBuiltinClass(x syntax.Expr) bool {
	switch l.builtinName(x) {
	case "str", "int", "float", "bool", "list", "dict", "tuple", "set", "bytes":
		return true
	}
	return false
}

// chain lowers links, whose first operand is left. Each operand is computed once, and in order.
func (l *lowerer) chain(links []*syntax.BinaryExpr, left syntax.Expr) syntax.Expr {
	link, pos := links[0], links[0].OpPos
	compare := func(x, y syntax.Expr) syntax.Expr {
		return l.comparison(&syntax.BinaryExpr{X: x, OpPos: pos, Op: link.Op, Y: y})
	}
	if len(links) == 1 {
		return compare(left, link.Y)
	}
	switch middle := link.Y.(type) {
	case *syntax.Ident:
		return binary(pos, compare(left, middle), syntax.AND, l.chain(links[1:], ident(middle.NamePos, middle.Name)))
	case *syntax.Literal:
		return binary(pos, compare(left, middle), syntax.AND, l.chain(links[1:], middle))
	}
	x, y := l.temp(), l.temp()
	return let(pos, tuple(pos, ident(pos, x), ident(pos, y)), tuple(pos, l.expr(left), l.expr(link.Y)),
		binary(pos, compare(ident(pos, x), ident(pos, y)), syntax.AND, l.chain(links[1:], ident(pos, y))))
}
