package lower

import (
	"slices"

	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
)

// A scope is a function, a comprehension or the top level.
//
// Starlark lets only a function's own statements set its variables. So one that
// anything else sets lives in a box, and x becomes box.x.
type scope struct {
	parent *scope
	boxed  map[string]bool // has every variable
}

func (l *lowerer) enter(boxed map[string]bool) { l.scope = &scope{l.scope, boxed} }

func (l *lowerer) leave() { l.scope = l.scope.parent }

// owner returns the scope that has a variable, or nil for a name that the script does not set.
func (l *lowerer) owner(name string) *scope {
	s := l.scope
	for ; s != nil; s = s.parent {
		if _, ok := s.boxed[name]; ok {
			break
		}
	}
	return s
}

// builtinName returns the name that x is, unless the script gives it a meaning of its own.
func (l *lowerer) builtinName(x syntax.Expr) string {
	if id, ok := x.(*syntax.Ident); ok && l.owner(id.Name) == nil {
		return id.Name
	}
	return ""
}

// calledName returns the builtin that x calls, or the method with a dot before it.
func (l *lowerer) calledName(x syntax.Expr) string {
	c, ok := x.(*syntax.CallExpr)
	if !ok {
		return ""
	}
	if method, ok := c.Fn.(*syntax.DotExpr); ok {
		return "." + method.Name.Name
	}
	return l.builtinName(c.Fn)
}

func (l *lowerer) isBoxed(name string) bool {
	s := l.owner(name)
	return s != nil && s.boxed[name]
}

func boxOf(id *syntax.Ident) syntax.Expr { return ident(id.NamePos, boxPrefix+id.Name) }

// variable returns a new node that reads or sets id.
func (l *lowerer) variable(id *syntax.Ident) syntax.Expr {
	if l.isBoxed(id.Name) {
		return dot(id.NamePos, boxOf(id), id.Name)
	}
	return ident(id.NamePos, id.Name)
}

// store follows a def or a load, which can only set a plain variable.
func (l *lowerer) store(out []syntax.Stmt, id *syntax.Ident) []syntax.Stmt {
	if !l.isBoxed(id.Name) {
		return out
	}
	return append(out, set(id.NamePos, l.variable(id), ident(id.NamePos, id.Name)))
}

// newBoxes returns the current scope's boxes, and the calls that make them.
func (l *lowerer) newBoxes(pos syntax.Position, maker string, startsFull func(name string) bool) (boxes, values []syntax.Expr) {
	var names []string
	for name, boxed := range l.scope.boxed {
		if boxed {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		value := call(pos, maker)
		if startsFull(name) {
			value = call(pos, maker, ident(pos, name))
		}
		boxes, values = append(boxes, boxOf(ident(pos, name))), append(values, value)
	}
	return boxes, values
}

func (l *lowerer) makeBoxes(pos syntax.Position, maker string, startsFull func(name string) bool) (out []syntax.Stmt) {
	boxes, values := l.newBoxes(pos, maker, startsFull)
	for i, box := range boxes {
		out = append(out, set(pos, box, values[i]))
	}
	return out
}

// parameters lowers the defaults, and returns a test for a parameter's name.
func (l *lowerer) parameters(params []syntax.Expr) func(name string) bool {
	for _, param := range params {
		if withDefault, ok := param.(*syntax.BinaryExpr); ok {
			withDefault.Y = l.expr(withDefault.Y)
		}
	}
	return func(name string) (found bool) {
		pysrc.EachName(&syntax.TupleExpr{List: params}, func(id *syntax.Ident) { found = found || id.Name == name })
		return found
	}
}

func (l *lowerer) lambda(x *syntax.LambdaExpr) syntax.Expr {
	isParameter := l.parameters(x.Params)
	l.enter(l.source.Functions[x.Lambda].Scope.Boxed)
	defer l.leave()
	defer l.withoutSites()()
	x.Body = l.expr(x.Body)
	if boxes, values := l.newBoxes(x.Lambda, intrinsic.LocalBox, isParameter); boxes != nil {
		x.Body = let(x.Lambda, tuple(x.Lambda, boxes...), tuple(x.Lambda, values...), x.Body)
	}
	return x
}
