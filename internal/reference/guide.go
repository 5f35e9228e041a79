package reference

import (
	_ "embed"
	"strings"
)

// guide is what no declaration says. Each of its sections is a topic.
//
//go:embed guide.md
var guide string

// Guide returns the whole API in little space, for a person or a model that is
// to write a script.
func (api API) Guide() string {
	var b strings.Builder
	b.WriteString(guide + "\n## Builtins\n\n" + notation + "\n")
	for _, s := range api.sections() {
		if s.isType {
			b.WriteString("\n" + s.name + ": " + oneLine(s.doc) + "\n")
		} else {
			b.WriteString("\n### " + s.title() + "\n" + oneLine(s.doc) + "\n")
		}
		for _, m := range s.members {
			name := m.fullName()
			if s.isType {
				name = "." + m.name
			}
			b.WriteString("- `" + m.signature(name) + "` " + oneLine(m.doc) + "\n")
		}
	}
	return b.String()
}

const notation = "Signatures are in Starlark's notation, and `name=` marks an optional argument. " +
	"Lua passes those in a trailing table: `mcp.tool(add, name=\"sum\")` is `mcp.tool(add, {name = \"sum\"})`."

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func topics() []string {
	var names []string
	for line := range strings.Lines(guide) {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			names = append(names, strings.ToLower(strings.TrimSpace(heading)))
		}
	}
	return names
}

func topic(name string) (string, bool) {
	for _, text := range strings.Split(guide, "\n## ")[1:] {
		if heading, _, _ := strings.Cut(text, "\n"); strings.EqualFold(heading, name) {
			return "## " + text, true
		}
	}
	return "", false
}
