package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall SERVER --host NAME",
		Short: "Remove a server from a host's config",
		Long: `Remove a server from a host's config. Give its name, or the path that it took
its name from. The rest of the config stays as it is, and a backup is kept.`,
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
		names := []string{*name}
		if *name == "" {
			names = namesFor(config.Host, args[0])
		}
		return a.uninstall(cmd, config, names)
	}
	return cmd
}

// namesFor returns the names that word may stand for: itself, and the one that
// install takes from it if it is a path.
func namesFor(host install.Host, word string) []string {
	path, err := filepath.Abs(word)
	if err != nil || word == "" {
		return []string{word}
	}
	return []string{word, host.DefaultName(path)}
}

// uninstall removes the first of names that the config has.
func (a *app) uninstall(cmd *cobra.Command, config install.Config, names []string) error {
	var others []string
	for _, name := range names {
		result, err := config.Remove(name)
		if err != nil {
			return err
		}
		if result.Existed {
			return a.reportEdit(cmd.OutOrStdout(), config, result, fmt.Sprintf("removed %q from %s", name, config.Path))
		}
		others = result.Others
	}
	if len(others) == 0 {
		return fmt.Errorf("%s has no servers, so there is no %q to remove", config.Path, names[0])
	}
	return fmt.Errorf("%s has no server named %q%s\nit has %s", config.Path, names[0], suggest.Hint(names[len(names)-1], others), strings.Join(others, ", "))
}
