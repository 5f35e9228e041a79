package cli

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/bundle"
)

func (a *app) serveBundleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     bundle.ServeCommand + " FOLDER PATH… [-- args]",
		Short:   "Serve an unpacked bundle, as its manifest tells a host to",
		Example: "  mcpscript " + bundle.ServeCommand + " unpacked tools.star",
		Hidden:  true,
	}
	flags := &serveFlags{scriptFlags: addScriptFlags(cmd), noWatch: true, reports: &observeFlags{}}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || cmd.ArgsLenAtDash() == 0 {
			return usagef("name the folder of an unpacked bundle")
		}
		words, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		home, err := bundle.Settle(cmd.Context(), words[0])
		if err != nil {
			return err
		}
		flags.started = sync.OnceFunc(home.Unlock)
		defer flags.started()
		a.say("the bundle's files and data are in %s", home.Folder)
		for _, path := range home.Kept {
			a.say("%s has been changed or removed here, so this version's is not used", path)
		}
		if err := os.Chdir(home.Folder); err != nil {
			return err
		}
		bundle.ForgetBlanks()
		paths := words[1:]
		if flags.config.Embedded = len(paths) == 0; flags.config.Embedded {
			paths = []string{asProgramIn(home.Folder)}
		}
		return a.serve(cmd.Context(), flags, paths, nil)
	}
	return cmd
}

// asProgramIn returns a path for the executable that puts its built-in scripts in
// a bundle's folder, and gives the server that folder's name.
func asProgramIn(folder string) string { return filepath.Join(folder, filepath.Base(folder)) }
