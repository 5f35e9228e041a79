package formats

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// writeYAML writes block style directly: the library's encoder needs a tree
// that is a hundred times the size of its text.
func writeYAML(out *output, v value.Value) error {
	writeBlock(out, v, "")
	return nil
}

// writeBlock writes v from where the output is, and its further lines after indent.
func writeBlock(out *output, v value.Value, indent string) {
	if v = asData(v); !isBlock(v) {
		writeScalar(out, v, indent)
		return
	}
	lead, inner := "", indent+"  "
	items, _ := v.(value.List)
	for _, item := range items {
		out.write(lead, "- ")
		writeBlock(out, item, inner)
		lead = indent
	}
	fields, _ := v.(value.Dict)
	for _, f := range fields {
		const longestImplicitKey = 1000
		if key := yamlString(f.Key); len(key) > longestImplicitKey {
			out.write(lead, "? ", key, "\n", indent, ":")
		} else {
			out.write(lead, key, ":")
		}
		if isBlock(asData(f.Value)) {
			out.write("\n", inner)
		} else {
			out.write(" ")
		}
		writeBlock(out, f.Value, inner)
		lead = indent
	}
}

func isBlock(v value.Value) bool {
	items, _ := v.(value.List)
	fields, _ := v.(value.Dict)
	return len(items)+len(fields) > 0
}

func writeScalar(out *output, v value.Value, indent string) {
	switch v := v.(type) {
	case value.String:
		if indent != "" && fitsLiteral(string(v)) {
			writeLiteral(out, string(v), indent)
			return
		}
		out.write(yamlString(string(v)))
	case value.Float:
		out.write(floatText(v, "."))
	case value.Bytes:
		out.write("!!binary ", asJSON(v))
	default:
		out.write(asJSON(v))
	}
	out.write("\n")
}

// fitsLiteral reports whether s has several lines that read back exactly after a |.
func fitsLiteral(s string) bool {
	odd := func(r rune) bool { return r != '\n' && r != '\t' && unprintable(r) }
	return strings.Contains(s, "\n") && !strings.ContainsAny(s[:1], " \t\n") && !strings.HasSuffix(s, "\n\n") && !strings.ContainsFunc(s, odd)
}

func writeLiteral(out *output, s, indent string) {
	body, endsLine := strings.CutSuffix(s, "\n")
	if out.write("|"); !endsLine {
		out.write("-")
	}
	for line := range strings.SplitSeq(body, "\n") {
		if out.write("\n"); line != "" {
			out.write(indent, line)
		}
	}
	out.write("\n")
}

// yamlString leaves the quotes off only where YAML 1.1 and 1.2 both see a string.
func yamlString(s string) string {
	words := []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
	first, _ := utf8.DecodeRuneInString(s)
	if !unicode.IsLetter(first) && first != '/' && first != '_' || slices.Contains(words, strings.ToLower(s)) ||
		strings.HasSuffix(s, " ") || strings.Contains(s+" ", ": ") || strings.Contains(s, " #") || strings.ContainsFunc(s, unprintable) {
		return quoted(s)
	}
	return s
}
