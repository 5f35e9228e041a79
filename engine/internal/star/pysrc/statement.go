package pysrc

import (
	"strings"

	"go.starlark.net/syntax"
)

// statement appends the statements of one line, or one that has blocks.
func (p *parser) statement(stmts []syntax.Stmt) []syntax.Stmt {
	if p.at("async") && (p.peek(1).is("def") || p.peek(1).is("for") || p.peek(1).is("with")) {
		p.next()
	}
	if p.tok.kind == name && p.tok.text == "match" && p.lineEndsInColon() {
		p.fail(p.pos(), "Starlark has no match statement", "write if, elif and else")
	}
	if p.peek(1).is("=") { // a keyword here was meant as a name
		return p.simpleStatements(stmts)
	}
	switch {
	case p.at("@"), p.at("def"), p.at("class"):
		return append(stmts, p.definition())
	case p.at("if"):
		return append(stmts, p.conditional())
	case p.at("for"), p.at("while"):
		return append(stmts, p.loop())
	case p.at("try"):
		return append(stmts, p.try())
	case p.at("with"):
		return append(stmts, p.with())
	}
	return p.simpleStatements(stmts)
}

func (p *parser) lineEndsInColon() bool {
	n := 1
	for p.peek(n).kind != newline && p.peek(n).kind != endOfFile {
		n++
	}
	return p.peek(n - 1).is(":")
}

func (p *parser) simpleStatements(stmts []syntax.Stmt) []syntax.Stmt {
	for stmts = p.simple(stmts); p.accept(";") && p.tok.kind != newline; {
		stmts = p.simple(stmts)
	}
	p.endLine()
	return stmts
}

func (p *parser) endLine() {
	if p.tok.kind != newline {
		p.unexpected("newline")
	}
	p.next()
}

func (p *parser) atStatementEnd() bool { return p.tok.kind == newline || p.at(";") }

func (p *parser) here() place { return place{Token: syntax.PASS, TokenPos: p.next()} }

func (p *parser) simple(stmts []syntax.Stmt) []syntax.Stmt {
	word, after := p.tok.text, p.peek(1)
	switch {
	case p.tok.kind == name && word == "load" && !p.definesLoad && after.is("("):
		return append(stmts, p.load())
	case p.tok.kind == name && word == "assert" && (!p.definesAssert || after.kind == name || after.is("not")):
		s := &Assert{place: p.here(), Cond: p.test()}
		if p.accept(",") {
			s.Message = p.test()
		}
		return append(stmts, s)
	case p.tok.kind != keyword || after.is("="):
		return append(stmts, p.assignment())
	}
	switch word {
	case "pass":
		return append(stmts, &syntax.BranchStmt{Token: syntax.PASS, TokenPos: p.next()})
	case "break":
		return append(stmts, &syntax.BranchStmt{Token: syntax.BREAK, TokenPos: p.next()})
	case "continue":
		return append(stmts, &syntax.BranchStmt{Token: syntax.CONTINUE, TokenPos: p.next()})
	case "return":
		s := &syntax.ReturnStmt{Return: p.next()}
		if !p.atStatementEnd() {
			s.Result = p.expressions()
		}
		return append(stmts, s)
	case "raise":
		s := &Raise{place: p.here()}
		if !p.atStatementEnd() {
			if s.Exception = p.test(); p.accept("from") {
				s.Cause = p.test()
			}
		}
		return append(stmts, s)
	case "del":
		s := &Del{p.here(), p.expressions()}
		p.scope.bindBoxed(s.Target)
		return append(stmts, s)
	case "global":
		p.fail(p.pos(), "Starlark has no global statement", StoreAdvice)
	case "nonlocal":
		return append(stmts, p.nonlocal())
	case "import", "from":
		return p.imports(stmts)
	}
	return append(stmts, p.assignment())
}

func (p *parser) nonlocal() syntax.Stmt {
	s := p.here()
	if p.scope.nonlocals == nil {
		p.withNonlocals = append(p.withNonlocals, p.scope)
	}
	for more := true; more; more = p.accept(",") {
		p.scope.nonlocals = append(p.scope.nonlocals, p.ident())
	}
	return &s
}

