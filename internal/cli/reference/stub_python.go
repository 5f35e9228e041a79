package reference

import (
	"cmp"
	"fmt"
	"strings"
)

// pythonHeader also has the functions of Starlark that Python lacks.
const pythonHeader = `# mcpscript's builtins, for editors. To refresh this file:
#   mcpscript doc --stubs star > __builtins__.pyi
from typing import Any, Callable, Iterator, Literal as Literal, NoReturn

def fail(*message: Any) -> NoReturn:
    """Ends the call with an error for the client."""

def load(file: str, *names: str, **aliases: str) -> None:
    """Takes names from another file, found relative to this one."""
`

// pythonStub declares each module as the one instance of a class.
func (api API) pythonStub() string {
	var b strings.Builder
	b.WriteString(pythonHeader)
	for _, s := range api.sections() {
		if s.name == "" {
			for _, m := range s.members {
				b.WriteString("\n" + m.python())
			}
			continue
		}
		fmt.Fprintf(&b, "\nclass %s:\n%s", pythonClass(s.name), indent(docstring(s.doc)))
		for _, m := range s.members {
			b.WriteString("\n" + indent(m.python()))
		}
		if !s.isType {
			fmt.Fprintf(&b, "\n%s: %s\n", s.name, pythonClass(s.name))
		}
	}
	return b.String()
}

func pythonClass(name string) string { return "_" + strings.ReplaceAll(name, ".", "_") }

func (m member) python() string {
	if m.fn == nil {
		return fmt.Sprintf("%s: %s\n%s", m.name, pythonType(m.typ), docstring(m.doc))
	}
	var params []string
	if m.owner != "" {
		params = append(params, "self")
	}
	doc := m.fullDoc()
	if len(m.params()) > 0 {
		doc += "\n\nArgs:\n"
	}
	for _, p := range m.params() {
		doc += "    " + p.Name + ": " + oneLine(p.Doc) + "\n"
		switch {
		case p.Rest:
			params = append(params, "*"+p.Name+": Any")
		case p.Optional:
			params = append(params, p.Name+": "+pythonType(p.Type+" | None")+" = "+cmp.Or(defaultOf(p), "None"))
		default:
			params = append(params, p.Name+": "+pythonType(p.Type))
		}
	}
	return fmt.Sprintf("def %s(%s) -> %s:\n%s", m.name, strings.Join(params, ", "), pythonType(m.typ), indent(docstring(doc)))
}

func pythonType(text string) string {
	var terms []string
	for _, t := range parseType(text) {
		switch {
		case t.name == "any":
			return "Any"
		case t.name == "function":
			t.name = "Callable[..., Any]"
		case t.name == "Literal":
			t.name += "[" + strings.Join(t.args, ", ") + "]"
		case t.args != nil:
			t.name += "[" + strings.Join(mapped(t.args, pythonType), ", ") + "]"
		case strings.Contains(t.name, "."):
			t.name = pythonClass(t.name)
		}
		terms = append(terms, t.name)
	}
	return strings.Join(terms, " | ")
}

func docstring(doc string) string {
	doc = strings.NewReplacer(`\`, `\\`, `"""`, `\"\"\"`).Replace(doc)
	if strings.HasSuffix(doc, `"`) {
		doc += " "
	}
	return `"""` + doc + `"""` + "\n"
}

func indent(text string) string { return prefixLines("    ", text) }

func prefixLines(prefix, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimRight(prefix+line, " \n") + "\n")
	}
	return b.String()
}
