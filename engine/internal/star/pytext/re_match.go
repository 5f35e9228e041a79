package pytext

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A match is one place where a pattern was found.
type match struct {
	pyval.Immutable
	pattern *pattern
	text    string
	spans   []int // each group's start and end; -1 for one that took no part
}

func (m *match) clone() *match {
	spans := make([]int, len(m.spans))
	copy(spans, m.spans)
	return &match{pattern: m.pattern, text: m.text, spans: spans}
}

func (m *match) textOf(group int) string {
	if from, to := m.spans[2*group], m.spans[2*group+1]; from >= 0 && from <= to {
		return m.text[from:to]
	}
	return ""
}

func (m *match) group(group int, otherwise starlark.Value) starlark.Value {
	if m.spans[2*group] < 0 {
		return otherwise
	}
	return m.pattern.piece(m.textOf(group))
}

func (m *match) groups(otherwise starlark.Value) starlark.Tuple {
	all := make(starlark.Tuple, len(m.pattern.Names)-1)
	for i := range all {
		all[i] = m.group(i+1, otherwise)
	}
	return all
}

// number finds the group that a script names, which is 0 for nil.
func (m *match) number(key starlark.Value) (group int) {
	switch key := key.(type) {
	case nil:
	case starlark.String:
		group = m.pattern.Group(string(key))
	default:
		var err error
		if group, err = starlark.AsInt32(key); err != nil {
			group = -1
		}
	}
	if group < 0 || group >= len(m.pattern.Names) {
		pyval.Raise(pyerr.IndexError, "the pattern has no group %v", key)
	}
	return group
}

var matchMembers pyval.Lazy[pyval.Table]

func (m *match) Type() string          { return "re.Match" }
func (m *match) Hash() (uint32, error) { return uint32(m.spans[0]), nil }
func (m *match) Methods() pyval.Table  { return matchMembers.Get(matchMethods) }

func (m *match) Attr(name string) (starlark.Value, error) {
	return m.Methods().Attr(m, name)
}
func (m *match) AttrNames() []string { return m.Methods().Names() }

func (m *match) String() string {
	return fmt.Sprintf("<re.Match object; span=(%d, %d), match=%v>", m.spans[0], m.spans[1], m.group(0, nil))
}

func (m *match) Get(key starlark.Value) (_ starlark.Value, found bool, err error) {
	defer pyval.Recover(&err)
	return m.group(m.number(key), starlark.None), true, nil
}

func matchMethods() pyval.Table {
	self := func(a pyval.Args) *match { return a.Self.(*match) }
	edge := func(a pyval.Args, side int) starlark.Value {
		return starlark.MakeInt(self(a).spans[2*self(a).number(a.Get(0))+side])
	}
	return pyval.NewTable(pyval.Defs{
		"group(group=, *others)": func(a pyval.Args) starlark.Value {
			m := self(a)
			if len(a.Positional) <= 1 {
				return m.group(m.number(a.Get(0)), starlark.None)
			}
			several := make(starlark.Tuple, len(a.Positional))
			for i, key := range a.Positional {
				several[i] = m.group(m.number(key), starlark.None)
			}
			return several
		},
		"groups(default=)": func(a pyval.Args) starlark.Value { return self(a).groups(a.Or(0, starlark.None)) },
		"groupdict(default=)": func(a pyval.Args) starlark.Value {
			return self(a).pattern.byName(func(group int) starlark.Value { return self(a).group(group, a.Or(0, starlark.None)) })
		},
		"start(group=)": func(a pyval.Args) starlark.Value { return edge(a, 0) },
		"end(group=)":   func(a pyval.Args) starlark.Value { return edge(a, 1) },
		"span(group=)":  func(a pyval.Args) starlark.Value { return starlark.Tuple{edge(a, 0), edge(a, 1)} },
		"string":        func(a pyval.Args) starlark.Value { return self(a).pattern.piece(self(a).text) },
		"text":          func(a pyval.Args) starlark.Value { return self(a).group(0, nil) }, // as our own module's matches have
		"re":            func(a pyval.Args) starlark.Value { return self(a).pattern },
		"expand(template)": func(a pyval.Args) starlark.Value {
			var out strings.Builder
			self(a).pattern.parseTemplate(a.Data(0)).write(&out, self(a))
			return self(a).pattern.piece(out.String())
		},
	})
}

// A template is the replacement of sub.
type template []templatePart

type templatePart struct {
	text  string
	group int // whose text follows; -1 for none
}

func (t template) write(out *strings.Builder, m *match) {
	for _, part := range t {
		if out.WriteString(part.text); part.group >= 0 {
			out.WriteString(m.textOf(part.group))
		}
		pyval.CheckSize(out.Len())
	}
}

func (p *pattern) parseTemplate(text string) (parts template) {
	for {
		before, rest, found := strings.Cut(text, `\`)
		if !found {
			return append(parts, templatePart{before, -1})
		} else if rest == "" {
			pyval.Raise(pyerr.PatternError, `the replacement ends in a backslash; write \\ for one`)
		}
		part, name, size := templatePart{before, -1}, "", 1
		switch c, control := rest[0], strings.IndexByte(`\abfnrtv0`, rest[0]); {
		case control >= 0:
			part.text += "\\\a\b\f\n\r\t\v\x00"[control : control+1]
		case c >= '1' && c <= '9':
			size = min(2, len(rest)-len(strings.TrimLeft(rest, digits)))
			name = rest[:size]
		case strings.HasPrefix(rest, "g<") && strings.Index(rest, ">") > 2:
			size = strings.Index(rest, ">") + 1
			name = rest[2 : size-1]
		case strings.IndexByte(letters, c) >= 0:
			pyval.Raise(pyerr.PatternError, `unknown escape \%c in the replacement; write \\ for a backslash`, c)
		default:
			part.text, size = before+`\`, 0
		}
		if part.group = p.Group(name); name != "" && part.group < 0 {
			pyval.Raise(pyerr.PatternError, "the pattern has no group %.40s", name)
		}
		parts, text = append(parts, part), rest[size:]
	}
}