func (p *parser) assignment() syntax.Stmt {
	x := p.expressions()
	if op := augmentedOperator(p.tok); op != syntax.ILLEGAL {
		p.scope.bind(x)
		return &syntax.AssignStmt{LHS: x, Op: op, OpPos: p.next(), RHS: p.expressions()}
	}
	if !p.at(":") && !p.at("=") {
		return &syntax.ExprStmt{X: x}
	}
	s := Assign{Targets: []syntax.Expr{x}}
	if p.at(":") {
		s.Type = p.annotation()
	}
	s.place = place{Token: syntax.PASS, TokenPos: p.pos()}
	for p.accept("=") {
		if s.Value != nil {
			s.Targets = append(s.Targets, s.Value)
		}
		s.Value = p.expressions()
	}
	for _, target := range s.Targets {
		if s.Value != nil {
			p.scope.bind(target)
			p.noteTemplate(target, s.Value)
		}
	}
	if s.Type == nil && len(s.Targets) == 1 {
		return &syntax.AssignStmt{LHS: x, Op: syntax.EQ, OpPos: s.TokenPos, RHS: s.Value}
	}
	return new(s)
}

func (p *parser) noteTemplate(target, value syntax.Expr) {
	id, isName := target.(*syntax.Ident)
	if literal, ok := Unparen(value).(*syntax.Literal); ok && isName && literal.Token == syntax.STRING && strings.Contains(literal.Value.(string), "%") {
		p.file.Templates[id.Name] = true
	}
}

func augmentedOperator(t token) syntax.Token {
	operator, ok := strings.CutSuffix(t.text, "=")
	if !ok || t.kind != mark {
		return syntax.ILLEGAL
	}
	if operator == "**" {
		return syntax.STARSTAR
	}
	if op, level := binaryOperator(token{kind: mark, text: operator}); level > 0 {
		return op - syntax.PLUS + syntax.PLUS_EQ
	}
	return syntax.ILLEGAL
}

func (p *parser) load() syntax.Stmt {
	s := &syntax.LoadStmt{Load: p.next()}
	open := p.expect("(")
	s.Module = p.plainString("the file's name in quotes")
	for p.accept(",") && !p.at(")") {
		var to *syntax.Ident
		if p.tok.kind == name && p.peek(1).is("=") {
			to = p.ident()
			p.next()
		}
		literal := p.plainString(`"name" or localname="name"`)
		from := &syntax.Ident{NamePos: literal.TokenPos, Name: literal.Value.(string)}
		if from.NamePos.Col++; to == nil {
			to = from
		}
		p.scope.bind(to)
		s.From, s.To = append(s.From, from), append(s.To, to)
	}
	if s.Rparen = p.expect(")"); len(s.To) == 0 {
		p.fail(open, "syntax error: load statement must import at least 1 symbol", "")
	}
	return s
}

func (p *parser) plainString(want string) *syntax.Literal {
	if p.tok.kind == quoted {
		if literal, ok := p.strings().(*syntax.Literal); ok && literal.Token == syntax.STRING {
			return literal
		}
	}
	p.unexpected(want)
	return nil
}

func (p *parser) imports(stmts []syntax.Stmt) []syntax.Stmt {
	const ownFile = `for a file of your own, write load("lib.star", "name")`
	isFrom, start := p.at("from"), p.here()
	var module string
	if isFrom {
		if p.at(".") {
			p.fail(start.TokenPos, "Starlark has no relative import", ownFile)
		}
		module = p.dottedName()
		if p.expect("import"); p.at("*") {
			p.fail(p.pos(), "Starlark has no import *", "name what you use, as in from math import sqrt, pi")
		}
	}
	bracketed := isFrom && p.accept("(")
	for more := true; more && (!bracketed || !p.at(")")); more = p.accept(",") {
		s := &Import{place: start, Module: module, As: &syntax.Ident{NamePos: p.pos(), Name: p.tok.text}}
		meaning := s.As.Name
		if isFrom {
			s.Member = p.ident().Name
			meaning = module + "." + s.Member
		} else {
			s.Module, s.Whole = p.dottedName(), !p.at("as")
		}
		if p.accept("as") {
			if s.As = p.ident(); !isFrom {
				meaning = s.Module
			}
		}
		p.scope.bind(s.As)
		p.file.Imports[s.As.Name] = meaning
		stmts = append(stmts, s)
	}
	if bracketed {
		p.expect(")")
	}
	return stmts
}

func (p *parser) dottedName() string {
	names := []string{p.ident().Name}
	for p.accept(".") {
		names = append(names, p.ident().Name)
	}
	return strings.Join(names, ".")
}
