package lint

import (
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// Refusals returns what a host refuses in a catalog that it knows as server. With
// "" for host, it is what any host refuses.
func Refusals(catalog *backend.Catalog, host, server string) []string {
	concerning := slices.DeleteFunc(rules(), func(r rule) bool { return !r.concerns(host) })
	return refusals(backend.ListedTools(catalog), concerning, server)
}

// RefusedNames is the part of Refusals that is quick enough for every start.
func RefusedNames(catalog *backend.Catalog) []string {
	return refusals(backend.ListedTools(catalog), slices.DeleteFunc(rules(), func(r rule) bool { return r.name == nil }), "")
}

func refusals(tools []backend.Tool, rules []rule, server string) []string {
	var found findings
	for _, r := range rules {
		if r.list != nil && r.list(len(tools)) {
			found.add(backend.Position{}, r.fault, fmt.Sprintf("some hosts refuse a server that %s (%s); %s", r.fault, r.refusers(), r.wayOut))
		}
	}
	readsSchemas := slices.ContainsFunc(rules, func(r rule) bool { return r.schema != nil })
	for _, tool := range tools {
		if tool.At.File == "" {
			continue // one of search's own
		}
		var parts []part
		if readsSchemas {
			input, _ := builtin.AsDict(value.JSON(tool.InputSchema)) // it is an object
			parts = part{Dict: input, path: "input_schema"}.flatten(nil)
		}
		for _, r := range rules {
			wayOut := r.wayOut
			if tool.Source.File == "" {
				wayOut = "leave it out with exclude, or turn on search in mcp.server"
			}
			if r.name != nil && r.name(server, tool.Name) {
				found.add(tool.At, r.fault, fmt.Sprintf("some hosts refuse the tool name %q, which %s (%s); %s", tool.Name, r.fault, r.refusers(), wayOut))
			}
			if r.text != nil && r.text(tool.Description) {
				found.add(tool.At, r.fault, fmt.Sprintf("some hosts cut the description of %q, which %s (%s); %s", tool.Name, r.fault, r.refusers(), wayOut))
			}
			for _, p := range parts {
				if r.schema != nil && r.schema(p) {
					found.add(tool.At, r.fault, fmt.Sprintf("the tool %q has a schema that some hosts refuse: %s %s (%s); %s",
						tool.Name, textfile.Prefix(p.path, 200), r.fault, r.refusers(), wayOut))
				}
			}
		}
	}
	return found.lines()
}

// A part is an input schema, or a schema inside one.
type part struct {
	value.Dict
	path, name string
	depth      int
	isProperty bool
}

func (p part) has(keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return p.Get(keyword) != nil })
}

func (p part) is(kind value.String) bool {
	kinds, _ := p.Get("type").(value.List)
	return p.Get("type") == kind || slices.Contains(kinds, value.Value(kind))
}

// flatten appends p and every part of it.
func (p part) flatten(parts []part) []part {
	parts = append(parts, p)
	add := func(v value.Value, path, name string, isProperty bool) {
		if doc, ok := v.(value.Dict); ok {
			parts = part{doc, p.path + "." + path, name, p.depth + 1, isProperty}.flatten(parts)
		}
	}
	for _, f := range p.Dict {
		switch f.Key {
		case "items", "additionalProperties":
			add(f.Value, f.Key, "", false)
		case "properties", "$defs", "definitions":
			members, _ := f.Value.(value.Dict)
			for _, member := range members {
				add(member.Value, f.Key+"."+member.Key, member.Key, f.Key == "properties")
			}
		case "anyOf", "oneOf", "allOf", "prefixItems":
			choices, _ := f.Value.(value.List)
			for i, choice := range choices {
				add(choice, fmt.Sprintf("%s[%d]", f.Key, i), "", false)
			}
		}
	}
	return parts
}
