package uripattern

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// A pattern reads the URIs that an RFC 6570 template expands to, in time that is
// in step with their length. The template library's own matcher takes its square.
type pattern struct {
	whole     *regexp.Regexp
	variables []variable // one for each group of whole
}

// An operator is how one kind of expression is expanded.
type operator struct {
	first, separator string
	named            bool
	ifEmpty          string // what follows a name that has no value
	reserved         bool   // values may hold reserved characters
}

func operatorOf(expression string) (_ operator, variables string) {
	switch first, rest := expression[:1], expression[1:]; first {
	case "+":
		return operator{separator: ",", reserved: true}, rest
	case "#":
		return operator{first: first, separator: ",", reserved: true}, rest
	case ".", "/":
		return operator{first: first, separator: first}, rest
	case ";":
		return operator{first: first, separator: first, named: true}, rest
	case "?", "&":
		return operator{first: first, separator: "&", named: true, ifEmpty: "="}, rest
	}
	return operator{separator: ","}, expression
}

type variable struct {
	operator
	name     string
	exploded bool
	longest  int // 0 for any length
}

// compilePattern takes a template that is known to be valid.
func compilePattern(template string) *pattern {
	p := &pattern{}
	parts := strings.Split(template, "{")
	source := "^" + regexp.QuoteMeta(parts[0])
	for _, part := range parts[1:] {
		expression, literal, _ := strings.Cut(part, "}")
		op, list := operatorOf(expression)
		source += "(?:" + regexp.QuoteMeta(op.first)
		for i, spec := range strings.Split(list, ",") {
			v := variable{operator: op}
			spec, v.exploded = strings.CutSuffix(spec, "*")
			name, prefix, _ := strings.Cut(spec, ":")
			v.name = name
			v.longest, _ = strconv.Atoi(prefix) // none is 0
			p.variables = append(p.variables, v)
			if source += "(?:"; i > 0 {
				source += regexp.QuoteMeta(op.separator) + "?"
			}
			source += "(" + v.source() + "))?"
		}
		source += ")?" + regexp.QuoteMeta(literal)
	}
	p.whole = regexp.MustCompile(source + "$")
	return p
}

// between returns what stands between the items of a list.
func (v variable) between() string {
	if v.exploded {
		return v.separator
	}
	return ","
}

func (v variable) source() string {
	const mostCounted = 1000 // the limit of package regexp
	allowed, count := `\w.~-`, "*"
	if v.reserved {
		allowed = `:/?#\[\]@!$&'()*+,;=` + allowed
	}
	if 0 < v.longest && v.longest <= mostCounted {
		count = "{0," + strconv.Itoa(v.longest) + "}"
	}
	item, between := "(?:["+allowed+"]|%[[:xdigit:]][[:xdigit:]])"+count, regexp.QuoteMeta(v.between())
	named := func(items string) string { return regexp.QuoteMeta(v.name) + "(?:=" + items + "|" + v.ifEmpty + ")" }
	switch {
	case !v.named: // as few items as will do, so that later variables get theirs
		return item + "(?:" + between + item + ")*?"
	case v.exploded:
		return "(?:" + named(item) + "(?:" + between + named(item) + ")*)?"
	}
	return named(item + "(?:," + item + ")*")
}

// match returns the items of each variable that has a value in uri, or nil.
func (p *pattern) match(uri string) map[string][]string {
	groups := p.whole.FindStringSubmatchIndex(uri)
	if groups == nil {
		return nil
	}
	found := map[string][]string{}
	for i, v := range p.variables {
		if start := groups[2*i+2]; start >= 0 {
			for _, item := range v.items(uri[start:groups[2*i+3]]) {
				decoded, _ := url.PathUnescape(item) // the pattern lets no bad escape through
				found[v.name] = append(found[v.name], decoded)
			}
		}
	}
	return found
}

func (v variable) items(text string) (items []string) {
	switch {
	case v.reserved, v.between() == ".": // the separator can be part of a value
		return []string{text}
	case !v.named:
		return strings.Split(text, v.between())
	}
	for pair := range strings.SplitSeq(text, v.separator) {
		if _, list, ok := strings.Cut(pair, "="); ok {
			items = append(items, strings.Split(list, ",")...)
		}
	}
	return items
}
