package reference

import (
	_ "embed"
	"slices"
	"strings"
)

// guide is what no declaration says. Each of its sections is a topic.
//
//go:embed guide.md
var guide string

// Guide returns the whole API in little space, for a person or a model that is
// to write a script: every signature, and a doc only where one says too little.
func (api API) Guide() string {
	var b strings.Builder
	b.WriteString(guide + "\n## Builtins\n\n" + notation + " Names joined by / share a signature.\n")
	for _, s := range api.sections() {
		if s.isType && len(s.members) > 0 {
			b.WriteString("- " + s.name + " has " + signatures(s, s.members) + "\n")
		} else if !s.isType {
			b.WriteString("\n### " + s.title() + "\n" + oneLine(s.doc) + "\n")
			if plain := slices.DeleteFunc(slices.Clone(s.members), needsDoc); len(plain) > 0 {
				b.WriteString("- " + signatures(s, plain) + "\n")
			}
		}
		for _, m := range s.members {
			if needsDoc(m) && !s.isType {
				b.WriteString("- " + signatures(s, []member{m}) + " " + oneLine(m.doc) + callbackNotes(m) + "\n")
			} else if notes := callbackNotes(m); notes != "" {
				b.WriteString("  - In `." + m.name + "`," + notes + "\n")
			}
		}
	}
	return b.String()
}

// needsDoc reports whether m's signature hides what a caller must know: the
// keys of its result, when it calls a function, or whatever a test builtin does.
func needsDoc(m member) bool {
	return m.fn != nil && (m.owner == "test" || m.owner == "" || strings.Contains(m.typ, "dict") || callbackNotes(m) != "")
}

// callbackNotes explains those of m's arguments that are functions.
func callbackNotes(m member) (text string) {
	for _, p := range m.params() {
		if strings.Contains(p.Type, "function") && m.owner != "" {
			text += " `" + p.Name + "`: " + strings.TrimSuffix(oneLine(p.Doc), ".") + "."
		}
	}
	return text
}

// signatures lists members on one line. Neighbours with one signature share it.
func signatures(s section, members []member) string {
	var b strings.Builder
	for i, m := range members {
		name := m.fullName()
		if s.isType {
			name = "." + m.name
		}
		switch {
		case i == len(members)-1:
			b.WriteString("`" + m.signature(name) + "`")
		case m.signature("") == members[i+1].signature(""):
			b.WriteString("`" + name + "` / ")
		default:
			b.WriteString("`" + m.signature(name) + "`, ")
		}
	}
	return b.String()
}

const notation = "Signatures are in Starlark's notation: `name=` marks an optional argument. " +
	"Lua passes optional arguments in a trailing table: `mcp.tool(add, name=\"sum\")` is `mcp.tool(add, {name = \"sum\"})`."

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
