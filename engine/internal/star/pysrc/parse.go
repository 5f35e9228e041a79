package pysrc

import (
	"fmt"
	"strings"

	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// StoreAdvice says how to keep what a global cannot.
const StoreAdvice = "globals are frozen once the script has loaded, so that calls can run at once; " +
	`keep state in a store: db = store.open() at the top, then db.set("key", value) and db.get("key")`

// A parser panics with an Error, which ends one statement.
type parser struct {
	file     *File
	src      string
	filename *string
	tokens   []token
	index    int
	tok      token // tokens[index]
	depth    int

	scope         *Scope
	withNonlocals []*Scope
	// Starlark scripts may define assert, and Python ones load.
	definesAssert, definesLoad bool
}

func newParser(filename, src string, line, col int32) *parser {
	p := &parser{src: src, filename: &filename, tokens: tokenize(src, syntax.Position{Line: line, Col: col})}
	p.file = &File{
		Scope: p.openScope(), Functions: map[syntax.Position]*Function{},
		Imports: map[string]string{}, Templates: map[string]bool{}, Doubtful: map[string]bool{}, LambdaLines: map[int]bool{},
	}
	p.seek(0)
	return p
}

// Parse reads a source whose lines end in \n. It carries on after an error.
func Parse(filename, src string) *File {
	p := newParser(filename, src, 1, 1)
	p.findSoftKeywords()
	p.file.Stmts = p.statements(endOfFile)
	p.boxGuarded(0, nil)
	p.settleNonlocals()
	return p.file
}

// ParseQuotedType reads an annotation that is written as a string, or returns nil.
func ParseQuotedType(literal *syntax.Literal) (x syntax.Expr) {
	text, _ := literal.Value.(string)
	p := newParser(literal.TokenPos.Filename(), text, literal.TokenPos.Line, literal.TokenPos.Col+1)
	if p.attempt(func() { x = p.test() }) != nil || p.tok.kind != newline || len(p.file.Functions) > 0 {
		return nil
	}
	return x
}

func (p *parser) findSoftKeywords() {
	inLoad := false
	for i := 1; i < len(p.tokens); i++ {
		before, t := p.tokens[i-1], p.tokens[i]
		inLoad = before.text == "load" || inLoad && t.kind != newline
		switch {
		case t.text == "load":
			p.definesLoad = p.definesLoad || before.is("def") || before.is("import")
		case inLoad && t.kind == quoted && strings.Trim(t.text, `"'`) == "assert",
			before.text == "assert" && t.is("="),
			t.text == "assert" && (before.kind == keyword || before.kind == mark && !before.is(":") && !before.is(";")):
			p.definesAssert = true
		}
	}
}

func (p *parser) seek(index int) {
	p.index = min(index, len(p.tokens)-1)
	p.tok = p.tokens[p.index]
}

func (p *parser) peek(n int) token { return p.tokens[max(0, min(p.index+n, len(p.tokens)-1))] }

func (p *parser) pos() syntax.Position {
	return syntax.MakePosition(p.filename, p.tok.line, p.tok.col)
}

// next passes a token, and returns its position.
func (p *parser) next() syntax.Position {
	pos := p.pos()
	p.seek(p.index + 1)
	return pos
}

func (p *parser) at(text string) bool { return p.tok.is(text) }

func (p *parser) accept(text string) bool {
	found := p.at(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) syntax.Position {
	if !p.at(text) {
		p.unexpected("'" + text + "'")
	}
	return p.next()
}

func (p *parser) ident() *syntax.Ident {
	if p.tok.kind != name {
		p.unexpected("a name")
	}
	text := p.tok.text
	return &syntax.Ident{NamePos: p.next(), Name: text}
}

// lastLine is where the tokens that were passed end.
func (p *parser) lastLine() int {
	n := -1
	for p.index+n > 0 && (p.peek(n).kind == newline || p.peek(n).kind == outdent) {
		n--
	}
	return int(p.peek(n).line) + strings.Count(p.peek(n).text, "\n")
}

func (p *parser) enter() {
	if p.depth++; p.depth > limits.StarlarkNesting {
		p.fail(p.pos(), "syntax error: excessive nesting", "")
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) fail(pos syntax.Position, cause, advice string) { panic(Error{pos, cause, advice}) }

// unexpected fails at the current token, with the likeliest reason for it.
func (p *parser) unexpected(want string) {
	before, t, after := p.peek(-1), p.tok, p.peek(1)
	cause, advice := fmt.Sprintf("syntax error: got %s, want %s", t, want), ""
	isArgument := (before.is("(") || before.is(",")) && (after.is(",") || after.is(")") || after.is(":"))
	switch {
	case t.kind == invalid:
		cause = "syntax error: " + t.text
	case t.kind == keyword && (before.is(".") || before.is("def") || after.is("=") || isArgument):
		cause, advice = t.text+" is a reserved word", "choose another name, such as "+t.text+"_"
	case t.is("yield"):
		cause, advice = "Starlark has no yield", "append to a list and return it"
	case t.is("&&") || t.is("||") || t.is("!"):
		cause, advice = "Starlark has no "+t.text+" operator", "write and, or, not"
	case t.is("if") && before.is("else"):
		cause, advice = "Starlark has no else if", "write elif"
	case t.kind == indent:
		advice = "this line is indented more than the one before it"
	case want == "indent":
		advice = "indent the block under the colon, or write pass"
	}
	p.fail(p.pos(), cause, advice)
}

// attempt returns the Error that parse fails with, or nil.
func (p *parser) attempt(parse func()) (failure *Error) {
	depth, scope := p.depth, p.scope
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case Error:
			failure, p.depth, p.scope = &reason, depth, scope
		default:
			panic(reason)
		}
	}()
	parse()
	return nil
}

// statements parses up to a token of the kind end.
func (p *parser) statements(end kind) (stmts []syntax.Stmt) {
	for p.tok.kind != end && p.tok.kind != endOfFile {
		start := p.index
		if failure := p.attempt(func() { stmts = p.statement(stmts) }); failure != nil {
			p.file.Errors = append(p.file.Errors, *failure)
			p.skipStatement(start)
		}
	}
	return stmts
}

// skipStatement passes the rest of a faulty statement, with its blocks and clauses.
func (p *parser) skipStatement(start int) {
	atLineStart := p.index > start && p.peek(-1).kind == newline
	for depth := 0; p.tok.kind != endOfFile; p.next() {
		continues := p.tok.kind == indent || p.at("elif") || p.at("else") || p.at("except") || p.at("finally")
		if depth == 0 && atLineStart && !continues {
			break
		}
		switch p.tok.kind {
		case indent:
			depth++
		case outdent:
			depth = max(0, depth-1)
		}
		atLineStart = p.tok.kind == newline || p.tok.kind == outdent
	}
	for _, t := range p.tokens[start:p.index] {
		p.file.Doubtful[strings.Trim(t.text, `"'`)] = true // load quotes its names
	}
}
