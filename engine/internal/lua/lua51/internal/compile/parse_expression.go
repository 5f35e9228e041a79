package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

const (
	concatPriority = 8
	unaryPriority  = 11
	powerPriority  = 12

	// concatGroup is how many operands of ".." go into one call, each in a register.
	concatGroup = 40
)

// priority is how tightly a binary operator binds in Lua 5.3, and 0 for any other token.
func priority(kind string) int {
	switch kind {
	case "or":
		return 1
	case "and":
		return 2
	case "<", ">", "<=", ">=", "~=", "==":
		return 3
	case "|":
		return 4
	case "~":
		return 5
	case "&":
		return 6
	case "<<", ">>":
		return 7
	case "..":
		return concatPriority
	case "+", "-":
		return 9
	case "*", "/", "//", "%":
		return 10
	case "^":
		return powerPriority
	}
	return 0
}

func (p *parser) expression() expression { return p.above(0) }

func (p *parser) expressions() []expression {
	list := []expression{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

// above reads an expression whose operators bind tighter than floor.
func (p *parser) above(floor int) expression {
	p.descend()
	left := p.unary()
	for length := 0; priority(p.token.kind) > floor; length++ {
		p.checkChain(length)
		switch binding := priority(p.token.kind); binding {
		case concatPriority:
			left = p.concat(left)
		case powerPriority:
			left = binary(p.advance(), left, p.above(binding-1))
		default:
			left = binary(p.advance(), left, p.above(binding))
		}
	}
	p.depth--
	return left
}

// checkChain bounds the depth of a tree that a loop builds.
func (p *parser) checkChain(length int) {
	if length >= limits.LuaChain {
		p.token.fail("split it into several statements", "an expression chains more than %d operators", limits.LuaChain)
	}
}

func (p *parser) concat(first expression) expression {
	joined := &operation{Concat, []expression{first}, p.token.line}
	for len(joined.operands) < concatGroup && p.accept("..") {
		joined.operands = append(joined.operands, p.above(concatPriority))
	}
	return joined
}

func binary(operator token, left, right expression) expression {
	instruction := func(opcode int) expression { return &arithmetic{opcode, left, right, operator.line} }
	calling := func(o Operator) expression { return &operation{o, []expression{left, right}, operator.line} }
	switch operator.kind {
	case "and", "or":
		return &logical{operator.kind == "or", left, right}
	case "+":
		return instruction(lua.OP_ADD)
	case "-":
		return instruction(lua.OP_SUB)
	case "*":
		return instruction(lua.OP_MUL)
	case "/":
		return instruction(lua.OP_DIV)
	case "%":
		return instruction(lua.OP_MOD)
	case "^":
		return calling(Power)
	case "//":
		return calling(FloorDivide)
	case "&":
		return calling(BitAnd)
	case "|":
		return calling(BitOr)
	case "~":
		return calling(BitXor)
	case "<<":
		return calling(ShiftLeft)
	case ">>":
		return calling(ShiftRight)
	}
	return &comparison{operator.kind, left, right, operator.line}
}

func (p *parser) unary() expression {
	line := p.token.line
	switch {
	case p.accept("not"):
		return &negation{p.above(unaryPriority)}
	case p.accept("#"):
		return &operation{Length, []expression{p.above(unaryPriority)}, line}
	case p.accept("~"):
		return &operation{BitNot, []expression{p.above(unaryPriority)}, line}
	case p.accept("-"):
		operand := p.above(unaryPriority)
		// -0 stays an instruction: as a constant it would share a slot with 0.
		if n, ok := numberOf(operand); ok && n != 0 {
			return &constant{-n}
		}
		return &arithmetic{lua.OP_UNM, operand, nil, line}
	}
	return p.simple()
}

func numberOf(e expression) (lua.LNumber, bool) {
	if c, ok := e.(*constant); ok {
		n, isNumber := c.value.(lua.LNumber)
		return n, isNumber
	}
	return 0, false
}

func (p *parser) simple() expression {
	switch p.token.kind {
	case numberToken:
		return &constant{lua.LNumber(p.advance().number)}
	case stringToken:
		return &constant{lua.LString(p.advance().value)}
	case "nil":
		p.advance()
		return &constant{lua.LNil}
	case "true", "false":
		return &constant{lua.LBool(p.advance().kind == "true")}
	case "...":
		if !p.scope.function.variadic {
			p.unexpected("cannot use '...' outside a vararg function")
		}
		p.advance()
		return &varargs{}
	case "{":
		return p.constructor()
	case "function":
		return p.function(p.advance(), false)
	}
	return p.suffixed()
}

func (p *parser) primary() expression {
	if p.token.kind == nameToken {
		return p.resolve(p.advance())
	}
	if p.token.kind != "(" {
		p.unexpected("unexpected symbol")
	}
	opener := p.advance()
	inner := p.expression()
	p.close(")", opener)
	if isMultiple(inner) {
		return &single{inner}
	}
	return inner
}

func (p *parser) suffixed() expression {
	e := p.primary()
	for length := 0; ; length++ {
		p.checkChain(length)
		switch line := p.token.line; p.token.kind {
		case ".":
			p.advance()
			e = &index{e, p.nameKey(), line}
		case "[":
			e = &index{e, p.bracketKey(), line}
		case ":":
			p.advance()
			method := p.expect(nameToken)
			e = &call{e, method.text, p.arguments(), method.line}
		case "(", "{", stringToken:
			e = &call{e, "", p.arguments(), line}
		default:
			return e
		}
	}
}

func (p *parser) nameKey() expression {
	if word := p.token.text; p.token.kind == word && isNamePart(word[0]) {
		p.token.fail(`'`+word+`' is a keyword: write ["`+word+`"]`, "'%s' expected near '%s'", nameToken, word)
	}
	return &constant{lua.LString(p.expect(nameToken).text)}
}

func (p *parser) bracketKey() expression {
	opener := p.advance()
	key := p.expression()
	p.close("]", opener)
	return key
}

func (p *parser) arguments() []expression {
	if p.token.kind == "{" || p.token.kind == stringToken {
		return []expression{p.simple()}
	}
	if p.token.kind != "(" {
		p.unexpected("function arguments expected")
	}
	opener := p.advance()
	var args []expression
	if p.token.kind != ")" {
		args = p.expressions()
	}
	if p.token.kind == "=" {
		p.token.fail("named arguments go in a table: f(x, {name = value})", "')' expected near '='")
	}
	p.close(")", opener)
	return args
}

func (p *parser) constructor() expression {
	opener, c := p.advance(), &constructor{}
	for p.token.kind != "}" {
		c.fields = append(c.fields, p.field())
		if !p.accept(",") && !p.accept(";") {
			break
		}
	}
	if p.token.kind == ":" || p.token.kind == "=" {
		p.token.fail(`write a field as name = value, or ["any key"] = value`, "'}' expected near '%s'", p.token.kind)
	}
	p.close("}", opener)
	return c
}

func (p *parser) field() field {
	f := field{line: p.token.line}
	switch {
	case p.token.kind == "[":
		f.key = p.bracketKey()
		p.expect("=")
	case p.token.kind != numberToken && isNamePart(p.token.text[0]) && p.peek() == "=":
		f.key = p.nameKey()
		p.advance()
	}
	f.value = p.expression()
	return f
}
