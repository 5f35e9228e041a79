package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/cli/scripttest"
	"github.com/mcpscript/mcpscript/internal/worker/watch"
)

// addSourcesFlag lets a test's server tell the watcher which files it has loaded.
func addSourcesFlag(cmd *cobra.Command, flags *scriptFlags) {
	cmd.Flags().Func(scripttest.SourcesFlag, "record what is loaded in this `folder`", func(folder string) error {
		flags.read = func(sources *backend.Snapshot) {
			if err := scripttest.RecordSources(folder, sources); err != nil {
				fmt.Fprintln(os.Stderr, "mcpscript: --watch may miss a save:", err)
			}
		}
		return nil
	})
	cmd.Flags().Lookup(scripttest.SourcesFlag).Hidden = true
}

// watchTests runs the tests, and again after each save, until it is interrupted.
func (a *app) watchTests(cmd *cobra.Command, paths []string, options scripttest.Options, asJSON bool) error {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	ctx := cmd.Context()
	saves := watch.New(scripttest.Sources(paths))
	saves.Settle()
	options.Read = saves.Add
	for {
		err := runTests(ctx, paths, options, asJSON)
		if ctx.Err() != nil {
			return nil
		}
		a.report(cmd, err)
		a.say("waiting for a save; Ctrl-C ends it")
		if !saves.Next(ctx.Done()) {
			return nil
		}
		if !asJSON {
			fmt.Printf("\n%s\n", console.StyleFor(os.Stdout).Bold("saved at "+time.Now().Format(time.TimeOnly)))
		}
	}
}
