// Package pysrc parses a script: Starlark, with the parts of Python that
// mcpscript adds. It also reads docstrings.
package pysrc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/syntax"
)

type kind uint8

const (
	endOfFile kind = iota
	newline        // the end of a logical line
	indent
	outdent
	name
	keyword
	mark // an operator or a bracket
	number
	quoted     // a string, with its prefix
	fOpen      // the prefix and quote that start an f-string
	fText      // text in an f-string, or in a format spec
	conversion // the letter after ! in an f-string
	fClose
	invalid // its text says what is wrong
)

type token struct {
	kind      kind
	text      string
	offset    int
	line, col int32 // from 1; columns count characters
}

func (t token) is(text string) bool { return t.text == text && (t.kind == mark || t.kind == keyword) }

// String names the token in a message.
func (t token) String() string {
	switch t.kind {
	case keyword:
		return t.text
	case mark:
		return "'" + t.text + "'"
	}
	return [...]string{
		endOfFile: "end of file", newline: "newline", indent: "indent", outdent: "outdent", name: "identifier",
		number: "number", quoted: "string literal", fOpen: "string literal", fText: "text", conversion: "'!'",
		fClose: "the end of the string", invalid: t.text,
	}[t.kind]
}

// isKeyword leaves out assert and load, which are also names.
func isKeyword(word string) bool {
	switch word {
	case "and", "as", "async", "await", "break", "class", "continue", "def", "del", "elif", "else",
		"except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda",
		"nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

type scanner struct {
	src       string
	offset    int
	line, col int32
	tokens    []token
	indents   []int
	open      []int // the brackets that are not closed yet, as indexes of tokens
}

// tokenize never fails: what it cannot read becomes an invalid token.
func tokenize(src string, start syntax.Position) []token {
	s := scanner{src: src, line: start.Line, col: start.Col, indents: []int{0}, tokens: make([]token, 0, len(src)/5+4)}
	for s.offset < len(src) {
		s.logicalLine()
	}
	for range s.indents[1:] {
		s.emit(outdent, 0)
	}
	s.emit(endOfFile, 0)
	return s.tokens
}

func (s *scanner) rest() string { return s.src[s.offset:] }

func (s *scanner) emit(k kind, size int) {
	s.tokens = append(s.tokens, token{k, s.rest()[:size], s.offset, s.line, s.col})
	s.skip(size)
}

func (s *scanner) reject(size int, format string, args ...any) {
	s.emit(invalid, size)
	s.tokens[len(s.tokens)-1].text = fmt.Sprintf(format, args...)
}

func (s *scanner) skip(size int) {
	for _, r := range s.rest()[:size] {
		if s.col++; r == '\n' {
			s.line, s.col = s.line+1, 1
		}
	}
	s.offset += size
}

func (s *scanner) logicalLine() {
	width := 0
	for ; s.offset < len(s.src) && (s.src[s.offset] == ' ' || s.src[s.offset] == '\t'); s.skip(1) {
		if width++; s.src[s.offset] == '\t' {
			width += 7 - int(s.col-1)%8
		}
	}
	if s.skipBlanks(false); s.offset == len(s.src) || s.src[s.offset] == '\n' {
		s.skip(min(1, len(s.rest())))
		return
	}
	s.indentTo(width)
	for s.offset < len(s.src) && s.src[s.offset] != '\n' {
		s.token()
		line := s.line
		if s.skipBlanks(len(s.open) > 0); s.line > line && len(s.open) > 0 && startsDefinition(s.rest()) {
			s.offset, s.col = s.offset-int(s.col-1), 1
			s.abandonBrackets(0)
			s.emit(newline, 0)
			return
		}
	}
	s.abandonBrackets(0)
	s.emit(newline, min(1, len(s.rest())))
}

// startsDefinition reports whether a line cannot be inside brackets, so that one must have been left open.
func startsDefinition(line string) bool {
	return strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "return ") || strings.HasPrefix(line, "@")
}

// abandonBrackets blames the innermost bracket, if more than keep are open.
func (s *scanner) abandonBrackets(keep int) {
	if len(s.open) <= keep {
		return
	}
	innermost := s.open[len(s.open)-1]
	s.open = s.open[:keep]
	for _, t := range s.tokens[innermost:] {
		if t.kind == invalid { // such as a string that swallowed the bracket's partner
			return
		}
	}
	s.tokens[innermost].kind, s.tokens[innermost].text = invalid, "this bracket is never closed"
}

func (s *scanner) indentTo(width int) {
	if width > s.indents[len(s.indents)-1] {
		s.indents = append(s.indents, width)
		s.emit(indent, 0)
	}
	for width < s.indents[len(s.indents)-1] {
		if width > s.indents[len(s.indents)-2] {
			s.reject(0, "unindent does not match any outer indentation level")
			return
		}
		s.indents = s.indents[:len(s.indents)-1]
		s.emit(outdent, 0)
	}
}

// skipBlanks passes blanks, comments and joined lines.
func (s *scanner) skipBlanks(andNewlines bool) {
	for s.offset < len(s.src) {
		switch c := s.src[s.offset]; {
		case c == ' ' || c == '\t' || c == '\f' || c == '\r' || c == '\n' && andNewlines:
			s.skip(1)
		case c == '#':
			comment, _, _ := strings.Cut(s.rest(), "\n")
			s.skip(len(comment))
		case c == '\\' && strings.HasPrefix(s.rest(), "\\\n"):
			s.skip(2)
		default:
			return
		}
	}
}

func (s *scanner) token() {
	rest := s.rest()
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '"' || r == '\'':
		s.string(0)
	case isDigit(r) || r == '.' && len(rest) > 1 && isDigit(rune(rest[1])):
		s.emit(number, numberLength(rest))
	case isWordRune(r):
		switch n := span(rest, isWordRune); {
		case n < len(rest) && (rest[n] == '"' || rest[n] == '\'') && isStringPrefix(rest[:n]):
			s.string(n)
		case isKeyword(rest[:n]):
			s.emit(keyword, n)
		default:
			s.emit(name, n)
		}
	case r == '(' || r == '[' || r == '{':
		s.open = append(s.open, len(s.tokens))
		s.emit(mark, 1)
	case r == ')' || r == ']' || r == '}':
		if len(s.open) == 0 {
			s.reject(1, "unexpected %q", r)
			return
		}
		s.open = s.open[:len(s.open)-1]
		s.emit(mark, 1)
	case r == '\\':
		s.reject(1, "stray backslash in program")
	case strings.ContainsRune(",.:;=+-*/%<>&|^~!@", r):
		s.emit(mark, operatorLength(rest))
	default:
		s.reject(size, "unexpected input character %#q", r)
	}
}

