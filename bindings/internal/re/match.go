package re

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A match is one place where a pattern was found.
type match struct {
	pattern *pattern
	text    string
	spans   []int // each group's start and end; -1 for one that took no part
}

type groupArgs struct {
	Group value.Value `arg:"group" default:"0" type:"int | str" doc:"the group's number or name; 0 is the whole match"`
}

var matchType = sync.OnceValue(func() *builtin.Type {
	ofGroup := func(name, returns, doc string, get func(m match, i int) value.Value) *builtin.Func {
		return builtin.Method(name, returns, doc, func(m match, _ *builtin.Call, args groupArgs) (value.Value, error) {
			i, err := m.pattern.groupIndex(args.Group)
			if err != nil {
				return nil, err
			}
			return get(m, i), nil
		})
	}
	return &builtin.Type{
		Name: "re.Match",
		Doc:  "One match. Positions count bytes from 0, as Starlark's slices do.",
		Attrs: []builtin.Attr{
			builtin.Attribute("text", "str", "The whole match.", func(m match) value.Value { return m.group(0) }),
		},
		Methods: []*builtin.Func{
			ofGroup("group", "str | None", "Returns a group's text, or None if it took no part in the match.", match.group),
			builtin.Method("groups", "tuple", "Returns the text of every group from 1: a tuple in Starlark, several values in Lua.",
				func(m match, _ *builtin.Call, _ struct{}) (value.Value, error) { return value.Tuple(m.groups()), nil }),
			builtin.Method("groupdict", "dict", "Returns the text of the named groups, by name.",
				func(m match, _ *builtin.Call, _ struct{}) (value.Value, error) { return m.named(), nil }),
			ofGroup("start", "int", "Returns where a group starts.",
				func(m match, i int) value.Value { return value.Int(m.spans[2*i]) }),
			ofGroup("end", "int", "Returns where a group ends. In Lua, where `end` is a keyword, use `span`.",
				func(m match, i int) value.Value { return value.Int(m.spans[2*i+1]) }),
			ofGroup("span", "tuple", "Returns where a group starts and ends.",
				func(m match, i int) value.Value {
					return value.Tuple{value.Int(m.spans[2*i]), value.Int(m.spans[2*i+1])}
				}),
		},
	}
})

func (p *pattern) groupIndex(group value.Value) (int, error) {
	if name, err := builtin.AsString(group); err == nil {
		if i := slices.Index(p.names, name); i > 0 {
			return i, nil
		}
		return 0, fmt.Errorf("the pattern has no group named %.40q", name)
	}
	n, err := builtin.AsFloat(group)
	if err != nil {
		return 0, builtin.Mismatch("a group's number or name", group)
	}
	if n < 0 || n >= float64(len(p.names)) || n != float64(int(n)) {
		return 0, fmt.Errorf("the pattern has no group %v; it has %d", n, len(p.names)-1)
	}
	return int(n), nil
}

// groupText is "" for a group that took no part.
func (m match) groupText(i int) string {
	if m.spans[2*i] < 0 {
		return ""
	}
	return m.text[m.spans[2*i]:m.spans[2*i+1]]
}

func (m match) group(i int) value.Value {
	if m.spans[2*i] < 0 {
		return value.Null{}
	}
	return value.String(m.groupText(i))
}

func (m match) groups() value.List {
	groups := make(value.List, len(m.pattern.names)-1)
	for i := range groups {
		groups[i] = m.group(i + 1)
	}
	return groups
}

func (m match) named() value.Dict {
	named := value.Dict{}
	for i, name := range m.pattern.names {
		if name != "" {
			named.Set(name, m.group(i))
		}
	}
	return named
}

// found is a match as findall lists it.
func (m match) found() value.Value {
	count := len(m.pattern.names) - 1
	if count <= 1 {
		return value.String(m.groupText(count))
	}
	groups := make(value.List, count)
	for i := range groups {
		groups[i] = value.String(m.groupText(i + 1))
	}
	return groups
}
