package cli

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/extension"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/worker"
)

// completeCall completes the words of call for a shell: a script, a name that it
// declares, and then that one's parameters.
func (f *callFlags) completeCall(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 && !extension.Installed().Serves() {
		return []string{"star", "lua"}, cobra.ShellCompDirectiveFilterFileExt
	}
	words, err := f.withOwnScripts(cmd, args)
	if err != nil || isURL(words[0]) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	catalog := f.declaredBy(cmd.Context(), words[0])
	found, directive := namesIn(catalog), cobra.ShellCompDirectiveNoFileComp
	if len(words) > 1 {
		found = parametersOf(catalog, words[1], words[2:], typed)
		if !strings.Contains(typed, "=") {
			directive |= cobra.ShellCompDirectiveNoSpace
		}
	}
	return slices.DeleteFunc(found, func(word string) bool { return !strings.HasPrefix(word, typed) }), directive
}

// declaredBy returns what a script declares, or nothing if it does not load.
// Pressing Tab is no consent to run a script, so it gets no grant at all.
func (f *callFlags) declaredBy(ctx context.Context, path string) *backend.Catalog {
	config := f.configFor([]string{path})
	config.Sandbox, config.Grants = true, backend.Grants{}
	backend.SetUse(&config, backend.ForCompletion)
	scripts, err := worker.Start(ctx, config, worker.Options{Timeout: limits.CompletionWait, Stderr: io.Discard})
	if err != nil {
		return &backend.Catalog{}
	}
	defer scripts.Close()
	return scripts.Catalog()
}

func described(word, description string) string {
	summary, _, _ := strings.Cut(description, "\n\n")
	return strings.TrimSpace(console.OneLine(word) + "\t" + console.OneLine(summary))
}

func namesIn(catalog *backend.Catalog) (words []string) {
	for _, tool := range catalog.Tools {
		words = append(words, described(tool.Name, tool.Description))
	}
	for _, prompt := range catalog.Prompts {
		words = append(words, described(prompt.Name, prompt.Description))
	}
	for _, resource := range catalog.Resources {
		if !resource.Unlisted && len(resource.Variables) == 0 {
			words = append(words, described(resource.URI, resource.Description))
		}
	}
	return words
}

// parametersOf returns the parameters that have not been given, or once one is typed, its options.
func parametersOf(catalog *backend.Catalog, name string, given []string, typed string) (words []string) {
	add := func(parameter, description string, options value.List) {
		isGiven := func(word string) bool { return strings.HasPrefix(word, parameter+"=") }
		if !isGiven(typed) && !slices.ContainsFunc(given, isGiven) {
			words = append(words, described(parameter+"=", description))
		}
		for i := 0; i < len(options) && isGiven(typed); i++ {
			text, isText := options[i].(value.String)
			if !isText {
				text = value.String(console.Options(options[i:i+1], ""))
			}
			words = append(words, described(parameter+"="+string(text), ""))
		}
	}
	d := backend.NewDirectory(catalog)
	if tool := d.Tool(name); tool != nil {
		for _, p := range inputOf(*tool).Properties() {
			add(p.Name, cmp.Or(p.Description, p.Type), p.Enum)
		}
	} else if prompt := d.Prompt(name); prompt != nil {
		for _, argument := range prompt.Arguments {
			add(argument.Name, argument.Description, nil)
		}
	}
	return words
}
