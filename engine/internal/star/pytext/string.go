package pytext

import (
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

const (
	lowercase   = "abcdefghijklmnopqrstuvwxyz"
	uppercase   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters     = lowercase + uppercase
	digits      = "0123456789"
	punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	whitespace  = " \t\n\r\v\f"
)

// String returns the module string.
func String() *pyval.Module {
	values := starlark.StringDict{}
	for name, text := range map[string]string{
		"ascii_lowercase": lowercase, "ascii_uppercase": uppercase, "ascii_letters": letters, "digits": digits,
		"hexdigits": digits + "abcdefABCDEF", "octdigits": digits[:8], "punctuation": punctuation, "whitespace": whitespace,
		"printable": digits + letters + punctuation + whitespace,
	} {
		values[name] = starlark.String(text)
	}
	return pyval.NewModule("string", values, pyval.Defs{"capwords(s, sep=)": capitalizeWords}).With(
		pyval.NewClass[stringTemplate]("Template(template)", func(a pyval.Args) starlark.Value { return stringTemplate{text: a.Str(0)} }))
}

func capitalizeWords(a pyval.Args) starlark.Value {
	var words []string
	for word := range a.All(a.Call(pyval.Must(pycore.GetAttr(starlark.String(a.Str(0)), "split")), a.Or(1, starlark.None))) {
		words = append(words, pyval.Str(pycore.CallMethod(a.T, word.(starlark.String), "capitalize")))
	}
	return starlark.String(strings.Join(words, a.StrOr(1, " ")))
}

type stringTemplate struct {
	pyval.Immutable
	text string
}

var templateMembers pyval.Lazy[pyval.Table]

func (t stringTemplate) members() pyval.Table {
	return templateMembers.Get(func() pyval.Table {
		return pyval.NewTable(pyval.Defs{
			"substitute(*mapping, **values)": substitute, "safe_substitute(*mapping, **values)": substitute,
			"template": func(a pyval.Args) starlark.Value { return starlark.String(a.Self.(stringTemplate).text) },
		})
	})
}

func (t stringTemplate) String() string                           { return "<string.Template>" }
func (t stringTemplate) Type() string                             { return "Template" }
func (t stringTemplate) Hash() (uint32, error)                    { return starlark.String(t.text).Hash() }
func (t stringTemplate) Attr(name string) (starlark.Value, error) { return t.members().Attr(t, name) }
func (t stringTemplate) AttrNames() []string                      { return t.members().Names() }

func substitute(a pyval.Args) starlark.Value {
	values, safe := pycore.NewDict(a, a.Positional), a.Name() == "safe_substitute"
	var out strings.Builder
	for text := a.Self.(stringTemplate).text; ; pyval.CheckSize(out.Len()) {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found {
			return starlark.String(out.String())
		}
		inner, braced := strings.CutPrefix(rest, "{")
		after := strings.TrimLeft(inner, letters+digits+"_")
		name, closed := inner[:len(inner)-len(after)], true
		if braced {
			after, closed = strings.CutPrefix(after, "}")
		}
		valid := closed && pycore.IsIdentifier(name)
		switch _, known, _ := values.Get(starlark.String(name)); {
		case strings.HasPrefix(rest, "$") || safe && (!valid || !known):
			out.WriteByte('$')
			text = strings.TrimPrefix(rest, "$")
		case !valid:
			a.Raise(pyerr.ValueError, "a $ names nothing; write $$ for a dollar sign")
		default:
			out.WriteString(pyval.Str(pycore.GetItem(values, starlark.String(name))))
			text = after
		}
	}
}
