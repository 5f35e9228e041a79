package lower

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/shortcut"
)

// A setup is what runs once before a statement, to make its loops quicker.
type setup struct {
	block     *tryBlock // the one that the statement is in
	sites     []*shortcut.Site
	variables []syntax.Expr // one for each site
	defs      []syntax.Stmt
	early     bool // a site is used before the first item of a for statement is known
}

// withSetup lowers a statement of a function that is in no loop.
func (l *lowerer) withSetup(out []syntax.Stmt, s syntax.Stmt) []syntax.Stmt {
	outer, own, start := l.flow.setup, &setup{block: l.flow.block}, len(out)
	l.flow.setup = own
	out = l.stmt(out, s)
	if l.flow.setup = outer; own.sites == nil {
		return out
	}
	names := make([]string, len(own.sites))
	for i, site := range own.sites {
		names[i] = site.String()
	}
	target := own.variables[0]
	pos := syntax.Start(target)
	if len(own.variables) > 1 {
		target = tuple(pos, own.variables...)
	}
	maker := l.hidden(pos, "sites "+strings.Join(names, ", "), shortcut.Sites(own.sites))
	steps := append(own.defs, set(pos, target, apply(pos, maker)))
	if loop, ok := s.(*syntax.ForStmt); ok && !own.early { // a loop over nothing pays for nothing
		pos, items := loop.For, l.temp()
		first := set(pos, ident(pos, items), loop.X)
		loop.X = ident(pos, items)
		hasItems := l.through(pos, "may have items", shortcut.MayHaveItems{}, ident(pos, items))
		return append(out[:start], first, &syntax.IfStmt{If: pos, Cond: hasItems, True: append(steps, loop)})
	}
	return slices.Insert(out, start, steps...)
}

func (l *lowerer) siteCount() int {
	if l.flow.setup == nil {
		return 0
	}
	return len(l.flow.setup.sites)
}

// repeatedly lowers the body of a loop.
func (l *lowerer) repeatedly(lower func()) {
	outer := l.flow.repeats
	l.flow.repeats = l.flow.setup != nil
	lower()
	l.flow.repeats = outer
}

// withoutSites is for code whose calls must stay calls. A site belongs to one
// thread, and a lambda may run on another.
func (l *lowerer) withoutSites() (restore func()) {
	setup, repeats := l.flow.setup, l.flow.repeats
	l.flow.setup, l.flow.repeats = nil, false
	return func() { l.flow.setup, l.flow.repeats = setup, repeats }
}

// callAt passes operands, which are lowered already, to a site.
func (l *lowerer) callAt(site *shortcut.Site, first, pos syntax.Position, operands []syntax.Expr) syntax.Expr {
	name, setup := l.temp(), l.flow.setup
	setup.sites, setup.variables = append(setup.sites, site), append(setup.variables, ident(pos, name))
	x := index(first, ident(pos, name), operands[0])
	for _, operand := range operands[1:] {
		x = index(pos, x, operand)
	}
	return x
}

// repeatedTry defines a try block once, before its loop, and returns what runs it, or nil.
func (l *lowerer) repeatedTry(def *syntax.DefStmt) syntax.Expr {
	setup := l.flow.setup
	if !l.flow.repeats || l.flow.block != setup.block { // an inner block may use the outer one's variables
		return nil
	}
	pos, name := def.Def, l.temp()
	setup.defs = append(setup.defs, def, set(pos, ident(pos, name), ident(pos, TryBlock)))
	site := shortcut.Function(intrinsic.Lookup(intrinsic.Try).(starlark.Callable), 1, nil)
	return l.callAt(site, pos, pos, []syntax.Expr{ident(pos, name)})
}

// quickCall lowers a call that has a shortcut, or returns nil. name is its calledName.
func (l *lowerer) quickCall(x *syntax.CallExpr, name string) syntax.Expr {
	if name == "" || slices.ContainsFunc(x.Args, func(arg syntax.Expr) bool { return formOf(arg) != positional }) {
		return nil
	}
	if name == "len" && len(x.Args) == 1 && l.flow.inFunction && !l.names.Replaces(name) {
		return l.through(x.Lparen, name, shortcut.Len{}, l.expr(x.Args[0]))
	}
	if !l.flow.repeats {
		return nil
	}
	computed, constants := constantsLast(x.Args)
	if method, ok := x.Fn.(*syntax.DotExpr); ok {
		site := shortcut.Method(method.Name.Name, len(computed), constants)
		if len(x.Args) == 2 && isEmpty(x.Args[1]) {
			_, isList := x.Args[1].(*syntax.ListExpr)
			site, computed = shortcut.WithDefault(method.Name.Name, isList), x.Args[:1]
		}
		if site == nil || l.mayBeModule(method.X) {
			return nil
		}
		operands := append([]syntax.Expr{method.X}, computed...)
		l.exprs(operands)
		if len(computed) == 0 {
			return l.callAt(site, x.Lparen, x.Lparen, operands)
		}
		return l.callAt(site, method.Dot, x.Lparen, operands)
	}
	switch name {
	case "int", "float", "str", "abs", "round", "min", "max", "isinstance":
		if site := shortcut.Function(pylib.Builtin(name).(starlark.Callable), len(computed), constants); site != nil && !l.names.Replaces(name) {
			l.exprs(computed)
			return l.callAt(site, x.Lparen, x.Lparen, computed)
		}
	}
	return nil
}

func isEmpty(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.ListExpr:
		return len(x.List) == 0
	case *syntax.DictExpr:
		return len(x.List) == 0
	}
	return false
}

func (l *lowerer) mayBeModule(x syntax.Expr) bool {
	id, isName := x.(*syntax.Ident)
	return isName && (l.owner(id.Name) == nil || l.source.Imports[id.Name] != "")
}

// constantsLast splits off the constants that arguments end with.
func constantsLast(args []syntax.Expr) (computed []syntax.Expr, constants []starlark.Value) {
	for ; len(args) > 0; args = args[:len(args)-1] {
		v := constant(args[len(args)-1])
		if v == nil {
			break
		}
		constants = slices.Insert(constants, 0, v)
	}
	return args, constants
}

// constant returns the value of a string or a number of ordinary size, or nil.
func constant(x syntax.Expr) starlark.Value {
	literal, ok := x.(*syntax.Literal)
	if !ok || literal.Token == syntax.BYTES {
		return nil
	}
	switch v := literal.Value.(type) {
	case string:
		return starlark.String(v)
	case int64:
		return starlark.MakeInt64(v)
	case float64:
		return starlark.Float(v)
	}
	return nil
}

// quickComparison lowers a comparison with a number, or returns nil.
func (l *lowerer) quickComparison(x *syntax.BinaryExpr) syntax.Expr {
	number := constant(x.Y)
	if number == nil || !l.flow.inFunction || x.Op == syntax.IN || x.Op == syntax.NOT_IN {
		return nil
	}
	quick := shortcut.Comparison(x.Op, number)
	if quick == nil {
		return nil
	}
	return l.through(x.OpPos, x.Op.String()+" "+number.String(), quick, l.expr(x.X))
}
