package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/dev"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
)

// callLine returns the `call` command that does what the page did.
func (f *devFlags) callLine(paths []string, catalog *backend.Catalog, r dev.Request) string {
	words := []string{"mcpscript", "call", paths[0]}
	if file := r.File(catalog); f.config.Embedded {
		words = []string{programName(os.Args[0]), "call"}
	} else if slices.ContainsFunc(catalog.Scripts, func(s backend.Script) bool { return s.Path == file }) && len(paths) > 1 {
		words[2] = file
	}
	if r.Kind == dev.Resource {
		words = append(words, r.URI())
	} else {
		words = append(words, r.Name)
	}
	line := quoteAll(words)
	if r.Kind != dev.Resource {
		line = append(line, assignmentsOf(catalog, r)...)
	}
	words = f.words()
	if r.Kind == dev.Prompt {
		words = append(words, "--prompt")
	}
	for _, root := range f.roots {
		words = append(words, "--root", root)
	}
	if len(f.config.Args) > 0 {
		words = append(append(words, "--"), f.config.Args...)
	}
	return strings.Join(append(line, quoteAll(words)...), " ")
}

// assignmentsOf writes each value as JSON, but for text that call reads back as it is.
func assignmentsOf(catalog *backend.Catalog, r dev.Request) (words []string) {
	readsBack := func(string, value.String) bool { return true }
	if tool := backend.NewDirectory(catalog).Tool(r.Name); r.Kind == dev.Tool && tool != nil {
		input := inputOf(*tool)
		readsBack = func(name string, text value.String) bool {
			return value.Equal(input.Typed(name, []string{string(text)}), text)
		}
	}
	arguments, _ := builtin.AsDict(value.JSON(r.Arguments)) // the call has reported what is wrong with them
	for _, a := range arguments {
		text, isText := a.Value.(value.String)
		if !isText || !readsBack(a.Key, text) {
			encoded, _ := value.AppendJSON(nil, a.Value) // it came from JSON
			text = value.String(encoded)
		}
		words = append(words, shellword.Assignment(a.Key, string(text)))
	}
	return words
}

func quoteAll(words []string) (quoted []string) {
	for _, word := range words {
		quoted = append(quoted, shellword.Quote(word))
	}
	return quoted
}
