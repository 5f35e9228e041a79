package pysrc

import (
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
)

func isStringPrefix(s string) bool {
	switch strings.ToLower(s) {
	case "r", "b", "u", "f", "rb", "br", "rf", "fr":
		return true
	}
	return false
}

// quoteOf returns the one or three quotes that s starts with.
func quoteOf(s string) string {
	if len(s) >= 3 && s[1] == s[0] && s[2] == s[0] {
		return s[:3]
	}
	return s[:1]
}

// string scans a literal whose prefix has the given length.
func (s *scanner) string(prefixLength int) {
	rest := s.rest()
	prefix, quote := rest[:prefixLength], quoteOf(rest[prefixLength:])
	if strings.ContainsAny(prefix, "fF") {
		s.fString(prefix, quote)
		return
	}
	for i := len(prefix) + len(quote); i < len(rest); i++ {
		switch {
		case rest[i] == '\\':
			i++
		case rest[i] == quote[0] && strings.HasPrefix(rest[i:], quote):
			s.emit(quoted, i+len(quote))
			return
		case rest[i] == '\n' && len(quote) == 1:
			s.rejectUnclosedString(i, "newline")
			return
		}
	}
	s.rejectUnclosedString(len(rest), "EOF")
}

func (s *scanner) rejectUnclosedString(size int, found string) {
	s.reject(size, "unexpected %s in string", found)
	s.open = s.open[:0] // their partners are in the string
}

func (s *scanner) fString(prefix, quote string) {
	start := *s
	s.emit(fOpen, len(prefix)+len(quote))
	problem := s.fTextAndFields(quote, false)
	if problem == "" {
		s.emit(fClose, len(quote))
		return
	}
	reached := s.offset - start.offset
	*s = start
	if len(quote) == 1 {
		reached = 0
	}
	line, _, _ := strings.Cut(s.rest()[reached:], "\n")
	s.reject(reached+len(line), "%s", problem)
	s.open = nil
}

// fTextAndFields scans up to the closing quote, or to the } that ends a format spec. It returns what is wrong, if anything.
func (s *scanner) fTextAndFields(quote string, inSpec bool) (problem string) {
	for i := 0; ; i++ {
		switch rest := s.rest()[min(i, len(s.rest())):]; {
		case rest == "":
			return "unexpected EOF in string"
		case rest[0] == '\n' && len(quote) == 1:
			return "unexpected newline in string"
		case rest[0] == '\\' && len(rest) > 1 && rest[1] != '{' && rest[1] != '}',
			!inSpec && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")):
			i++
		case strings.HasPrefix(rest, quote) && inSpec:
			return unclosedField
		case strings.HasPrefix(rest, quote), rest[0] == '}' && inSpec:
			s.emit(fText, i)
			return ""
		case rest[0] == '}':
			return "a single } in an f-string; write }} for a brace"
		case rest[0] == '{':
			s.emit(fText, i)
			if problem := s.field(quote); problem != "" {
				return problem
			}
			i = -1
		}
	}
}

const unclosedField = "a { in this f-string is never closed; write {{ for a brace"

// field scans {expression!conversion:spec}.
func (s *scanner) field(quote string) (problem string) {
	if len(s.open) > limits.StarlarkNesting {
		return "excessive nesting"
	}
	s.token()
	for depth := len(s.open); len(s.open) >= depth; {
		s.skipBlanks(len(quote) == 3)
		switch rest, outermost := s.rest(), len(s.open) == depth; {
		case rest == "" || rest[0] == '\n' || outermost && (rest[0] == ')' || rest[0] == ']'):
			return unclosedField
		case outermost && rest[0] == ':':
			s.emit(mark, 1)
			if problem := s.fTextAndFields(quote, true); problem != "" {
				return problem
			}
		case outermost && len(rest) > 1 && rest[0] == '!' && strings.ContainsRune("rsa", rune(rest[1])):
			s.skip(1)
			s.emit(conversion, 1)
		default:
			if s.token(); s.tokens[len(s.tokens)-1].kind == invalid {
				return unclosedField
			}
		}
	}
	return ""
}
