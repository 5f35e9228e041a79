package reference

import "strings"

// A typeTerm is one alternative of a type in Starlark's notation: a name, and
// what follows it in brackets.
type typeTerm struct {
	name string
	args []string
}

func parseType(text string) []typeTerm {
	var terms []typeTerm
	for _, alternative := range splitOutside(text, '|') {
		name, args, generic := strings.Cut(alternative, "[")
		term := typeTerm{name: name}
		if generic {
			term.args = splitOutside(strings.TrimSuffix(args, "]"), ',')
		}
		terms = append(terms, term)
	}
	return terms
}

// splitOutside splits text at each separator that is outside brackets and quotes.
func splitOutside(text string, separator rune) []string {
	var parts []string
	depth, start, quoted := 0, 0, false
	for i, r := range text {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '[':
			depth++
		case r == ']':
			depth--
		case r == separator && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func mapped(items []string, convert func(string) string) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
