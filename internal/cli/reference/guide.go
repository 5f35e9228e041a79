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
// to write a script: every signature, and a note only where one says too little.
func (api API) Guide() string {
	var b strings.Builder
	b.WriteString(guide + "\n## Builtins\n\n`name=` is optional. Names joined by / share a signature.\n")
	printed := printedOptions{}
	for _, s := range api.sections() {
		switch {
		case !s.isType:
			b.WriteString("\n**" + s.title() + "**: " + sentences(s.doc)[0] + "\n")
			plain := slices.DeleteFunc(slices.Clone(s.members), func(m member) bool { return note(m) != "" })
			if len(plain) > 0 {
				b.WriteString("- " + signatures(s, plain, printed) + "\n")
			}
			for _, group := range sameNotes(s.members) {
				b.WriteString("- " + signatures(s, group, printed) + note(group[0]) + "\n")
			}
		case len(s.members) > 0:
			b.WriteString("- " + s.name + " has " + signatures(s, s.members, printed) + "\n")
			for _, group := range sameNotes(s.members) {
				if !printed.repeats(group[0]) {
					b.WriteString("  - `." + group[0].name + "`" + note(group[0]) + "\n")
				}
			}
		}
	}
	return b.String()
}

// note returns what m's signature hides from a caller: the keys of the dict
// that it returns, and what it passes to a function that it is given.
func note(m member) (text string) {
	if m.fn == nil {
		return ""
	}
	if m.owner == "" {
		return " " + sentences(m.doc)[0]
	}
	for _, sentence := range sentences(m.doc) {
		// Docs write a key in quotes or in backticks.
		if strings.Contains(m.typ, "dict") && strings.ContainsAny(sentence, "\"`") {
			text += " " + sentence
		}
	}
	for _, p := range m.params() {
		if strings.Contains(p.Type, "function") {
			text += " `" + p.Name + "`: " + sentences(p.Doc)[0]
		}
	}
	return text
}

// sameNotes groups the members that have a note, with neighbours that share one together.
func sameNotes(members []member) (groups [][]member) {
	for i, m := range members {
		switch {
		case note(m) == "":
		case i > 0 && note(m) == note(members[i-1]):
			groups[len(groups)-1] = append(groups[len(groups)-1], m)
		default:
			groups = append(groups, []member{m})
		}
	}
	return groups
}

// sentences splits a doc, and ends each part with a full stop.
func sentences(doc string) []string {
	parts := strings.Split(strings.TrimSuffix(oneLine(doc), "."), ". ")
	for i := range parts {
		parts[i] += "."
	}
	return parts
}

// signatures lists members on one line. Neighbours with one signature share it.
func signatures(s section, members []member, printed printedOptions) string {
	var b strings.Builder
	for i, m := range members {
		name := m.fullName()
		if s.isType {
			name = "." + m.name
		}
		switch {
		case i == len(members)-1:
			b.WriteString("`" + printed.shorten(m, name) + "`")
		case m.signature("") == members[i+1].signature(""):
			b.WriteString("`" + name + "` / ")
		default:
			b.WriteString("`" + printed.shorten(m, name) + "`, ")
		}
	}
	return b.String()
}

// printedOptions holds the long lists of options that the guide has printed,
// each with the function that had it first.
type printedOptions map[string]string

// shorten returns m's signature, with "options of f" in place of a list that f has shown.
func (printed printedOptions) shorten(m member, name string) string {
	const worthSharing = 8
	signature, list := m.signature(name), options(m)
	if printed.repeats(m) {
		return strings.Replace(signature, list, "options of "+printed[list], 1)
	}
	if strings.Count(list, "=") >= worthSharing {
		printed[list] = m.fullName()
	}
	return signature
}

func (printed printedOptions) repeats(m member) bool {
	first, ok := printed[options(m)]
	return ok && first != m.fullName()
}

// options returns m's optional parameters as its signature writes them.
func options(m member) string {
	var list []string
	for _, p := range m.params() {
		if p.Optional && !p.Rest {
			list = append(list, p.Name+"="+defaultOf(p))
		}
	}
	return strings.Join(list, ", ")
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