func operatorLength(s string) int {
	switch s[:min(3, len(s))] {
	case "...", "**=", "//=", "<<=", ">>=":
		return 3
	}
	switch s[:min(2, len(s))] {
	case "->", "**", "//", "<<", ">>", "==", "!=", "<=", ">=", ":=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
		return 2
	}
	return 1
}

// numberLength stops where the number does, since `1if x else 2` is an expression.
func numberLength(s string) int {
	if len(s) > 1 && s[0] == '0' {
		switch s[1] {
		case 'x', 'X':
			return 2 + span(s[2:], func(r rune) bool { return strings.ContainsRune("0123456789abcdefABCDEF_", r) })
		case 'o', 'O', 'b', 'B':
			return 2 + span(s[2:], inNumber)
		}
	}
	n := span(s, inNumber)
	if strings.HasPrefix(s[n:], ".") {
		n += 1 + span(s[n+1:], inNumber)
	}
	if n+1 < len(s) && (s[n] == 'e' || s[n] == 'E') {
		digits := n + 1
		if s[digits] == '+' || s[digits] == '-' {
			digits++
		}
		if more := span(s[digits:], inNumber); more > 0 {
			return digits + more
		}
	}
	return n
}

func isDigit(r rune) bool    { return '0' <= r && r <= '9' }
func inNumber(r rune) bool   { return isDigit(r) || r == '_' }
func isWordRune(r rune) bool { return inNumber(r) || unicode.IsLetter(r) }

func span(s string, in func(rune) bool) int {
	for i, r := range s {
		if !in(r) {
			return i
		}
	}
	return len(s)
}
