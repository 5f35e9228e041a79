package compile

import (
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// A token's kind is one of these, or else the keyword or symbol itself.
const (
	endToken    = "<eof>"
	nameToken   = "<name>"
	numberToken = "<number>"
	stringToken = "<string>"
)

type token struct {
	position
	kind   string
	text   string // as written
	value  string // of a string
	number float64
}

type lexer struct {
	source  string
	offset  int
	line    int
	column  int
	counted int // the offset that column belongs to
}

func newLexer(source string) lexer {
	x := lexer{source: source, line: 1, column: 1}
	if strings.HasPrefix(source, "#!") {
		x.skipLine()
	}
	return x
}

// at returns the byte n ahead, or 0 past the end.
func (x *lexer) at(n int) byte {
	if x.offset+n < len(x.source) {
		return x.source[x.offset+n]
	}
	return 0
}

func (x *lexer) done() bool { return x.offset >= len(x.source) }

func (x *lexer) position() position {
	x.column += utf8.RuneCountInString(x.source[x.counted:x.offset])
	x.counted = x.offset
	return position{x.line, x.column}
}

func isNewline(c byte) bool { return c == '\n' || c == '\r' }

func isNamePart(c byte) bool { return c == '_' || lexical.DigitValue(c) < 36 }

// newline passes one line ending, in any of its spellings.
func (x *lexer) newline() {
	if isNewline(x.at(1)) && x.at(1) != x.at(0) {
		x.offset++
	}
	x.offset++
	x.line, x.column, x.counted = x.line+1, 1, x.offset
}

func (x *lexer) skipLine() {
	for !x.done() && !isNewline(x.at(0)) {
		x.offset++
	}
}

func (x *lexer) skipSpace() {
	for lexical.IsSpace(x.at(0)) {
		if isNewline(x.at(0)) {
			x.newline()
		} else {
			x.offset++
		}
	}
}

func (x *lexer) skipComments() {
	for x.skipSpace(); x.at(0) == '-' && x.at(1) == '-'; x.skipSpace() {
		start := x.position()
		x.offset += 2
		if level, long := x.longBracket(); long {
			x.longString(start, level, "comment")
		} else {
			x.skipLine()
		}
	}
}

func (x *lexer) next() token {
	x.skipComments()
	t, start := token{position: x.position()}, x.offset
	level, long := x.longBracket()
	switch c := x.at(0); {
	case x.done():
		t.kind, t.text = endToken, endToken
		return t
	case lexical.IsDigit(c) || c == '.' && lexical.IsDigit(x.at(1)):
		t.kind, t.number = numberToken, x.numeral(t.position)
	case isNamePart(c):
		t.kind = x.word()
	case c == '"' || c == '\'':
		t.kind, t.value = stringToken, x.quoted(t.position)
	case long:
		t.kind, t.value = stringToken, x.longString(t.position, level, "string")
	default:
		t.kind = x.symbol()
	}
	t.text = x.source[start:x.offset]
	return t
}

// word leaves "goto" a name, as 5.1 has it; the parser knows the statement.
func (x *lexer) word() string {
	start := x.offset
	for isNamePart(x.at(0)) {
		x.offset++
	}
	switch word := x.source[start:x.offset]; word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return word
	}
	return nameToken
}

// symbol also knows other languages' operators, so that errors can name them.
func (x *lexer) symbol() string {
	rest := x.source[x.offset:]
	_, size := utf8.DecodeRuneInString(rest)
	switch rest[:min(2, len(rest))] {
	case "..":
		if size = 2; x.at(2) == '.' || x.at(2) == '=' {
			size = 3
		}
	case "==", "~=", "<=", ">=", "<<", ">>", "//", "::", "!=", "&&", "||", "**", "++", "+=", "-=", "*=", "/=", "/*":
		size = 2
	}
	x.offset += size
	return rest[:size]
}

func (x *lexer) numeral(at position) float64 {
	start, exponent := x.offset, byte('e')
	if x.at(0) == '0' && x.at(1)|0x20 == 'x' {
		exponent = 'p'
	}
	for isNamePart(x.at(0)) || x.at(0) == '.' {
		if x.at(0)|0x20 == exponent && (x.at(1) == '+' || x.at(1) == '-') {
			x.offset++
		}
		x.offset++
	}
	text := x.source[start:x.offset]
	n, ok := lexical.ParseNumber(text)
	if !ok {
		hint := ""
		if strings.Contains(text, "..") {
			hint = "put a space between a number and '..'"
		}
		at.fail(hint, "malformed number near '%s'", shorten(text))
	}
	return n
}

func shorten(text string) string {
	const longest = 40
	if line, _, cut := strings.Cut(text, "\n"); cut || len(line) > longest {
		return textfile.Prefix(line, longest) + "..."
	}
	return text
}
