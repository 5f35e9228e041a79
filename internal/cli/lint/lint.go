// Package lint finds what hosts and models will dislike in a server that loads.
package lint

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
)

// Warnings returns what makes a catalog hard for a model to use.
func Warnings(catalog *backend.Catalog) []string {
	var found findings
	for _, tool := range catalog.Tools {
		// Under search, no host sees a tool from elsewhere, and its author cannot mend it.
		if tool.Description == "" && (!catalog.Search || tool.Listed || tool.Source.File != "") {
			found.add(tool.At, "tool", fmt.Sprintf("the tool %q has no description, so a model cannot tell when to use it; add a docstring or a --- comment", tool.Name))
		}
	}
	for _, prompt := range catalog.Prompts {
		if prompt.Description == "" {
			found.add(prompt.At, "prompt", fmt.Sprintf("the prompt %q has no description; add a docstring or a --- comment", prompt.Name))
		}
	}
	return append(found.lines(), costWarnings(catalog)...)
}

// findings keeps the first of each kind for a line of a script, and counts the
// rest: one mcp.openapi or mcp.mount can have hundreds.
type findings struct {
	first []finding
	count map[findingKey]int
}

type findingKey struct {
	at   backend.Position
	kind string
}

type finding struct {
	findingKey
	text string
}

func (f *findings) add(at backend.Position, kind, text string) {
	if f.count == nil {
		f.count = map[findingKey]int{}
	}
	key := findingKey{at, kind}
	if f.count[key]++; f.count[key] == 1 {
		f.first = append(f.first, finding{key, text})
	}
}

func (f *findings) lines() (lines []string) {
	for _, first := range f.first {
		line := first.text
		if first.at.File != "" {
			line = first.at.String() + ": " + line
		}
		if more := f.count[first.findingKey] - 1; more > 0 {
			line += fmt.Sprintf("; this line has %d more like it", more)
		}
		lines = append(lines, console.Printable(line))
	}
	return lines
}
