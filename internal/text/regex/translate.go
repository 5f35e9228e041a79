// Package regex reads regular expressions in Python's syntax. It rewrites them
// for RE2, or runs them itself with all that Python's have.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"
)

// The flags have Python's values.
const (
	IgnoreCase = 2
	Multiline  = 8
	DotAll     = 16
	Verbose    = 64
	ASCII      = 256
)

// Python's `$` also matches before a final newline. RE2 cannot look ahead, so
// the newline is consumed and a hidden group marks where the match really ends.
const (
	EndGroup = "mcpscript_end"
	dollar   = `(?:\z|(?P<` + EndGroup + `>)\n\z)`
)

var inlineFlags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\(\?([aimsux]+)\)`) })

// A translator rewrites Python's syntax as RE2's.
type translator struct {
	rest    string
	out     strings.Builder
	flags   int
	inClass bool
	marks   bool // what RE2 lacks becomes a group with a reserved name, for Compile
}

// ForRE2 also returns the flags, with those that the pattern sets itself.
func ForRE2(text string, flags int) (string, int, error) { return translate(text, flags, false) }

func translate(text string, flags int, marks bool) (string, int, error) {
	if flags&^(IgnoreCase|Multiline|DotAll|Verbose|ASCII) != 0 {
		return "", 0, fmt.Errorf("flags: %d is not a sum of re.I, re.M, re.S, re.X and re.A", flags)
	}
	t := translator{rest: text, flags: flags, marks: marks}
	if inline := inlineFlags().FindStringSubmatch(text); inline != nil {
		t.rest = text[len(inline[0]):]
		for _, letter := range inline[1] {
			t.flags |= map[rune]int{'i': IgnoreCase, 'm': Multiline, 's': DotAll, 'x': Verbose, 'a': ASCII}[letter]
		}
	}
	for flag, inline := range map[int]string{IgnoreCase: "(?i)", Multiline: "(?m)", DotAll: "(?s)"} {
		if t.flags&flag != 0 {
			t.out.WriteString(inline)
		}
	}
	for t.rest != "" {
		if err := t.step(); err != nil {
			return "", 0, err
		}
	}
	return t.out.String(), t.flags, nil
}

// replace writes with in place of the next n bytes.
func (t *translator) replace(n int, with string) {
	t.out.WriteString(with)
	t.rest = t.rest[n:]
}

func (t *translator) keep(n int) { t.replace(n, t.rest[:n]) }

func (t *translator) at(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(t.rest, prefix) {
			return true
		}
	}
	return false
}

func (t *translator) skipPast(end string) { _, t.rest, _ = strings.Cut(t.rest, end) }

func (t *translator) step() error {
	if t.marks && !t.inClass && t.mark() {
		return nil
	}
	switch c := t.rest[0]; {
	case c == '\\' && len(t.rest) > 1:
		return t.escape()
	case t.inClass && t.at("[:") && strings.Contains(t.rest, ":]"):
		t.keep(strings.Index(t.rest, ":]") + 2)
	case t.inClass:
		t.inClass = c != ']'
		t.keep(1)
	case c == '[':
		t.openClass()
	case t.at("(?=", "(?!", "(?<=", "(?<!"):
		return errors.New("RE2 has no lookahead or lookbehind\nmatch the surrounding text too, and take the part you want from a group")
	case t.at("(?P="):
		return backreference()
	case t.at("(?#"):
		t.skipPast(")")
	case t.at("{,") && len(t.rest) > 2 && isDigit(t.rest[2]):
		t.replace(2, "{0,")
	case c == '$' && t.flags&Multiline == 0:
		t.replace(1, dollar)
	case t.flags&Verbose != 0 && c == '#':
		t.skipPast("\n")
	case t.flags&Verbose != 0 && t.at(" ", "\t", "\n", "\r"):
		t.replace(1, "")
	default:
		if t.at("(?m:") {
			t.flags |= Multiline // RE2's own `$` knows how far the flag reaches
		}
		t.keep(1)
	}
	return nil
}

func (t *translator) openClass() {
	t.inClass = true
	t.keep(1)
	if t.at("^") {
		t.keep(1)
	}
	if t.at("]") {
		t.keep(1)
	}
}

func (t *translator) escape() error {
	switch c := t.rest[1]; {
	case c >= '1' && c <= '9' && !t.inClass && (len(t.rest) < 4 || !isDigit(t.rest[2]) || !isDigit(t.rest[3])):
		return backreference()
	case c == 'b' && t.inClass && t.marks:
		t.replace(2, `\x08`)
	case c >= utf8.RuneSelf && t.marks:
		t.replace(1, "")
	case c == 'Z':
		t.replace(2, `\z`)
	case c == 'u' && len(t.rest) >= 6:
		t.replace(6, `\x{`+t.rest[2:6]+`}`)
	case c == 'U' && len(t.rest) >= 10:
		t.replace(10, `\x{`+t.rest[2:10]+`}`)
	case t.flags&ASCII == 0 && strings.IndexByte("dDsSwW", c) >= 0:
		t.replace(2, unicodeClass(c, t.inClass))
	default:
		t.keep(2)
	}
	return nil
}

func backreference() error {
	return errors.New("RE2 has no backreferences in a pattern\ncapture both parts, and compare them in the script")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// unicodeClass spells out \d, \s, \w or their opposites, which RE2 keeps to ASCII.
func unicodeClass(letter byte, inClass bool) string {
	lower := letter | 0x20
	members := map[byte]string{'d': `\p{Nd}`, 's': `\t-\r\x1c-\x1f\x85\p{Z}`, 'w': `_\pL\pN`}[lower]
	switch {
	case letter == lower && inClass:
		return members
	case letter == lower:
		return "[" + members + "]"
	case !inClass:
		return "[^" + members + "]"
	}
	// One class cannot hold the opposite of another, except as ranges.
	opposite, _ := syntax.Parse("[^"+members+"]", syntax.Perl)
	var ranges strings.Builder
	for i := 0; i < len(opposite.Rune); i += 2 {
		fmt.Fprintf(&ranges, `\x{%x}-\x{%x}`, opposite.Rune[i], opposite.Rune[i+1])
	}
	return ranges.String()
}
