package database

import (
	"errors"
	"strconv"
	"strings"
)

var (
	errEmpty    = errors.New("the text has no statement")
	errReadOnly = errors.New("the database is open read-only, and the statement would change it")
)

// skipEmpty drops the spaces, comments and semicolons that text starts with.
func skipEmpty(text string, postgres bool) string {
	for {
		text = strings.TrimLeft(text, "; \t\r\n\f")
		n := commentLength(text, postgres)
		if n == 0 {
			return text
		}
		text = text[n:]
	}
}

// commentLength is 0 unless text starts with a comment. PostgreSQL's nest.
func commentLength(text string, postgres bool) int {
	if strings.HasPrefix(text, "--") {
		for i := range len(text) {
			if text[i] == '\n' || postgres && text[i] == '\r' {
				return i
			}
		}
		return len(text)
	}
	if !strings.HasPrefix(text, "/*") {
		return 0
	}
	for i, depth := 2, 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "*/") {
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		} else if postgres && strings.HasPrefix(text[i:], "/*") {
			i, depth = i+1, depth+1
		}
	}
	return len(text)
}

// A translation is a script's text made ready for PostgreSQL.
type translation struct {
	text string
	// params is how many it takes: the highest number among its placeholders.
	params int
	// statements has the first few words of each, in upper case.
	statements [][]string
	// usesStream is set for COPY FROM STDIN and COPY TO STDOUT.
	usesStream bool
}

// translate turns ? and ?3 into $1 and $3, and ?? into the operator ?. Without
// hasParams, or beside placeholders like $1, a lone ? is that operator too.
func translate(text string, hasParams bool) translation {
	var t translation
	tokens := tokenize(text)
	for _, token := range tokens {
		if n, err := strconv.Atoi(token[1:]); token[0] == '$' && err == nil {
			t.params, hasParams = max(t.params, n), false
		}
	}
	var out strings.Builder
	for _, token := range tokens {
		if token == "??" {
			token = "?"
		} else if token[0] == '?' && hasParams {
			n, err := strconv.Atoi(token[1:])
			if err != nil {
				n = t.params + 1
			}
			t.params = max(t.params, n)
			token = " $" + strconv.Itoa(n) + " " // apart from any word beside it
		}
		out.WriteString(token)
	}
	t.text = out.String()
	t.outline(tokens)
	return t
}

func (t *translation) outline(tokens []string) {
	const kept = 3
	starting, inBody := true, false
	previous := ""
	for _, token := range tokens {
		if token == ";" {
			starting = !inBody
		}
		if skipEmpty(token, true) == "" {
			continue
		}
		if starting {
			t.statements, starting = append(t.statements, nil), false
		}
		word := strings.ToUpper(token[:min(len(token), 16)])
		words := &t.statements[len(t.statements)-1]
		if len(*words) < kept {
			*words = append(*words, word)
		}
		// The body of a function may have semicolons of its own.
		inBody = inBody || (*words)[0] == "CREATE" && previous == "BEGIN" && word == "ATOMIC"
		t.usesStream = t.usesStream || (*words)[0] == "COPY" && (word == "STDIN" || word == "STDOUT")
		previous = word
	}
}

// tokenize cuts text into pieces, so that a string, a quoted name or a comment is one.
func tokenize(text string) (tokens []string) {
	for text != "" {
		n := tokenLength(text)
		tokens, text = append(tokens, text[:n]), text[n:]
	}
	return tokens
}

func tokenLength(text string) int {
	if n := commentLength(text, true); n > 0 {
		return n
	}
	switch first := text[0]; {
	case first == '\'', first == '"':
		return quotedLength(text, false)
	case strings.HasPrefix(text, "E'"), strings.HasPrefix(text, "e'"):
		return 1 + quotedLength(text[1:], true)
	case strings.HasPrefix(text, "??"):
		return 2
	case first == '?', first == '$' && span(text[1:], isDigit) > 0:
		return 1 + span(text[1:], isDigit)
	case first == '$':
		return dollarQuotedLength(text)
	case isLetter(first):
		return span(text, func(b byte) bool { return isLetter(b) || isDigit(b) || b == '$' })
	}
	return 1
}

func quotedLength(text string, backslashes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && backslashes, text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0]:
			i++
		case text[i] == text[0]:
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
