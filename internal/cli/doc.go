package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/reference"
)

func (a *app) docCommand() *cobra.Command {
	var stubs string
	cmd := &cobra.Command{
		Use:   "doc [NAME]",
		Short: "Print the reference for a module or a builtin",
		Long: `Print the reference for a module, a builtin or a topic.

With no name, print a compact guide to the whole API. It is enough on its own
for a person or a model to write a script in either language.`,
		Example: `  mcpscript doc > guide.md
  mcpscript doc http
  mcpscript doc mcp.tool
  mcpscript doc grants
  mcpscript doc --stubs star > __builtins__.pyi
  mcpscript doc --stubs lua > _mcpscript.d.lua`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return reference.Builtins().Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := docText(args, stubs)
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&stubs, "stubs", "", "print the editor stubs for a `language`: star or lua")
	_ = cmd.RegisterFlagCompletionFunc("stubs", cobra.FixedCompletions([]string{"star", "lua"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func docText(names []string, stubs string) (string, error) {
	api := reference.Builtins()
	switch {
	case stubs != "":
		files := api.Stubs("." + stubs)
		if files == nil || len(names) > 0 {
			return "", usagef("--stubs takes star or lua, and no other argument")
		}
		return files[0].Text, nil
	case len(names) > 1:
		return "", usagef("give one name, as in: mcpscript doc %s", strings.Join(names[:2], "."))
	case len(names) == 1:
		return api.Lookup(names[0])
	}
	return api.Guide(), nil
}
