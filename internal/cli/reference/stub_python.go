package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// pythonHeader also has the functions of Starlark that Python lacks.
const pythonHeader = `# mcpscript's builtins, for editors. To refresh this file:
#   mcpscript doc --stubs star > __builtins__.pyi
from dataclasses import dataclass as dataclass
from enum import Enum as Enum, IntEnum as IntEnum, StrEnum as StrEnum
from typing import Annotated as Annotated, Any as Any, Literal as Literal, NotRequired as NotRequired
from typing import Optional as Optional, Required as Required, TypedDict as TypedDict, Union as Union
from typing import Callable, Iterator, NoReturn, Self, TypeVar, dataclass_transform, overload

_F = TypeVar("_F", bound=Callable[..., Any])

def Field(default: Any = ..., **keywords: Any) -> Any:
    """Gives a field or a parameter a default, a description, or limits such as ge and max_length."""

@dataclass_transform(kw_only_default=True)
class BaseModel:
    """A record that checks its fields."""

    @classmethod
    def model_validate(cls, data: Any) -> Self: ...
    @classmethod
    def model_validate_json(cls, text: str) -> Self: ...
    def model_dump(self, *, exclude_none: bool = False, exclude_unset: bool = False, include: Any = None, exclude: Any = None, mode: str = "python") -> dict[str, Any]: ...
    def model_dump_json(self, *, exclude_none: bool = False, exclude_unset: bool = False, include: Any = None, exclude: Any = None, indent: int | None = None) -> str: ...
    def model_copy(self, *, update: dict[str, Any] | None = None) -> Self: ...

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
	def := func(params []string, result string) string {
		return fmt.Sprintf("def %s(%s) -> %s:\n%s", m.name, strings.Join(params, ", "), result, indent(docstring(doc)))
	}
	place := m.fn.FunctionPlace()
	if place < 0 || m.fn.Phase != builtin.WhileLoading {
		return def(params, pythonType(m.typ))
	}
	// What declares a function is also a decorator.
	place += len(params) - len(m.params())
	others, result := slices.Delete(slices.Clone(params), place, place+1), pythonType(m.typ)
	if name, _, _ := strings.Cut(params[place], ":"); m.typ == "function" || len(m.params()) == 1 {
		params[place], result = name+": _F", "_F"
	}
	if len(m.params()) == 1 {
		return def(params, result)
	}
	return "@overload\n" + def(params, result) + "\n@overload\n" + def(others, "Callable[[_F], _F]")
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
