package reference

import (
	"fmt"
	"strings"
)

// Markdown returns the manual's reference page.
func (api API) Markdown() string {
	var b strings.Builder
	b.WriteString("# Reference\n\n<!-- Generated from the builtins' declarations: go test ./internal/cli/reference -update -->\n\n")
	b.WriteString("Every builtin has one name and one behaviour in both languages, and no module needs loading. " +
		notation + " `mcpscript doc NAME` prints any entry of this page.\n\n")
	var links []string
	for _, s := range api.sections() {
		if !s.isType {
			links = append(links, fmt.Sprintf("[%s](#%[1]s)", s.title()))
		}
	}
	b.WriteString(strings.Join(links, " · ") + "\n")
	for _, s := range api.sections() {
		level := "##"
		if s.isType {
			level = "###"
		}
		fmt.Fprintf(&b, "\n%s %s\n\n%s\n", level, s.title(), escapeMarkdown(s.doc))
		writeFields(&b, s.members)
		for _, m := range s.members {
			if m.fn != nil {
				writeFunction(&b, level+"#", m)
			}
		}
	}
	return b.String()
}

func writeFields(b *strings.Builder, members []member) {
	header := "\n| Field | Type | Meaning |\n|---|---|---|\n"
	for _, m := range members {
		if m.fn == nil {
			b.WriteString(header + row(m.name, m.typ, m.doc))
			header = ""
		}
	}
}

func writeFunction(b *strings.Builder, level string, m member) {
	fmt.Fprintf(b, "\n%s %s\n\n`%s`\n\n%s\n", level, m.fullName(), m.signature(m.fullName()), escapeMarkdown(m.fullDoc()))
	header := "\n| Argument | Type | Meaning |\n|---|---|---|\n"
	for _, p := range m.params() {
		b.WriteString(header + row(p.Name, p.Type, p.Doc))
		header = ""
	}
}

func row(name, typ, doc string) string {
	cell := strings.NewReplacer("|", `\|`)
	return fmt.Sprintf("| `%s` | `%s` | %s |\n", name, cell.Replace(typ), cell.Replace(escapeMarkdown(oneLine(doc))))
}

// escapeMarkdown keeps a doc's globs, tags and backslashes from being read as
// markup. Code in backticks or on an indented line is safe as it is.
func escapeMarkdown(doc string) string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`)
	lines := strings.Split(doc, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ") {
			continue
		}
		parts := strings.Split(line, "`")
		for j := 0; j < len(parts); j += 2 {
			parts[j] = escape.Replace(parts[j])
		}
		lines[i] = strings.Join(parts, "`")
	}
	return strings.Join(lines, "\n")
}
