package pysrc

import (
	"strings"

	"go.starlark.net/syntax"
)

// definition parses a def or a class, with its decorators.
func (p *parser) definition() syntax.Stmt {
	fn := &Function{FirstLine: int(p.tok.line)}
	for p.accept("@") {
		fn.Decorators = append(fn.Decorators, p.namedTest())
		p.endLine()
	}
	if p.at("class") {
		return p.class(fn.Decorators)
	}
	p.accept("async")
	s := &syntax.DefStmt{Def: p.expect("def"), Name: p.ident(), Lparen: p.expect("(")}
	p.scope.bind(s.Name)
	s.Params = p.parameters(fn, ")")
	if s.Rparen = p.expect(")"); p.at("->") {
		fn.Types = append(fn.Types, Annotation{Type: p.annotation()})
	}
	p.inFunction(s.Def, fn, s.Params, func() { s.Body = p.block() })
	return s
}

func (p *parser) lambda(body func() syntax.Expr) syntax.Expr {
	fn := &Function{FirstLine: int(p.tok.line)}
	x := &syntax.LambdaExpr{Lambda: p.next(), Params: p.parameters(fn, ":")}
	p.expect(":")
	p.inFunction(x.Lambda, fn, x.Params, func() { x.Body = body() })
	for line := fn.FirstLine; line <= fn.LastLine; line++ {
		p.file.LambdaLines[line] = true
	}
	return x
}

func (p *parser) inFunction(pos syntax.Position, fn *Function, params []syntax.Expr, parseBody func()) {
	fn.Scope = p.openScope()
	for _, param := range params {
		fn.Scope.bind(param)
	}
	start := p.index
	parseBody()
	p.boxGuarded(start, params)
	p.scope, fn.LastLine = fn.Scope.parent, p.lastLine()
	p.file.Functions[pos] = fn
}

// parameters parses up to end. Only those in brackets can have types.
func (p *parser) parameters(fn *Function, end string) (params []syntax.Expr) {
	for first := true; !p.at(end); first = false {
		if !first {
			if p.expect(","); p.at(end) {
				break
			}
		}
		if p.accept("/") { // every parameter can be given by name
			continue
		}
		var star *syntax.UnaryExpr
		if p.at("*") || p.at("**") {
			star = p.star()
			if params = append(params, star); star.Op == syntax.STAR && p.tok.kind != name {
				continue
			}
		}
		id := p.ident()
		if end == ")" && p.at(":") {
			fn.Types = append(fn.Types, Annotation{id.Name, p.annotation()})
		}
		switch {
		case star != nil:
			star.X = id
		case p.at("="):
			param := &syntax.BinaryExpr{X: id, Op: syntax.EQ, OpPos: p.next(), Y: p.test()}
			p.noteTemplate(id, param.Y)
			params = append(params, param)
		default:
			params = append(params, id)
		}
	}
	return params
}

// annotation parses the colon or arrow, and the type after it. A name with
// anything in brackets will do, since most annotations are never read.
func (p *parser) annotation() (x syntax.Expr) {
	pos := p.next()
	start := p.index
	failure := p.attempt(func() { x = p.test() })
	if failure == nil {
		return x
	}
	for p.seek(start); p.tok.kind == name || p.at(".") || p.at("|") || p.at("[") || p.at("("); {
		if p.tok.kind == name || p.at(".") || p.at("|") {
			p.next()
		} else if !p.skipBrackets() {
			panic(*failure)
		}
	}
	if last := p.peek(-1); !last.is("]") && !last.is(")") && last.kind != name {
		panic(*failure)
	}
	text := p.src[p.tokens[start].offset:p.tok.offset]
	return &BadType{&syntax.Literal{TokenPos: pos, Raw: strings.Join(strings.Fields(text), " ")}}
}

func (p *parser) class(decorators []syntax.Expr) syntax.Stmt {
	s := &Class{place: p.here(), Name: p.ident(), Decorators: decorators}
	if p.at("(") {
		s.Bases = p.call(s.Name).Args
	}
	p.scope.bind(s.Name)
	fields := p.openScope()
	s.Body = p.block()
	p.scope = fields.parent
	return s
}
