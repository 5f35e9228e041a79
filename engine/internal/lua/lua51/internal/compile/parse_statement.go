package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

func (p *parser) statement() action {
	switch p.token.kind {
	case "if":
		return p.conditional()
	case "while":
		keyword, loop := p.advance(), &whileLoop{exit: p.newLabel("")}
		loop.condition = p.expression()
		loop.body = p.loopBody(keyword, loop.exit, nil)
		return loop
	case "do":
		keyword := p.advance()
		body := p.block()
		p.close("end", keyword)
		return &scope{body}
	case "for":
		return p.forLoop()
	case "repeat":
		return p.repeatLoop()
	case "function":
		return p.functionStatement()
	case "local":
		return p.declaration()
	case "return":
		return p.result()
	case "break":
		if p.scope.loopExit == nil {
			p.unexpected("no loop to break")
		}
		p.advance()
		return &jump{target: p.scope.loopExit}
	case "::":
		p.advance()
		l := p.newLabel(p.expect(nameToken).text)
		p.expect("::")
		return l
	}
	if p.token.text == "goto" && p.peek() == nameToken {
		j := &jump{at: p.advance().position, locals: len(p.scope.locals)}
		j.name = p.advance().text
		p.scope.jumps = append(p.scope.jumps, j)
		return j
	}
	return p.callOrAssignment()
}

func (p *parser) newLabel(name string) *label {
	return &label{name: name, locals: len(p.scope.locals)}
}

func (p *parser) conditional() action {
	keyword, c := p.advance(), &conditional{}
	for more := true; more; more = p.accept("elseif") {
		condition := p.expression()
		if p.token.kind == "=" {
			p.token.fail("write == to compare", "'then' expected near '='")
		}
		p.expect("then")
		c.branches = append(c.branches, branch{condition, p.block()})
	}
	if p.accept("else") {
		c.otherwise = p.block()
	}
	p.close("end", keyword)
	return c
}

// loopBody reads from "do" to "end", with the loop's variables in scope.
func (p *parser) loopBody(keyword token, exit *label, variables []*variable) []statement {
	p.expect("do")
	s, outerExit := p.scope, p.scope.loopExit
	firstJump := len(s.jumps)
	s.loopExit = exit
	p.declare(variables...)
	body := p.block()
	p.resolveJumps(nil, exit.locals, firstJump)
	s.loopExit, s.locals = outerExit, s.locals[:exit.locals]
	p.close("end", keyword)
	return body
}

func (p *parser) repeatLoop() action {
	keyword, loop := p.advance(), &repeatLoop{exit: p.newLabel("")}
	s, outerExit := p.scope, p.scope.loopExit
	s.loopExit = loop.exit
	loop.body = p.statements()
	p.close("until", keyword)
	loop.condition = p.expression()
	s.loopExit, s.locals = outerExit, s.locals[:loop.exit.locals]
	return loop
}

func (p *parser) forLoop() action {
	keyword, loop := p.advance(), &forLoop{exit: p.newLabel("")}
	loop.variables = []*variable{{}, {}, {}, p.newVariable()}
	if loop.numeric = p.accept("="); loop.numeric {
		loop.values = append(loop.values, p.expression())
		p.expect(",")
		loop.values = append(loop.values, p.expression(), &constant{lua.LNumber(1)})
		if p.accept(",") {
			loop.values[2] = p.expression()
		}
		loop.variables[3].counts = isSmall(loop.values[0]) && isSmall(loop.values[2])
	} else {
		for p.accept(",") {
			loop.variables = append(loop.variables, p.newVariable())
		}
		p.expect("in")
		loop.values = p.expressions()
	}
	loop.body = p.loopBody(keyword, loop.exit, loop.variables)
	return loop
}

func (p *parser) functionStatement() action {
	keyword := p.advance()
	target, method := p.resolve(p.expect(nameToken)), false
	for length := 0; !method && (p.token.kind == "." || p.token.kind == ":"); length++ {
		p.checkChain(length)
		method = p.advance().kind == ":"
		target = &index{target, p.nameKey(), keyword.line}
	}
	p.markAssigned(target)
	return &assignment{[]expression{target}, []expression{p.function(keyword, method)}}
}

func (p *parser) declaration() action {
	p.advance()
	if p.token.kind == "function" {
		keyword, v := p.advance(), p.newVariable()
		p.declare(v)
		return &declaration{[]*variable{v}, []expression{p.function(keyword, false)}}
	}
	d := &declaration{}
	for more := true; more; more = p.accept(",") {
		v := p.newVariable()
		if v.constant = p.accept("<"); v.constant {
			if attribute := p.expect(nameToken); attribute.text != "const" {
				attribute.fail("drop it, and close the value yourself", "the attribute <%s> is not supported", attribute.text)
			}
			p.expect(">")
		}
		d.variables = append(d.variables, v)
	}
	if p.accept("=") {
		outer := p.makesEnv
		p.makesEnv = outer || slices.ContainsFunc(d.variables, func(v *variable) bool { return v.name == env })
		d.values = p.expressions()
		p.makesEnv = outer
	}
	p.declare(d.variables...)
	return d
}

func (p *parser) result() action {
	p.advance()
	r := &result{}
	if !p.blockEnds() && p.token.kind != ";" {
		r.values = p.expressions()
	}
	if p.accept(";"); !p.blockEnds() {
		hint := p.hint()
		if hint == "" {
			hint = "'return' must be the last statement of its block"
		}
		p.token.fail(hint, "unexpected symbol near '%s'", shorten(p.token.text))
	}
	return r
}

func (p *parser) callOrAssignment() action {
	a := &assignment{}
	for more := true; more; more = p.accept(",") {
		p.checkChain(len(a.targets))
		target := p.suffixed()
		if c, isCall := target.(*call); isCall && len(a.targets) == 0 {
			return c
		}
		if p.previous.kind != nameToken && p.previous.kind != "]" {
			p.unexpected("syntax error")
		}
		a.targets = append(a.targets, target)
	}
	p.expect("=")
	for _, target := range a.targets {
		p.markAssigned(target)
	}
	a.values = p.expressions()
	return a
}

func (p *parser) markAssigned(target expression) {
	switch target := target.(type) {
	case *global:
		// Libraries write _ENV = nil to forbid themselves globals, which they then do not use.
		if target.name == env && p.token.kind != "nil" {
			p.previous.fail("write local _ENV = ...", "only a local _ENV can be set")
		}
		p.globals[target.mention].Assigned = true
	case *local:
		if target.constant {
			p.previous.fail("", "attempt to assign to const variable '%s'", target.name)
		}
	}
}
