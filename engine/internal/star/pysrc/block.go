package pysrc

import "go.starlark.net/syntax"

// block parses a colon and what it introduces. The result is never empty.
func (p *parser) block() []syntax.Stmt {
	p.enter()
	defer p.leave()
	colon := p.expect(":")
	if p.tok.kind != newline {
		return p.simpleStatements(nil)
	}
	if p.next(); p.tok.kind != indent {
		p.unexpected("indent")
	}
	p.next()
	stmts := p.statements(outdent)
	if p.next(); stmts == nil {
		stmts = append(stmts, &syntax.BranchStmt{Token: syntax.PASS, TokenPos: colon})
	}
	return stmts
}

// clause parses the block after word, if word comes next.
func (p *parser) clause(word string) []syntax.Stmt {
	if !p.accept(word) {
		return nil
	}
	return p.block()
}

func (p *parser) conditional() syntax.Stmt {
	first := &syntax.IfStmt{If: p.next(), Cond: p.namedTest(), True: p.block()}
	last := first
	for p.at("elif") {
		next := &syntax.IfStmt{If: p.next(), Cond: p.namedTest(), True: p.block()}
		last.False, last = []syntax.Stmt{next}, next
	}
	last.False = p.clause("else")
	return first
}

func (p *parser) loop() (s syntax.Stmt) {
	scope := p.scope
	scope.loops++
	defer func() { scope.loops-- }()
	if p.at("while") {
		s = &syntax.WhileStmt{While: p.next(), Cond: p.namedTest(), Body: p.block()}
	} else {
		pos, vars := p.next(), p.loopVariables()
		p.scope.bind(vars)
		p.expect("in")
		s = &syntax.ForStmt{For: pos, Vars: vars, X: p.expressions(), Body: p.block()}
	}
	if otherwise := p.clause("else"); otherwise != nil {
		return &LoopElse{s, otherwise}
	}
	return s
}

func (p *parser) loopVariables() syntax.Expr {
	return p.tuple(func() syntax.Expr { return p.starredOr(p.postfix) })
}

func (p *parser) try() syntax.Stmt {
	guard := p.startGuard()
	s := &Try{place: p.here(), Body: p.block()}
	p.endGuard(guard)
	for p.at("except") {
		h := Handler{Pos: p.next()}
		if !p.at(":") {
			if h.Class = p.expressions(); p.accept("as") {
				h.Name = p.ident()
				p.scope.bind(h.Name)
			}
		}
		h.Body = p.block()
		s.Handlers = append(s.Handlers, h)
	}
	if s.Handlers != nil {
		s.Else = p.clause("else")
	}
	if p.at("finally") {
		p.endGuard(guard)
		s.Finally = p.clause("finally")
	} else if s.Handlers == nil {
		p.fail(s.TokenPos, "syntax error: this try has no except and no finally", "")
	}
	return s
}

func (p *parser) with() syntax.Stmt {
	start := p.here()
	bracketed := p.at("(") && p.bracketsHoldManagers()
	if bracketed {
		p.next()
	}
	var guards []guarded
	var nested []*With
	for more := true; more && (!bracketed || !p.at(")") || nested == nil); more = p.accept(",") {
		s := &With{place: start, Manager: p.test()}
		if p.accept("as") {
			s.Target = p.postfix()
			p.scope.bind(s.Target)
		}
		if guards = append(guards, p.startGuard()); nested != nil {
			nested[len(nested)-1].Body = []syntax.Stmt{s}
		}
		nested = append(nested, s)
	}
	if bracketed {
		p.expect(")")
	}
	nested[len(nested)-1].Body = p.block()
	for _, guard := range guards {
		p.endGuard(guard)
	}
	return nested[0]
}

// bracketsHoldManagers tells `with (a as b, c):` from `with (a or b) as c:`.
func (p *parser) bracketsHoldManagers() bool {
	start := p.index
	defer p.seek(start)
	return p.skipBrackets() && p.at(":")
}

// skipBrackets passes a bracket and all up to its partner, and reports whether there was one.
func (p *parser) skipBrackets() bool {
	for depth := 0; p.tok.kind != newline && p.tok.kind != endOfFile && p.tok.kind != invalid; {
		if p.at("(") || p.at("[") || p.at("{") {
			depth++
		} else if p.at(")") || p.at("]") || p.at("}") {
			depth--
		}
		if p.next(); depth == 0 {
			return true
		}
	}
	return false
}
