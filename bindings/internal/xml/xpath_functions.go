package xml

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A function takes from fewest to most arguments.
type function struct {
	fewest, most int
	run          func(at focus, args []result) result
}

// function has those of XPath 1.0 but id, which needs a DTD, and four later ones that people reach for.
func (s *search) function(name string) (_ function, known bool) {
	f, known := map[string]function{
		"last":     {0, 0, func(at focus, _ []result) result { return float64(at.size) }},
		"position": {0, 0, func(at focus, _ []result) result { return float64(at.position) }},
		"count":    {1, 1, func(_ focus, args []result) result { return float64(len(s.asNodes(args[0]))) }},
		"sum":      {1, 1, s.sum},

		"name":          s.ofFirstNode(func(n *node) string { return n.name.Local }),
		"local-name":    s.ofFirstNode(func(n *node) string { return n.name.Local }),
		"namespace-uri": s.ofFirstNode((*node).namespace),

		"string":           ofText(func(text string) string { return text }),
		"string-length":    ofText(func(text string) float64 { return float64(utf8.RuneCountInString(text)) }),
		"normalize-space":  ofText(normalizeSpace),
		"lower-case":       ofText(strings.ToLower),
		"upper-case":       ofText(strings.ToUpper),
		"contains":         ofTexts(strings.Contains),
		"starts-with":      ofTexts(strings.HasPrefix),
		"ends-with":        ofTexts(strings.HasSuffix),
		"matches":          ofTexts(s.matcher()),
		"substring-before": ofTexts(func(text, mark string) string { return text[:max(0, strings.Index(text, mark))] }),
		"substring-after":  ofTexts(func(text, mark string) string { _, after, _ := strings.Cut(text, mark); return after }),
		"substring":        {2, 3, substring},
		"translate":        {3, 3, translate},
		"concat":           {2, math.MaxInt, s.concat},

		"boolean": {1, 1, func(_ focus, args []result) result { return asBoolean(args[0]) }},
		"not":     {1, 1, func(_ focus, args []result) result { return !asBoolean(args[0]) }},
		"true":    {0, 0, func(focus, []result) result { return true }},
		"false":   {0, 0, func(focus, []result) result { return false }},
		"lang":    {1, 1, hasLanguage},

		"number":  {0, 1, func(_ focus, args []result) result { return asNumber(args[0]) }},
		"floor":   ofNumber(math.Floor),
		"ceiling": ofNumber(math.Ceil),
		"round":   ofNumber(round),
	}[name]
	return f, known
}

func ofText[T any](f func(string) T) function {
	return function{0, 1, func(_ focus, args []result) result { return f(asString(args[0])) }}
}

func ofTexts[T any](f func(a, b string) T) function {
	return function{2, 2, func(_ focus, args []result) result { return f(asString(args[0]), asString(args[1])) }}
}

func ofNumber(f func(float64) float64) function {
	return function{1, 1, func(_ focus, args []result) result { return f(asNumber(args[0])) }}
}

func (s *search) ofFirstNode(f func(*node) string) function {
	return function{0, 1, func(_ focus, args []result) result {
		if set := s.asNodes(args[0]); len(set) > 0 && set[0].kind != textNode {
			return f(set[0])
		}
		return ""
	}}
}

func (s *search) sum(_ focus, args []result) result {
	total := 0.0
	for _, n := range s.asNodes(args[0]) {
		total += parseNumber(n.allText())
	}
	return total
}

func (s *search) concat(_ focus, args []result) result {
	var joined strings.Builder
	for _, v := range args {
		if joined.WriteString(asString(v)); joined.Len() > limits.BuiltTextBytes {
			s.fail(builtin.TextTooLong())
			return ""
		}
	}
	return joined.String()
}

// matcher keeps the last pattern, which is nearly always the only one.
func (s *search) matcher() func(text, pattern string) bool {
	var last *regexp.Regexp
	return func(text, pattern string) bool {
		if last == nil || last.String() != pattern {
			var err error
			last, err = regexp.Compile(pattern)
			s.fail(err)
		}
		return last != nil && last.MatchString(text)
	}
}

// round takes a half upwards, also below zero.
func round(number float64) float64 { return math.Floor(number + 0.5) }

func normalizeSpace(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(spaces, r) }), " ")
}

func substring(_ focus, args []result) result {
	from, until, position := round(asNumber(args[1])), math.Inf(1), 0.0
	if len(args) == 3 {
		until = from + round(asNumber(args[2]))
	}
	return strings.Map(func(r rune) rune {
		if position++; position >= from && position < until {
			return r
		}
		return -1
	}, asString(args[0]))
}

func translate(_ focus, args []result) result {
	from, to := []rune(asString(args[1])), []rune(asString(args[2]))
	return strings.Map(func(r rune) rune {
		switch i := slices.Index(from, r); {
		case i < 0:
			return r
		case i < len(to):
			return to[i]
		}
		return -1
	}, asString(args[0]))
}

func hasLanguage(at focus, args []result) result {
	for n := at.node; n != nil; n = n.parent {
		if i := slices.IndexFunc(n.attrs, func(attr *node) bool { return fullName(attr.name) == "xml:lang" }); i >= 0 {
			return strings.HasPrefix(strings.ToLower(n.attrs[i].text)+"-", strings.ToLower(asString(args[0]))+"-")
		}
	}
	return false
}
