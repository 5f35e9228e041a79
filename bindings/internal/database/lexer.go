package database

import (
	"errors"
	"slices"
	"strings"
)

var (
	errEmpty    = errors.New("the text has no statement")
	errReadOnly = errors.New("the database is open read-only, and the statement would change it")
)

// skipEmpty drops the spaces, comments and semicolons that text starts with.
func (s syntax) skipEmpty(text string) string {
	for {
		text = strings.TrimLeft(text, "; \t\r\n\f\v")
		n := s.commentLength(text)
		if n == 0 {
			return text
		}
		text = text[n:]
	}
}

// commentLength is 0 unless text starts with a comment.
func (s syntax) commentLength(text string) int {
	dashes := strings.HasPrefix(text, "--") && (!s.hashComments || len(text) == 2 || text[2] <= ' ')
	if dashes || s.hashComments && strings.HasPrefix(text, "#") {
		return span(text, func(b byte) bool { return b != '\n' && (b != '\r' || !s.nestedComments) })
	}
	if !strings.HasPrefix(text, "/*") {
		return 0
	}
	if n := codeCommentLength(text); n > 0 && s.hashComments {
		return n
	}
	for i, depth := 2, 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "*/") {
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		} else if s.nestedComments && strings.HasPrefix(text[i:], "/*") {
			i, depth = i+1, depth+1
		}
	}
	return len(text)
}

// codeCommentLength measures the start of a comment that MySQL runs, such as /*!40101.
func codeCommentLength(text string) int {
	for _, mark := range []string{"/*!", "/*M!"} {
		if rest, ok := strings.CutPrefix(text, mark); ok {
			return len(mark) + span(rest, isDigit)
		}
	}
	return 0
}

// words returns the tokens of text that mean something, in upper case.
func (s syntax) words(text string) []string {
	return slices.DeleteFunc(s.tokenize(strings.ToUpper(text)), func(token string) bool {
		return token != ";" && s.skipEmpty(token) == ""
	})
}

// A part is the text between two semicolons.
type part struct {
	tokens []string
	words  []string // those that mean something, in upper case; never none
}

func (s syntax) split(tokens []string) (parts []part) {
	for len(tokens) > 0 {
		end := slices.Index(tokens, ";") + 1
		if end == 0 {
			end = len(tokens)
		}
		p := part{tokens: tokens[:end]}
		for _, token := range p.tokens {
			if s.skipEmpty(token) != "" {
				p.words = append(p.words, strings.ToUpper(token))
			}
		}
		if tokens = tokens[end:]; len(p.words) > 0 {
			parts = append(parts, p)
		}
	}
	return parts
}

// wordAt returns "" outside words.
func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

func isOneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

func hasAny(words []string, choices ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(choices, word) })
}

// hasPhrase reports whether phrase comes in words unbroken.
func hasPhrase(words []string, phrase ...string) bool {
	for i := range len(words) - len(phrase) + 1 {
		if slices.Equal(words[i:i+len(phrase)], phrase) {
			return true
		}
	}
	return false
}

// tokenize cuts text into pieces, so that a string, a quoted name or a comment is one.
func (s syntax) tokenize(text string) (tokens []string) {
	for text != "" {
		n := s.tokenLength(text)
		tokens, text = append(tokens, text[:n]), text[n:]
	}
	return tokens
}

func (s syntax) tokenLength(text string) int {
	if n := s.commentLength(text); n > 0 {
		return n
	}
	switch first := text[0]; {
	case strings.IndexByte(s.quotes, first) >= 0:
		return quotedLength(text, s.backslashes && first != '`')
	case s.dollarQuotes && (strings.HasPrefix(text, "E'") || strings.HasPrefix(text, "e'")):
		return 1 + quotedLength(text[1:], true)
	case strings.HasPrefix(text, "??"):
		return 2
	case first == '?', first == '$' && span(text[1:], isDigit) > 0:
		return 1 + span(text[1:], isDigit)
	case first == '$' && s.dollarQuotes:
		return dollarQuotedLength(text)
	case isLetter(first):
		return span(text, func(b byte) bool { return isLetter(b) || isDigit(b) || b == '$' })
	}
	return 1
}

func quotedLength(text string, backslashes bool) int {
	end := text[0]
	if end == '[' {
		end = ']'
	}
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes, text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0]:
			i++
		case text[i] == end:
			return i + 1
		}
	}
	return len(text)
}

func dollarQuotedLength(text string) int {
	end := 1 + span(text[1:], func(b byte) bool { return isLetter(b) || isDigit(b) })
	if end == len(text) || text[end] != '$' {
		return 1
	}
	tag := text[:end+1]
	if inside := strings.Index(text[len(tag):], tag); inside >= 0 {
		return inside + 2*len(tag)
	}
	return len(text)
}

func span(text string, in func(byte) bool) (n int) {
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return b == '_' || b >= 0x80 || 'a' <= b|0x20 && b|0x20 <= 'z' }
