package reference

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

const textWidth = 80

// Lookup returns the reference for a module, a type, a builtin or a topic of
// the guide. A member's name alone finds it in every module that has one.
func (api API) Lookup(name string) (string, error) {
	name = strings.ReplaceAll(strings.TrimSuffix(name, "()"), ":", ".")
	var exact, loose []string
	for _, s := range api.sections() {
		if s.title() == name || s.isType && strings.HasPrefix(s.name, name+".") {
			exact = append(exact, s.text())
			continue
		}
		if strings.HasSuffix(s.name, "."+name) {
			loose = append(loose, s.text())
		}
		for _, m := range s.members {
			if m.fullName() == name {
				exact = append(exact, m.text())
			} else if strings.HasSuffix(m.fullName(), "."+name) {
				loose = append(loose, m.text())
			}
		}
	}
	exact = append(exact, topicsWhere(func(heading, _ string) bool { return strings.EqualFold(heading, name) })...)
	// What a language has itself, such as print, has no declaration.
	loose = append(loose, topicsWhere(func(_, body string) bool {
		return name != "" && (strings.Contains(body, "`"+name+"`") || strings.Contains(body, "`"+name+"("))
	})...)
	for _, found := range [][]string{exact, loose, api.modulesAbout(name)} {
		if len(found) > 0 {
			return strings.Join(found, "\n"), nil
		}
	}
	return "", api.notFound(name)
}

// modulesAbout returns the modules whose doc has a word, unless it is too short to be a subject.
func (api API) modulesAbout(word string) (found []string) {
	for _, s := range api.sections() {
		words := strings.FieldsFunc(strings.ToLower(s.doc), func(r rune) bool { return !unicode.IsLetter(r) })
		if !s.isType && len(word) > 3 && slices.Contains(words, strings.ToLower(word)) {
			found = append(found, s.text())
		}
	}
	return found
}

// Names lists all that Lookup finds by its full name.
func (api API) Names() []string {
	var names []string
	for _, s := range api.sections() {
		names = append(names, s.title())
		for _, m := range s.members {
			names = append(names, m.fullName())
		}
	}
	names = append(names, topics()...)
	slices.Sort(names)
	return slices.Compact(names)
}

// notFound words the error for a name, listing what is there in its place.
func (api API) notFound(name string) error {
	var modules, members []string
	choices := ""
	for _, s := range api.sections() {
		if !s.isType {
			modules = append(modules, s.title())
		}
		var own []string
		for _, m := range s.members {
			own = append(own, m.name)
		}
		if members = append(members, own...); strings.HasPrefix(name, s.name+".") && own != nil {
			choices = s.title() + " has " + strings.Join(own, ", ")
		}
	}
	if choices == "" {
		choices = "modules: " + strings.Join(slices.Compact(modules), ", ") + "\ntopics: " + strings.Join(topics(), ", ")
	}
	return fmt.Errorf("nothing is named %q%s\n%s", name, suggest.Hint(name, append(api.Names(), members...)), choices)
}

func (s section) text() string {
	var b strings.Builder
	b.WriteString(s.title() + "\n" + wrap(s.doc, "    ", "    "))
	for _, m := range s.members {
		b.WriteString("\n" + m.text())
	}
	return b.String()
}

func (m member) text() string {
	var b strings.Builder
	b.WriteString(wrap(m.signature(m.fullName()), "", "        "))
	b.WriteString(wrap(m.fullDoc(), "    ", "    "))
	for _, p := range m.params() {
		b.WriteString(wrap(fmt.Sprintf("%s (%s): %s", p.Name, p.Type, p.Doc), "      ", "          "))
	}
	return b.String()
}

// wrap fills text to the width of a terminal. The line breaks in it stay, and
// so does an indented line, which is code.
func wrap(text, firstIndent, indent string) string {
	var b strings.Builder
	line := firstIndent
	for paragraph := range strings.Lines(text) {
		words := strings.Fields(paragraph)
		if strings.HasPrefix(paragraph, " ") || strings.HasPrefix(paragraph, "\t") {
			words = []string{strings.TrimRight(paragraph, "\n")}
		}
		for i, word := range words {
			switch {
			case i == 0:
				line += word
			case len(line)+1+len(word) > textWidth:
				b.WriteString(line + "\n")
				line = indent + word
			default:
				line += " " + word
			}
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
		line = indent
	}
	return b.String()
}
