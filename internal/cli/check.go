package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/cli/lint"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check PATH… [-- args]",
		Short: "Load scripts without serving: errors, warnings, grants and settings",
		Long: `Load scripts without serving them, and report every error that shows without
a call, what hosts will dislike, the grants and the settings. Warnings do not fail it.

Loading runs a script's top level. Add --sandbox for one that you do not trust.`,
		Example: `  mcpscript check tools.star
  mcpscript check . --sandbox`,
	}
	flags := addScriptFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		flags.config.Strict = true
		tests := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !scriptname.IsTest(path) })
		if served := slices.DeleteFunc(paths, scriptname.IsTest); len(served) > 0 {
			scripts, err := a.load(cmd.Context(), flags, served)
			if err != nil {
				return err
			}
			scripts.Close()
			first, _ := samepath.Abs(served[0]) // it has just loaded
			printCheck(scripts.Catalog(), install.Host{}.DefaultName(first), console.StyleFor(os.Stdout))
		}
		flags.config.Testing = true
		for _, path := range tests {
			scripts, err := a.load(cmd.Context(), flags, []string{path})
			if err != nil {
				return err
			}
			scripts.Close()
			fmt.Printf("ok: %s has %s\n", path, count(len(scripts.Catalog().Tools), "test"))
		}
		return nil
	}
	return cmd
}

// printCheck takes the name that install would give the server.
func printCheck(catalog *backend.Catalog, server string, look console.Style) {
	found := slices.Concat(warnings(catalog), lint.Refusals(catalog, "", server), lint.Warnings(catalog))
	for _, warning := range found {
		fmt.Println(look.Warn("warning:"), warning)
	}
	for _, script := range catalog.Scripts {
		g := script.Grants
		lines := ""
		for i, granted := range [][]string{g.Net, g.Read, g.Write, g.Run, g.Env} {
			if len(granted) > 0 {
				lines += fmt.Sprintf("\n  %-5s %s", [...]string{"net", "read", "write", "run", "env"}[i], strings.Join(granted, ", "))
			}
		}
		if lines == "" {
			lines = " none"
		}
		fmt.Printf("%s grants:%s\n", look.Bold(script.Path), console.Printable(lines))
	}
	printSettings(catalog.Settings, look)
	if listed := backend.ListedTools(catalog); len(listed) > 0 {
		fmt.Printf("%s %s, about %d tokens\n", look.Bold("clients list:"), count(len(listed), "tool"), lint.Tokens(listed))
	}
	fmt.Printf("%s %s, %s, %s, %s\n", look.Good("ok:"), count(len(catalog.Tools), "tool"),
		count(len(catalog.Resources), "resource"), count(len(catalog.Prompts), "prompt"), count(len(found), "warning"))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
