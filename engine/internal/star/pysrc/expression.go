package pysrc

import "go.starlark.net/syntax"

// Unparen returns x without the brackets around it.
func Unparen(x syntax.Expr) syntax.Expr {
	if paren, ok := x.(*syntax.ParenExpr); ok {
		return Unparen(paren.X)
	}
	return x
}

// expressions parses an expression, or several as a tuple.
func (p *parser) expressions() syntax.Expr { return p.tuple(p.item) }

func (p *parser) item() syntax.Expr { return p.starredOr(p.namedTest) }

func (p *parser) tuple(item func() syntax.Expr) syntax.Expr {
	first := item()
	if !p.at(",") {
		return first
	}
	return &syntax.TupleExpr{List: p.moreItems(first, item)}
}

// moreItems parses what follows the first item of a list, which may end in a comma.
func (p *parser) moreItems(first syntax.Expr, item func() syntax.Expr) []syntax.Expr {
	items := []syntax.Expr{first}
	for p.accept(",") && !p.atStatementEnd() && !p.at(")") && !p.at("]") && !p.at("}") && !p.at("=") && !p.at(":") && !p.at("in") {
		items = append(items, item())
	}
	return items
}

func (p *parser) star() *syntax.UnaryExpr {
	if p.at("*") {
		return &syntax.UnaryExpr{Op: syntax.STAR, OpPos: p.next()}
	}
	return &syntax.UnaryExpr{Op: syntax.STARSTAR, OpPos: p.next()}
}

func (p *parser) starredOr(operand func() syntax.Expr) syntax.Expr {
	if !p.at("*") {
		return operand()
	}
	star := p.star()
	star.X = operand()
	return star
}

// namedTest parses an expression that may be name := value.
func (p *parser) namedTest() syntax.Expr {
	if p.tok.kind != name || !p.peek(1).is(":=") {
		return p.test()
	}
	x := &syntax.BinaryExpr{X: p.ident(), Op: Walrus, OpPos: p.next(), Y: p.test()}
	p.scope.bindBoxed(x.X)
	return x
}

func (p *parser) test() syntax.Expr {
	p.enter()
	defer p.leave()
	if p.at("lambda") {
		return p.lambda(p.test)
	}
	x := p.or()
	if !p.at("if") {
		return x
	}
	choice := &syntax.CondExpr{True: x, If: p.next(), Cond: p.or()}
	if !p.at("else") {
		p.fail(choice.If, "syntax error: conditional expression without else clause", "")
	}
	choice.ElsePos, choice.False = p.next(), p.test()
	return choice
}

func (p *parser) or() syntax.Expr {
	x := p.and()
	for p.at("or") {
		x = &syntax.BinaryExpr{X: x, Op: syntax.OR, OpPos: p.next(), Y: p.and()}
	}
	return x
}

func (p *parser) and() syntax.Expr {
	x := p.not()
	for p.at("and") {
		x = &syntax.BinaryExpr{X: x, Op: syntax.AND, OpPos: p.next(), Y: p.not()}
	}
	return x
}

func (p *parser) not() syntax.Expr {
	if !p.at("not") {
		return p.comparison()
	}
	p.enter()
	defer p.leave()
	return &syntax.UnaryExpr{Op: syntax.NOT, OpPos: p.next(), X: p.not()}
}

func (p *parser) comparison() syntax.Expr {
	x := p.binary(1)
	var links []*syntax.BinaryExpr
	for {
		op := p.comparisonOperator()
		if op == syntax.ILLEGAL {
			break
		}
		link := &syntax.BinaryExpr{X: x, Op: op, OpPos: p.next(), Y: p.binary(1)}
		links, x = append(links, link), link.Y
	}
	switch len(links) {
	case 0:
		return x
	case 1:
		return links[0]
	}
	return &Chain{links[0], links}
}

// comparisonOperator stops at the operator's last word.
func (p *parser) comparisonOperator() syntax.Token {
	if p.tok.kind != mark && p.tok.kind != keyword {
		return syntax.ILLEGAL
	}
	switch p.tok.text {
	case "==":
		return syntax.EQL
	case "!=":
		return syntax.NEQ
	case "<":
		return syntax.LT
	case "<=":
		return syntax.LE
	case ">":
		return syntax.GT
	case ">=":
		return syntax.GE
	case "in":
		return syntax.IN
	case "not":
		if p.next(); !p.at("in") {
			p.unexpected("in")
		}
		return syntax.NOT_IN
	case "is":
		if !p.peek(1).is("not") {
			return syntax.IS
		}
		p.next()
		return IsNot
	}
	return syntax.ILLEGAL
}

// binaryOperator returns an operator and how tightly it binds, which is 0 for any other token.
func binaryOperator(t token) (op syntax.Token, level int) {
	if t.kind != mark {
		return syntax.ILLEGAL, 0
	}
	switch t.text {
	case "|":
		return syntax.PIPE, 1
	case "^":
		return syntax.CIRCUMFLEX, 2
	case "&":
		return syntax.AMP, 3
	case "<<":
		return syntax.LTLT, 4
	case ">>":
		return syntax.GTGT, 4
	case "+":
		return syntax.PLUS, 5
	case "-":
		return syntax.MINUS, 5
	case "*":
		return syntax.STAR, 6
	case "/":
		return syntax.SLASH, 6
	case "//":
		return syntax.SLASHSLASH, 6
	case "%":
		return syntax.PERCENT, 6
	}
	return syntax.ILLEGAL, 0
}

func (p *parser) binary(lowest int) syntax.Expr {
	x := p.unary()
	for {
		op, level := binaryOperator(p.tok)
		if level < lowest {
			return x
		}
		x = &syntax.BinaryExpr{X: x, Op: op, OpPos: p.next(), Y: p.binary(level + 1)}
	}
}

func (p *parser) unary() syntax.Expr {
	var op syntax.Token
	switch {
	case p.at("-"):
		op = syntax.MINUS
	case p.at("+"):
		op = syntax.PLUS
	case p.at("~"):
		op = syntax.TILDE
	default:
		return p.power()
	}
	return &syntax.UnaryExpr{Op: op, OpPos: p.next(), X: p.nestedUnary()}
}

func (p *parser) nestedUnary() syntax.Expr {
	p.enter()
	defer p.leave()
	return p.unary()
}

func (p *parser) power() syntax.Expr {
	if p.at("await") && !p.peek(1).is("=") {
		p.next() // a builtin just waits
	}
	x := p.postfix()
	if !p.at("**") {
		return x
	}
	return &syntax.BinaryExpr{X: x, Op: syntax.STARSTAR, OpPos: p.next(), Y: p.nestedUnary()}
}
