// Package pysrc reads the parts of a Python-like source that the Starlark
// parser does not: type annotations, docstrings, and the Python syntax that
// Starlark lacks. It accepts any text and leaves syntax errors to the parser.
package pysrc

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pos is a place in a source, counted from 1 as the Starlark parser counts:
// columns are characters.
type Pos struct{ Line, Col int }

type kind uint8

const (
	none    kind = iota // before the first token or after the last
	word                // a name or a keyword
	number              // digits, and the letters and dots that touch them
	quoted              // a string, with its prefix
	mark                // an operator or a bracket
	newline             // the end of a logical line
)

type token struct {
	kind   kind
	text   string
	offset int
	pos    Pos
	depth  int // brackets around it; a bracket does not count itself
}

func (t token) end() int { return t.offset + len(t.text) }

func (t token) opens() bool { return t.text == "(" || t.text == "[" || t.text == "{" }

func (t token) closes() bool { return t.text == ")" || t.text == "]" || t.text == "}" }

// isName reports whether t is a word that is no keyword in either language.
func (t token) isName() bool {
	switch t.text {
	case "and", "as", "async", "await", "break", "class", "continue", "def", "del", "elif", "else",
		"except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "load",
		"nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return false
	}
	return t.kind == word
}

type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// closer returns the index of the bracket that closes ts[open], or len(ts).
func (ts tokens) closer(open int) int {
	i := open + 1
	for i < len(ts) && ts[i].depth > ts[open].depth {
		i++
	}
	return i
}

// startsLine reports whether ts[i] is the first token of a logical line.
func (ts tokens) startsLine(i int) bool { return i == 0 || ts[i-1].kind == newline }

// startsStatement also counts what follows a semicolon, or the colon of a
// block that is written on one line.
func (ts tokens) startsStatement(i int) bool {
	before := ts.at(i - 1)
	return ts.startsLine(i) || before.depth == 0 && (before.text == ";" || before.text == ":")
}

type scanner struct {
	src    string
	offset int
	pos    Pos
}

func tokenize(src string) tokens {
	s := scanner{src: src, pos: Pos{1, 1}}
	ts := make(tokens, 0, min(len(src)/6, 4096))
	depth := 0
	for s.offset < len(src) {
		k, size := nextToken(src[s.offset:])
		t := token{k, src[s.offset : s.offset+size], s.offset, s.pos, depth}
		s.advance(size)
		switch {
		case k == none, k == newline && depth > 0:
			continue
		case t.opens():
			depth++
		case t.closes() && depth > 0:
			depth--
			t.depth = depth
		}
		ts = append(ts, t)
	}
	return ts
}

func (s *scanner) advance(size int) {
	for end := s.offset + size; s.offset < end; {
		if n := lineBreak(s.src[s.offset:end]); n > 0 {
			s.offset += n
			s.pos = Pos{s.pos.Line + 1, 1}
			continue
		}
		_, n := utf8.DecodeRuneInString(s.src[s.offset:end])
		s.offset += n
		s.pos.Col++
	}
}

// lineBreak returns the length of the line break that s starts with, or 0.
func lineBreak(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return 2
	case s != "" && (s[0] == '\n' || s[0] == '\r'):
		return 1
	}
	return 0
}

// nextToken measures the token that s starts with. Blanks and comments are none.
func nextToken(s string) (kind, int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r == ' ' || r == '\t':
		return none, 1
	case r == '\n' || r == '\r':
		return newline, lineBreak(s)
	case r == '\\' && lineBreak(s[1:]) > 0:
		return none, 1 + lineBreak(s[1:])
	case r == '#':
		return none, span(s, func(r rune) bool { return r != '\n' && r != '\r' })
	case r == '"' || r == '\'':
		return quoted, stringLength(s)
	case '0' <= r && r <= '9':
		return number, span(s, func(r rune) bool { return isWordRune(r) || r == '.' })
	case isWordRune(r):
		n := span(s, isWordRune)
		if n < len(s) && (s[n] == '"' || s[n] == '\'') && isStringPrefix(s[:n]) {
			return quoted, n + stringLength(s[n:])
		}
		return word, n
	}
	for _, op := range [...]string{"...", "->", "**", "==", "!=", "<=", ">=", ":=", "&&", "||"} {
		if strings.HasPrefix(s, op) {
			return mark, len(op)
		}
	}
	return mark, size
}

func isWordRune(r rune) bool { return r == '_' || '0' <= r && r <= '9' || unicode.IsLetter(r) }

func isStringPrefix(s string) bool { return len(s) <= 2 && strings.Trim(s, "rbfuRBFU") == "" }

func span(s string, in func(rune) bool) int {
	for i, r := range s {
		if !in(r) {
			return i
		}
	}
	return len(s)
}

// stringLength measures the literal that s starts with. One that is never
// closed ends with its line, or with the source if it has triple quotes.
func stringLength(s string) int {
	quote := s[:1]
	if len(s) >= 3 && s[1] == s[0] && s[2] == s[0] {
		quote = s[:3]
	}
	for i := len(quote); i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i += max(1, lineBreak(s[i+1:]))
		case strings.HasPrefix(s[i:], quote):
			return i + len(quote)
		case len(quote) == 1 && lineBreak(s[i:]) > 0:
			return i
		}
	}
	return len(s)
}
