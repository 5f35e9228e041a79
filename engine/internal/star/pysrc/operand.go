package pysrc

import "go.starlark.net/syntax"

// postfix parses an operand with its attributes, indexes and calls.
func (p *parser) postfix() syntax.Expr {
	for x := p.operand(); ; {
		switch {
		case p.at("."):
			x = &syntax.DotExpr{X: x, Dot: p.next(), Name: p.ident()}
		case p.at("["):
			x = p.subscript(x)
		case p.at("("):
			x = p.call(x)
		default:
			return x
		}
	}
}

func (p *parser) subscript(x syntax.Expr) syntax.Expr {
	open := p.next()
	var low syntax.Expr
	if !p.at(":") {
		if low = p.expressions(); !p.at(":") {
			return &syntax.IndexExpr{X: x, Lbrack: open, Y: low, Rbrack: p.expect("]")}
		}
	}
	return &syntax.SliceExpr{X: x, Lbrack: open, Lo: low, Hi: p.sliceBound(), Step: p.sliceBound(), Rbrack: p.expect("]")}
}

func (p *parser) sliceBound() syntax.Expr {
	if !p.accept(":") || p.at(":") || p.at("]") {
		return nil
	}
	return p.test()
}

func (p *parser) call(fn syntax.Expr) *syntax.CallExpr {
	call := &syntax.CallExpr{Fn: fn, Lparen: p.next()}
	for !p.at(")") {
		if call.Args != nil {
			if p.expect(","); p.at(")") {
				break
			}
		}
		call.Args = append(call.Args, p.argument())
	}
	call.Rparen = p.next()
	return call
}

func (p *parser) argument() syntax.Expr {
	switch {
	case p.at("*") || p.at("**"):
		star := p.star()
		star.X = p.test()
		return star
	case p.tok.kind == name && p.peek(1).is("="):
		return &syntax.BinaryExpr{X: p.ident(), Op: syntax.EQ, OpPos: p.next(), Y: p.test()}
	}
	start := p.pos()
	x := p.namedTest()
	if p.at("=") {
		p.fail(p.pos(), "syntax error: keyword argument must have form name=expr", "")
	}
	if p.atFor() {
		return &Generator{p.comprehension(start, x)}
	}
	return x
}

func (p *parser) operand() syntax.Expr {
	switch {
	case p.tok.kind == name:
		return p.ident()
	case p.tok.kind == number:
		return p.number()
	case p.tok.kind == quoted || p.tok.kind == fOpen:
		return p.strings()
	case p.at("("):
		return p.parenthesized()
	case p.at("["):
		open := p.next()
		if p.at("]") {
			return &syntax.ListExpr{Lbrack: open, Rbrack: p.next()}
		}
		return p.list(open, p.item(), "]")
	case p.at("{"):
		return p.dictOrSet()
	case p.at(Ellipsis):
		return &syntax.Ident{NamePos: p.next(), Name: Ellipsis}
	}
	p.unexpected("primary expression")
	return nil
}

func (p *parser) parenthesized() syntax.Expr {
	open := p.next()
	if p.at(")") {
		return &syntax.TupleExpr{Lparen: open, Rparen: p.next()}
	}
	x := p.item()
	if p.atFor() {
		x = &Generator{p.comprehension(open, x)}
	} else if p.at(",") {
		x = &syntax.TupleExpr{List: p.moreItems(x, p.item)}
	}
	return &syntax.ParenExpr{Lparen: open, X: x, Rparen: p.expect(")")}
}

// list parses the rest of a list or of its comprehension.
func (p *parser) list(open syntax.Position, first syntax.Expr, closer string) syntax.Expr {
	if !p.atFor() {
		return &syntax.ListExpr{Lbrack: open, List: p.moreItems(first, p.item), Rbrack: p.expect(closer)}
	}
	x := p.comprehension(open, first)
	p.expect(closer)
	return x
}

func (p *parser) dictOrSet() syntax.Expr {
	open := p.next()
	if p.at("}") {
		return &syntax.DictExpr{Lbrace: open, Rbrace: p.next()}
	}
	var first syntax.Expr
	if p.at("**") {
		first = p.entry()
	} else if key := p.item(); p.at(":") {
		first = &syntax.DictEntry{Key: key, Colon: p.next(), Value: p.test()}
	} else {
		return &Set{p.list(open, key, "}")}
	}
	if _, isEntry := first.(*syntax.DictEntry); !isEntry || !p.atFor() {
		return &syntax.DictExpr{Lbrace: open, List: p.moreItems(first, p.entry), Rbrace: p.expect("}")}
	}
	x := p.comprehension(open, first)
	x.Curly = true
	p.expect("}")
	return x
}

func (p *parser) entry() syntax.Expr {
	if !p.at("**") {
		return &syntax.DictEntry{Key: p.test(), Colon: p.expect(":"), Value: p.test()}
	}
	star := p.star()
	star.X = p.binary(1)
	return star
}

func (p *parser) atFor() bool { return p.at("for") || p.at("async") && p.peek(1).is("for") }

// comprehension parses the clauses after body, and stops at the closing bracket.
func (p *parser) comprehension(open syntax.Position, body syntax.Expr) *syntax.Comprehension {
	x := &syntax.Comprehension{Lbrack: open, Body: body}
	for p.atFor() || p.at("if") {
		if p.accept("async"); p.at("for") {
			x.Clauses = append(x.Clauses, &syntax.ForClause{For: p.next(), Vars: p.loopVariables(), In: p.expect("in"), X: p.or()})
		} else {
			x.Clauses = append(x.Clauses, &syntax.IfClause{If: p.next(), Cond: p.filter()})
		}
	}
	x.Rbrack = p.pos()
	return x
}

// filter parses a comprehension's condition, which leaves any further if to the comprehension.
func (p *parser) filter() syntax.Expr {
	p.enter()
	defer p.leave()
	if p.at("lambda") {
		return p.lambda(p.filter)
	}
	return p.or()
}
