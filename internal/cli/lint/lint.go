// Package lint finds what hosts and models will dislike in a server that loads.
package lint

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Warnings returns one line for each finding, with its place.
func Warnings(catalog *backend.Catalog) (warnings []string) {
	// One line of mcp.openapi or mcp.mount can have hundreds, which its author cannot mend.
	const mostForALine = 5
	found := map[backend.Position]int{}
	for _, tool := range catalog.Tools {
		warn := func(format string, args ...any) {
			if found[tool.At]++; found[tool.At] <= mostForALine || tool.Source.File != "" {
				warnings = append(warnings, fmt.Sprintf("%s: the tool %q ", tool.At, tool.Name)+fmt.Sprintf(format, args...))
			} else if found[tool.At] == mostForALine+1 {
				warnings = append(warnings, fmt.Sprintf("%s: more of this line's tools have such faults; search in mcp.server keeps them from hosts", tool.At))
			}
		}
		if catalog.Search && (tool.At.File == "" || !tool.Listed && tool.Source.File == "") {
			continue // ours, or one from elsewhere that no host sees
		}
		if tool.Description == "" {
			warn("has no description, so a model cannot tell when to use it; add a docstring or a --- comment")
		}
		input, _ := builtin.AsDict(value.JSON(tool.InputSchema)) // it has been compiled
		checkSchema(input, "input_schema", true, warn)
	}
	for _, prompt := range catalog.Prompts {
		if prompt.Description == "" {
			warnings = append(warnings, fmt.Sprintf("%s: the prompt %q has no description; add a docstring or a --- comment", prompt.At, prompt.Name))
		}
	}
	return append(warnings, costWarnings(catalog)...)
}

// checkSchema warns of what makes the strictest hosts refuse a whole server.
func checkSchema(doc value.Dict, path string, needsType bool, warn func(format string, args ...any)) {
	dislike := func(what string) { warn("has a schema that some hosts refuse: %s %s", path, what) }
	for _, keyword := range []string{"$ref", "anyOf", "oneOf", "allOf"} {
		if doc.Get(keyword) != nil {
			dislike("uses " + keyword)
			needsType = false
		}
	}
	switch kind := doc.Get("type"); {
	case kind == nil && needsType:
		dislike("has no type")
	case kind != nil && kind.Kind() != value.KindString:
		dislike("has several types")
	case kind == value.String("array") && doc.Get("items") == nil:
		dislike("is an array without items")
	case kind == value.String("object") && doc.Get("properties") == nil:
		dislike("is an object without properties")
	}
	if items, ok := doc.Get("items").(value.Dict); ok {
		checkSchema(items, path+".items", false, warn)
	}
	properties, _ := doc.Get("properties").(value.Dict)
	for _, property := range properties {
		inner, _ := property.Value.(value.Dict)
		checkSchema(inner, path+".properties."+property.Key, true, warn)
	}
}
