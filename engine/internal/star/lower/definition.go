package lower

import (
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
)

func (l *lowerer) def(out []syntax.Stmt, s *syntax.DefStmt) []syntax.Stmt {
	fn, pos := l.source.Functions[s.Def], s.Name.NamePos
	isParameter := l.parameters(s.Params)

	outer, outerBooleans := l.flow, l.booleans
	l.flow, l.booleans = flow{inFunction: true}, map[string]bool{}
	for _, a := range fn.Types {
		l.booleans[a.Name] = record.NameOf(a.Type, nil) == "bool"
	}
	l.enter(fn.Scope.Boxed)
	boxes, body := l.makeBoxes(s.Def, intrinsic.LocalBox, isParameter), l.block(s.Body)
	if _, documented := Docstring(s.Body[0]); documented {
		s.Body = slices.Insert(body, 1, boxes...)
	} else {
		s.Body = slices.Insert(body, 0, boxes...)
	}
	l.leave()
	l.flow, l.booleans = outer, outerBooleans

	out = append(out, s)
	if types := l.annotations(s.Def, fn.Types); types != nil {
		out = append(out, do(call(pos, Annotate, ident(pos, s.Name.Name), types)))
	}
	if fn.Decorators == nil {
		return l.store(out, s.Name)
	}
	return append(out, set(pos, l.variable(s.Name), l.decorate(fn.Decorators, ident(pos, s.Name.Name))))
}

// Docstring returns the text of a statement that is only a string.
func Docstring(s syntax.Stmt) (string, bool) {
	if statement, ok := s.(*syntax.ExprStmt); ok {
		return stringLiteral(statement.X)
	}
	return "", false
}

func stringLiteral(x syntax.Expr) (string, bool) {
	if literal, ok := x.(*syntax.Literal); ok && literal.Token == syntax.STRING {
		return literal.Value.(string), true
	}
	return "", false
}

func (l *lowerer) decorate(decorators []syntax.Expr, x syntax.Expr) syntax.Expr {
	defer l.withoutSites()()
	for _, decorator := range slices.Backward(decorators) {
		pos := syntax.Start(decorator)
		withOptions, isCall := decorator.(*syntax.CallExpr)
		if decorator = l.expr(decorator); isCall {
			withOptions.Fn = call(pos, Decorator, withOptions.Fn)
		}
		x = call(pos, Decorate, decorator, x)
	}
	return x
}

// calledDecorator lowers x as @ would if it is like mcp.tool(name="x")(fn), or else returns nil.
func (l *lowerer) calledDecorator(x syntax.Expr) syntax.Expr {
	outer, ok := x.(*syntax.CallExpr)
	if !ok || len(outer.Args) != 1 {
		return nil
	}
	inner, ok := outer.Fn.(*syntax.CallExpr)
	if !ok || l.isScriptValue(inner.Fn) || !isPositional(outer.Args[0]) {
		return nil
	}
	options := inner.Args
	switch name := record.NameOf(inner.Fn, l.source.Imports); {
	case name == "mcp.resource" && len(options) > 0:
		options = options[1:]
	case name != "mcp.tool" && name != "mcp.prompt":
		return nil
	}
	for _, option := range options {
		if pair, ok := option.(*syntax.BinaryExpr); !ok || pair.Op != syntax.EQ || record.NameOf(pair.X, nil) == "fn" {
			return nil // it may have its function already
		}
	}
	return l.decorate([]syntax.Expr{inner}, l.expr(outer.Args[0]))
}

func isPositional(arg syntax.Expr) bool {
	switch arg := arg.(type) {
	case *syntax.BinaryExpr:
		return arg.Op != syntax.EQ
	case *syntax.UnaryExpr:
		return arg.Op != syntax.STAR && arg.Op != syntax.STARSTAR
	}
	return true
}

func (l *lowerer) class(s *pysrc.Class) syntax.Stmt {
	pos := s.TokenPos
	if len(s.Bases) == 0 && len(s.Decorators) == 0 {
		l.fail(pos, "Starlark has no plain classes", record.ClassAdvice)
	}
	doc, _ := Docstring(s.Body[0])
	var members []syntax.Expr
	for _, stmt := range s.Body {
		member, ok := l.classMember(stmt)
		if !ok && len(s.Bases)+len(s.Decorators) > 0 {
			what := "a class holds only fields"
			if _, isMethod := stmt.(*syntax.DefStmt); isMethod {
				what = "Starlark has no methods"
			}
			l.fail(syntax.Start(stmt), what, "keep the fields here, and write a function that takes the record")
			break
		}
		if member != nil {
			members = append(members, member)
		}
	}
	return set(pos, l.variable(s.Name), l.decorate(s.Decorators, l.newClass(pos, s.Name.Name, doc, members, s.Bases)))
}

