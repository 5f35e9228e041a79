package schema

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
)

// javaScriptSyntax matches the patterns whose pieces JavaScript reads with its
// u flag, as clients have it. That refuses "(?i)", `\-`, `\z`, "[[:alpha:]]" and a lone "{".
var javaScriptSyntax = sync.OnceValue(func() *regexp.Regexp {
	const (
		escaped    = `\\[fnrtv^$\\.*+?()[\]{}|/]|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}`
		set        = `\\[dDsSwW]|\\[pP]\{[CLMNPSZ][a-z]?\}`
		member     = `(?:[^\\\[\]-]|\\-|` + escaped + `)`
		class      = `\[\^?(?:-|-?(?:` + member + `(?:-` + member + `)?|` + set + `)+-?)\]`
		quantifier = `(?:(?:[*+?]|\{\d+(?:,\d*)?\})\??)?`
		atom       = `(?:[^\\^$*+?()[\]{}|]|\)|\\[1-9]|` + escaped + `|` + set + `|` + class + `)`
	)
	return regexp.MustCompile(`^(?:[$^|]|\\[bB]|\((?:\?(?::|<?[=!]))?|` + atom + quantifier + `)*$`)
})

// portablePattern returns a pattern that means the same to RE2 and to
// JavaScript, or reports that it knows of none.
func portablePattern(pattern string) (string, bool) {
	isOctal := strings.Contains(pattern, `\1`) && !strings.Contains(pattern, "(")
	if javaScriptSyntax().MatchString(pattern) && !isOctal && !strings.Contains(pattern, "[^]") {
		return pattern, true
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "", false
	}
	var w patternWriter
	w.write(tree)
	return w.String(), !w.failed
}

type patternWriter struct {
	strings.Builder
	failed bool
}

func (w *patternWriter) write(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			w.literal(r, re.Flags&syntax.FoldCase != 0)
		}
	case syntax.OpCharClass:
		w.class(re.Rune)
	case syntax.OpConcat:
		for _, part := range re.Sub {
			w.write(part)
		}
	case syntax.OpAlternate, syntax.OpCapture:
		w.group(re.Sub...)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		w.repeat(re)
	default:
		text, known := map[syntax.Op]string{
			syntax.OpEmptyMatch: "", syntax.OpAnyChar: `[\s\S]`, syntax.OpAnyCharNotNL: `[^\n]`, syntax.OpNoMatch: `[^\s\S]`,
			syntax.OpBeginText: "^", syntax.OpEndText: "$", syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
		}[re.Op]
		w.WriteString(text)
		w.failed = w.failed || !known // the ends of a line take lookaround, which RE2 lacks
	}
}

func (w *patternWriter) group(choices ...*syntax.Regexp) {
	separator := "(?:"
	for _, choice := range choices {
		w.WriteString(separator)
		w.write(choice)
		separator = "|"
	}
	w.WriteByte(')')
}

// repeat ignores greed, which does not change whether a text matches.
func (w *patternWriter) repeat(re *syntax.Regexp) {
	if sub := re.Sub[0]; sub.Op == syntax.OpCharClass || sub.Op == syntax.OpCapture || sub.Op == syntax.OpLiteral && len(sub.Rune) == 1 {
		w.write(sub)
	} else {
		w.group(sub)
	}
	switch {
	case re.Op != syntax.OpRepeat:
		w.WriteString(map[syntax.Op]string{syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?"}[re.Op])
	case re.Max < 0:
		_, _ = fmt.Fprintf(w, "{%d,}", re.Min)
	case re.Max == re.Min:
		_, _ = fmt.Fprintf(w, "{%d}", re.Min)
	default:
		_, _ = fmt.Fprintf(w, "{%d,%d}", re.Min, re.Max)
	}
}

func (w *patternWriter) literal(r rune, anyCase bool) {
	if !anyCase || unicode.SimpleFold(r) == r {
		w.character(r, `^$\.*+?()[]{}|`)
		return
	}
	ranges := []rune{r, r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	w.class(ranges)
}

// class takes pairs of a first and a last character.
func (w *patternWriter) class(ranges []rune) {
	const special = `^\[]-`
	if len(ranges) == 0 {
		w.write(&syntax.Regexp{Op: syntax.OpNoMatch})
		return
	}
	w.WriteByte('[')
	step := rune(0)
	if last := len(ranges) - 1; last > 1 && ranges[0] == 0 && ranges[last] == unicode.MaxRune {
		w.WriteByte('^') // and write the gaps
		ranges, step = ranges[1:last], 1
	}
	for i := 0; i < len(ranges); i += 2 {
		first, last := ranges[i]+step, ranges[i+1]-step
		if w.character(first, special); last > first {
			w.WriteByte('-')
			w.character(last, special)
		}
	}
	w.WriteByte(']')
}

func (w *patternWriter) character(r rune, special string) {
	switch {
	case unicode.Is(unicode.Cs, r): // half of a UTF-16 pair, which JSON cannot carry
		w.failed = true
	case unicode.IsControl(r):
		_, _ = fmt.Fprintf(w, `\x%02x`, r)
	case strings.ContainsRune(special, r):
		w.WriteString(`\` + string(r))
	default:
		w.WriteRune(r)
	}
}
