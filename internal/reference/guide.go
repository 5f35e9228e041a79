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
		explained := map[string]bool{}
		for _, m := range s.members {
			name := m.fullName()
			if s.isType {
				name = "." + m.name
			}
			b.WriteString("- `" + m.signature(name) + "` " + oneLine(m.doc) + argumentNotes(m, explained) + "\n")
		}
	}
	return b.String()
}

// argumentNotes explains m's arguments, except those that the module has
// explained already and those whose doc is too short to add to their name.
func argumentNotes(m member, explained map[string]bool) string {
	const fewestWords = 5
	text := ""
	for _, p := range m.params() {
		note := " `" + p.Name + "`: " + strings.TrimSuffix(oneLine(p.Doc), ".") + "."
		if len(strings.Fields(p.Doc)) >= fewestWords && !explained[note] {
			text, explained[note] = text+note, true
		}
	}
	return text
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

// topicsWhere returns the sections of the guide that match.
func topicsWhere(match func(heading, body string) bool) (found []string) {
	for _, text := range strings.Split(guide, "\n## ")[1:] {
		if heading, body, _ := strings.Cut(text, "\n"); match(heading, body) {
			found = append(found, "## "+text)
		}
	}
	return found
}