func (l *lowerer) newClass(pos syntax.Position, name, doc string, members, bases []syntax.Expr) syntax.Expr {
	args := []syntax.Expr{ident(pos, Enums), text(pos, name), text(pos, doc), tuple(pos, members...)}
	return call(pos, intrinsic.Class, append(args, l.arguments(pos, bases)...)...)
}

// calledTypedDict returns the class that x declares if it is TypedDict("Name", {"key": T}), or else nil.
// Only that form can have a key such as "from".
func (l *lowerer) calledTypedDict(x syntax.Expr) syntax.Expr {
	c, ok := x.(*syntax.CallExpr)
	if !ok || len(c.Args) < 2 || record.NameOf(c.Fn, l.source.Imports) != "TypedDict" || l.isScriptValue(c.Fn) {
		return nil
	}
	name, isNamed := stringLiteral(c.Args[0])
	fields, isDict := c.Args[1].(*syntax.DictExpr)
	if !isNamed || !isDict {
		return nil
	}
	var members []syntax.Expr
	for _, item := range fields.List {
		pos, key, isText := syntax.Start(item), "", false
		entry, isEntry := item.(*syntax.DictEntry)
		if isEntry {
			key, isText = stringLiteral(entry.Key)
		}
		if !isText {
			l.fail(pos, "a TypedDict's key is a plain string", `write "name": str for each key`)
			break
		}
		members = append(members, tuple(pos, text(pos, key), l.typeValue(entry.Value)))
	}
	return l.newClass(c.Lparen, name, "", members, append([]syntax.Expr{c.Fn}, c.Args[2:]...))
}

// classMember returns (name, type or None) with any value after them, or nil for a statement that does nothing.
func (l *lowerer) classMember(stmt syntax.Stmt) (member syntax.Expr, ok bool) {
	var target, annotation, value syntax.Expr
	switch s := stmt.(type) {
	case *syntax.BranchStmt:
		return nil, s.Token == syntax.PASS
	case *syntax.ExprStmt:
		_, isText := Docstring(s)
		return nil, isText || l.builtinName(s.X) == pysrc.Ellipsis
	case *syntax.AssignStmt:
		if s.Op == syntax.EQ {
			target, annotation, value = s.LHS, none(s.OpPos), s.RHS
		}
	case *pysrc.Assign:
		if len(s.Targets) == 1 {
			target, annotation, value = s.Targets[0], l.typeValue(s.Type), s.Value
		}
	}
	id, ok := target.(*syntax.Ident)
	if !ok {
		return nil, false
	}
	parts := []syntax.Expr{text(id.NamePos, id.Name), annotation}
	if value != nil {
		parts = append(parts, l.expr(value))
	}
	return tuple(id.NamePos, parts...), true
}

func (l *lowerer) importing(s *pysrc.Import) syntax.Stmt {
	pos, module := s.As.NamePos, s.Module
	// In a try block the script may have a way round it.
	if cause, advice := l.importProblem(s); cause != "" && l.flow.block == nil {
		if problem := (pysrc.Error{Pos: s.TokenPos, Cause: cause, Advice: advice}); len(l.Errors) == 0 || l.Errors[len(l.Errors)-1] != problem {
			l.Errors = append(l.Errors, problem)
		}
	}
	args := []syntax.Expr{text(pos, module)}
	if s.Member != "" {
		args = append(args, text(pos, s.Member))
	}
	value := call(pos, Import, args...)
	if outermost, _, dotted := strings.Cut(module, "."); dotted && s.Whole {
		value = index(pos, tuple(pos, value, call(pos, Import, text(pos, outermost))), integer(pos, 1))
	}
	return set(pos, l.variable(s.As), value)
}

func (l *lowerer) importProblem(s *pysrc.Import) (cause, advice string) {
	members, found := PythonMembers(s.Module)
	switch {
	case l.names.IsModule(s.Module):
	case !found:
		return "there is no module " + s.Module, ImportAdvice(s.Module)
	case s.Member != "" && !slices.Contains(members, s.Member):
		return s.Module + " has no member \"" + s.Member + "\"", "it has " + strings.Join(members, ", ")
	}
	return "", ""
}

// PythonMembers lists what one of Python's modules has here.
func PythonMembers(module string) (names []string, found bool) {
	if m := record.Module(module); m != nil {
		return m.AttrNames(), true
	}
	return pylib.Members(module)
}

// ImportAdvice says what stands in for a module that cannot be imported.
func ImportAdvice(module string) string {
	if outermost, _, _ := strings.Cut(module, "."); outermost == "mcp" || outermost == "fastmcp" {
		return "remove this line, and the one that makes the server: the script is the server, and @mcp.tool declares a tool"
	}
	if advice := pylib.ImportAdvice(module); advice != "" {
		return advice
	}
	return `for a file of your own, write load("` + module + `.star", "name")`
}
