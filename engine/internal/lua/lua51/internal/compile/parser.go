package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

type parser struct {
	lexer    lexer
	token    token
	previous token
	depth    int
	globals  []Global
	scope    *functionScope
	pace     func()
	makesEnv bool // the values of `local _ENV = …` are being read
}

type functionScope struct {
	outer    *functionScope
	function *function
	locals   []*variable
	loopExit *label
	jumps    []*jump // gotos whose label is not known yet
}

func newParser(source string, pace func()) *parser {
	p := &parser{lexer: newLexer(source), pace: pace}
	p.advance()
	return p
}

func (p *parser) chunk() *function {
	main := &function{variadic: true}
	p.functionBody(main, nil)
	if p.token.kind != endToken {
		p.unexpected("'" + endToken + "' expected")
	}
	return main
}

func (p *parser) advance() token {
	p.pace()
	p.previous, p.token = p.token, p.lexer.next()
	return p.previous
}

func (p *parser) peek() string {
	ahead := p.lexer
	return ahead.next().kind
}

func (p *parser) accept(kind string) bool {
	if p.token.kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind string) token {
	if p.token.kind != kind {
		p.unexpected("'" + kind + "' expected")
	}
	return p.advance()
}

// close expects the token that ends what opener began.
func (p *parser) close(kind string, opener token) {
	if p.token.kind != kind && p.token.line != opener.line {
		p.token.fail(p.hint(), "'%s' expected (to close '%s' at line %d) near '%s'", kind, opener.kind, opener.line, shorten(p.token.text))
	}
	p.expect(kind)
}

func (p *parser) unexpected(problem string) {
	p.token.fail(p.hint(), "%s near '%s'", problem, shorten(p.token.text))
}

// hint recognises the habits of other languages around the current token.
func (p *parser) hint() string {
	switch kind := p.token.kind; kind {
	case "!=":
		return "write ~= for 'not equal'"
	case "!":
		return "write 'not'"
	case "&&":
		return "write 'and'"
	case "||":
		return "write 'or'"
	case "**":
		return "write ^ for a power"
	case "++":
		return "write x = x + 1"
	case "+=", "-=", "*=", "/=", "..=":
		return "write x = x " + kind[:len(kind)-1] + " y"
	case "//", "/*", "#":
		return "a comment starts with --"
	case "?":
		return "write 'condition and a or b'"
	case "[":
		return "a list is written in braces: {1, 2}"
	case "“", "”", "‘", "’", "`":
		return `write a string in plain quotes: "text"`
	}
	if p.previous.kind == nameToken {
		switch p.previous.text {
		case "continue":
			return "write 'goto continue', and put '::continue::' at the end of the loop's body"
		case "elif", "elsif":
			return "write 'elseif'"
		case "let", "var", "const":
			return "declare a variable with 'local'"
		case "import":
			return `no module needs loading; use require("name") for a file of your own`
		}
	}
	return ""
}

func (p *parser) descend() {
	if p.depth++; p.depth > limits.LuaSyntaxDepth {
		p.token.fail("", "blocks and expressions nest more than %d deep", limits.LuaSyntaxDepth)
	}
}

// newVariable reads a local's name. It is not in scope until it is declared.
func (p *parser) newVariable() *variable { return &variable{name: p.expect(nameToken).text} }

func (p *parser) declare(variables ...*variable) {
	s := p.scope
	for _, v := range variables {
		if len(s.locals) == limits.LuaLocals {
			p.previous.fail("keep some of them in a table", "a function has more than %d local variables", limits.LuaLocals)
		}
		v.owner, v.register = s.function, len(s.locals)
		s.locals = append(s.locals, v)
	}
}

// env is the local that holds the globals where it is in scope, as in Lua 5.2.
const env = "_ENV"

func (p *parser) findLocal(name string) *local {
	for s := p.scope; s != nil; s = s.outer {
		for _, v := range slices.Backward(s.locals) {
			if v.name == name {
				v.captured = v.captured || s != p.scope
				return &local{v}
			}
		}
	}
	return nil
}

func (p *parser) resolve(name token) expression {
	if found := p.findLocal(name.text); found != nil {
		return found
	}
	if globals := p.findLocal(env); globals != nil {
		return &index{globals, &constant{lua.LString(name.text)}, name.line}
	}
	// Anywhere else it is nil, which tells libraries that this is Lua 5.1.
	if name.text == env && p.makesEnv {
		name.text = "_G"
	}
	p.globals = append(p.globals, Global{Name: name.text, Line: name.line, Column: name.column})
	return &global{name.text, name.line, len(p.globals) - 1}
}

// function reads from the parameters to "end".
func (p *parser) function(keyword token, method bool) *function {
	f := &function{start: keyword.position}
	var params []*variable
	if method {
		params = append(params, &variable{name: "self"})
	}
	p.expect("(")
	for more := p.token.kind != ")"; more; more = p.accept(",") {
		if f.variadic = p.accept("..."); f.variadic {
			break
		}
		params = append(params, p.newVariable())
	}
	p.expect(")")
	p.functionBody(f, params)
	p.close("end", keyword)
	return f
}

func (p *parser) functionBody(f *function, params []*variable) {
	p.scope = &functionScope{outer: p.scope, function: f}
	p.declare(params...)
	f.params, f.body = params, p.block()
	f.lastLine = p.token.line
	if jumps := p.scope.jumps; len(jumps) > 0 {
		jumps[0].at.fail("", "no visible label '%s' for goto", jumps[0].name)
	}
	p.scope = p.scope.outer
}

// block reads statements in a scope of their own.
func (p *parser) block() []statement {
	outside := len(p.scope.locals)
	body := p.statements()
	p.scope.locals = p.scope.locals[:outside]
	return body
}

func (p *parser) blockEnds() bool {
	switch p.token.kind {
	case "end", "else", "elseif", "until", endToken:
		return true
	}
	return false
}

// statements reads a block and leaves its locals in scope.
func (p *parser) statements() []statement {
	p.descend()
	outside, firstJump := len(p.scope.locals), len(p.scope.jumps)
	var body []statement
	for !p.blockEnds() {
		if p.accept(";") {
			continue
		}
		at := p.token.position
		body = append(body, statement{at, p.statement()})
	}
	p.resolveJumps(p.labels(body, outside), outside, firstJump)
	p.depth--
	return body
}

func (p *parser) labels(body []statement, outside int) map[string]*label {
	var labels map[string]*label
	// A label with nothing after it is past the scope of the block's locals.
	atEnd := p.token.kind != "until"
	for _, s := range slices.Backward(body) {
		l, isLabel := s.action.(*label)
		if atEnd = atEnd && isLabel; atEnd {
			l.locals = outside
		}
		if !isLabel {
			continue
		}
		if labels[l.name] != nil {
			s.fail("", "label '%s' is defined twice", l.name)
		}
		if labels == nil {
			labels = map[string]*label{}
		}
		labels[l.name] = l
	}
	return labels
}

// resolveJumps binds a block's gotos to its labels, and hands the rest outwards.
func (p *parser) resolveJumps(labels map[string]*label, outside, firstJump int) {
	s := p.scope
	unresolved := s.jumps[:firstJump]
	for _, j := range s.jumps[firstJump:] {
		switch j.target = labels[j.name]; {
		case j.target == nil:
			j.locals = outside
			unresolved = append(unresolved, j)
		case j.target.locals > j.locals:
			j.at.fail("put the statements in between inside do ... end", "goto %s jumps into the scope of local '%s'", j.name, s.locals[j.locals].name)
		}
	}
	s.jumps = unresolved
}
