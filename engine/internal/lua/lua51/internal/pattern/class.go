package pattern

import (
	"strings"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
)

// classEnd returns the end of the class at p: a byte, a %class or a [set].
func (m *Matcher) classEnd(p int) int {
	switch m.Pattern[p] {
	case '%':
		if p+1 == len(m.Pattern) {
			m.Host.Malformed("malformed pattern (ends with '%')")
		}
		return p + 2
	case '[':
		first := p + 1
		if m.patternAt(first) == '^' {
			first++
		}
		for i := first; i < len(m.Pattern); i++ {
			if c := m.Pattern[i]; c == '%' {
				i++
			} else if c == ']' && i > first {
				m.Spend(i - p)
				return i + 1
			}
		}
		m.Host.Malformed("malformed pattern (missing ']')")
	}
	return p + 1
}

// holds reports whether the subject has a byte of the class at s.
func (m *Matcher) holds(class string, s int) bool {
	if s >= len(m.Subject) {
		return false
	}
	switch class[0] {
	case '.':
		return true
	case '%':
		return inClass(class[1], m.Subject[s])
	case '[':
		return inSet(class, m.Subject[s])
	}
	return class[0] == m.Subject[s]
}

// runEnd returns where the bytes of a class that start at s end.
func (m *Matcher) runEnd(class string, s int) int {
	subject, end := m.Subject, s
	switch {
	case class == ".":
		return len(subject)
	case len(class) == len("[^x]") && class[1] == '^':
		if end = s + strings.IndexByte(subject[s:], class[2]); end < s {
			end = len(subject)
		}
	case class[0] == '%':
		for end < len(subject) && inClass(class[1], subject[end]) {
			end++
		}
	default:
		for ; m.holds(class, end); end++ {
			m.Spend(len(class))
		}
	}
	m.Spend(end - s)
	return end
}

func inSet(set string, c byte) bool {
	set = set[1 : len(set)-1]
	negated := set[0] == '^'
	if negated {
		set = set[1:]
	}
	for i := 0; i < len(set); i++ {
		found := set[i] == c
		switch {
		case set[i] == '%' && i+1 < len(set):
			i++
			found = inClass(set[i], c)
		case i+2 < len(set) && set[i+1] == '-':
			found = set[i] <= c && c <= set[i+2]
			i += 2
		}
		if found {
			return !negated
		}
	}
	return negated
}

func inClass(letter, c byte) bool {
	var in bool
	switch letter | 0x20 {
	case 'a':
		in = lexical.IsLetter(c)
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = lexical.IsDigit(c)
	case 'g':
		in = c > ' ' && c < 0x7f
	case 'l':
		in = lexical.IsLower(c)
	case 'p':
		in = c > ' ' && c < 0x7f && lexical.DigitValue(c) == 36
	case 's':
		in = lexical.IsSpace(c)
	case 'u':
		in = lexical.IsUpper(c)
	case 'w':
		in = lexical.DigitValue(c) < 36
	case 'x':
		in = lexical.DigitValue(c) < 16
	case 'z':
		in = c == 0
	default:
		return letter == c
	}
	return in == lexical.IsLower(letter)
}
