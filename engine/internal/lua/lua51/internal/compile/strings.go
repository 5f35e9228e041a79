package compile

import (
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
)

// longBracket reports whether [[ or [=...=[ comes next, and counts its = signs.
func (x *lexer) longBracket() (level int, found bool) {
	if x.at(0) != '[' {
		return 0, false
	}
	for x.at(level+1) == '=' {
		level++
	}
	return level, x.at(level+1) == '['
}

func (x *lexer) longString(start position, level int, what string) string {
	closer := "]" + strings.Repeat("=", level) + "]"
	x.offset += len(closer)
	size := strings.Index(x.source[x.offset:], closer)
	if size < 0 {
		start.fail("close it with "+shorten(closer), "unfinished long %s", what)
	}
	end := x.offset + size
	if isNewline(x.at(0)) {
		x.newline()
	}
	text := make([]byte, 0, size)
	for x.offset < end {
		if isNewline(x.at(0)) {
			text = append(text, '\n')
			x.newline()
		} else {
			text = append(text, x.at(0))
			x.offset++
		}
	}
	x.offset += len(closer)
	return string(text)
}

func (x *lexer) quoted(start position) string {
	quote := x.at(0)
	x.offset++
	var text []byte
	for x.at(0) != quote {
		switch c := x.at(0); {
		case x.done() || isNewline(c):
			start.fail("close it on its line, or use [[ ]] for several lines", "unfinished string")
		case c == '\\':
			text = x.escape(text)
		default:
			text = append(text, c)
			x.offset++
		}
	}
	x.offset++
	return string(text)
}

func (x *lexer) escape(text []byte) []byte {
	at := x.position()
	x.offset++
	c := x.at(0)
	switch {
	case x.done():
		return text
	case isNewline(c):
		x.newline()
		return append(text, '\n')
	case lexical.IsDigit(c):
		code, _ := x.digits(10, 3)
		if code > 255 {
			at.fail(`a decimal escape goes up to \255`, "escape sequence too large")
		}
		return append(text, byte(code))
	}
	x.offset++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		return append(text, "\a\b\f\n\r\t\v"[i])
	}
	switch {
	case c == 'z':
		x.skipSpace()
		return text
	case c == 'x':
		code, count := x.digits(16, 2)
		if count != 2 {
			at.fail(`write two hexadecimal digits, as in \x41`, `invalid escape sequence '\x'`)
		}
		return append(text, byte(code))
	case c == 'u':
		return lexical.AppendCodePoint(text, x.codePoint(at))
	case lexical.IsLetter(c):
		at.fail(`write \\ for a backslash; patterns use %, as in %d`, `invalid escape sequence '\%c'`, c)
	}
	return append(text, c)
}

func (x *lexer) codePoint(at position) rune {
	if x.at(0) == '{' {
		x.offset++
		if code, count := x.digits(16, 7); count > 0 && code <= utf8.MaxRune && x.at(0) == '}' {
			x.offset++
			return rune(code)
		}
	}
	at.fail(`write a code point up to 10FFFF in braces, as in \u{e9}`, `invalid escape sequence '\u'`)
	return 0
}

func (x *lexer) digits(base, most int) (value, count int) {
	for ; count < most && lexical.DigitValue(x.at(0)) < base; count++ {
		value = value*base + lexical.DigitValue(x.at(0))
		x.offset++
	}
	return value, count
}
