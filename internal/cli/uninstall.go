package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall SERVER --host NAME",
		Short: "Remove a server from a host's config",
		Long: `Remove a server from a host's config. Give its name, or the path that it
serves. The rest of the config stays as it is, and a backup is kept.`,
		Example: `  mcpscript uninstall tools --host claude-desktop
  mcpscript uninstall tools.star --host vscode --project --dry-run`,
	}
	flags := addHostFlags(cmd)
	name := cmd.Flags().String("name", "", "the server's `name`, as given to install")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *name == "" && len(args) != 1 {
			return usagef("name one server, as in: %s tools --host cursor", cmd.CommandPath())
		}
		config, err := flags.config()
		if err != nil {
			return err
		}
		if *name == "" {
			if *name, err = nameFor(config, args[0]); err != nil {
				return err
			}
		}
		return a.uninstall(cmd, config, *name)
	}
	return cmd
}

// nameFor returns the name of the server that word stands for, or else word.
func nameFor(config install.Config, word string) (string, error) {
	self, err := ownPath()
	names := config.NamesFor(expandHome(word), self)
	switch {
	case len(names) > 1:
		return "", fmt.Errorf("%s is installed as %s; give one of those names", word, strings.Join(names, " and "))
	case len(names) == 1:
		return names[0], err
	}
	return word, err
}

func (a *app) uninstall(cmd *cobra.Command, config install.Config, name string) error {
	result, err := config.Remove(name)
	switch {
	case err != nil:
		return err
	case result.Existed:
		return a.reportEdit(cmd.OutOrStdout(), config, result, fmt.Sprintf("removed %q from %s", name, config.Path))
	case len(result.Others) == 0:
		return fmt.Errorf("%s has no servers, so there is no %q to remove", config.Path, name)
	}
	return fmt.Errorf("%s has no server named %q%s\nit has %s", config.Path, name, suggest.Hint(name, result.Others), strings.Join(result.Others, ", "))
}
