package yaml

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// writeYAML writes block style directly: the library's encoder needs a tree
// that is a hundred times the size of its text.
func writeYAML(out *document.Output, v value.Value) error {
	writeBlock(out, v, "")
	return nil
}

// writeBlock writes v from where the output is, and its further lines after indent.
func writeBlock(out *document.Output, v value.Value, indent string) {
	if v = document.AsData(v); !isBlock(v) {
		writeScalar(out, v, indent)
		return
	}
	lead, inner := "", indent+"  "
	items, _ := v.(value.List)
	for _, item := range items {
		out.Write(lead, "- ")
		writeBlock(out, item, inner)
		lead = indent
	}
	fields, _ := v.(value.Dict)
	for _, f := range fields {
		const longestImplicitKey = 1000
		if key := yamlString(f.Key); len(key) > longestImplicitKey {
			out.Write(lead, "? ", key, "\n", indent, ":")
		} else {
			out.Write(lead, key, ":")
		}
		if isBlock(document.AsData(f.Value)) {
			out.Write("\n", inner)
		} else {
			out.Write(" ")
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

func writeScalar(out *document.Output, v value.Value, indent string) {
	switch v := v.(type) {
	case value.String:
		if indent != "" && fitsLiteral(string(v)) {
			writeLiteral(out, string(v), indent)
			return
		}
		out.Write(yamlString(string(v)))
	case value.Float:
		out.Write(document.FloatText(v, "."))
	case value.Bytes:
		out.Write("!!binary ", document.AsJSON(v))
	default:
		out.Write(document.AsJSON(v))
	}
	out.Write("\n")
}

// fitsLiteral reports whether s has several lines that read back exactly after a |.
func fitsLiteral(s string) bool {
	odd := func(r rune) bool { return r != '\n' && r != '\t' && document.Unprintable(r) }
	return strings.Contains(s, "\n") && !strings.ContainsAny(s[:1], " \t\n") && !strings.HasSuffix(s, "\n\n") && !strings.ContainsFunc(s, odd)
}

func writeLiteral(out *document.Output, s, indent string) {
	body, endsLine := strings.CutSuffix(s, "\n")
	if out.Write("|"); !endsLine {
		out.Write("-")
	}
	for line := range strings.SplitSeq(body, "\n") {
		if out.Write("\n"); line != "" {
			out.Write(indent, line)
		}
	}
	out.Write("\n")
}

// yamlString leaves the quotes off only where YAML 1.1 and 1.2 both see a string.
func yamlString(s string) string {
	words := []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
	first, _ := utf8.DecodeRuneInString(s)
	if !unicode.IsLetter(first) && first != '/' && first != '_' || slices.Contains(words, strings.ToLower(s)) ||
		strings.HasSuffix(s, " ") || strings.Contains(s+" ", ": ") || strings.Contains(s, " #") || strings.ContainsFunc(s, document.Unprintable) {
		return document.Quoted(s)
	}
	return s
}
