package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/cli/scripttest"
	"github.com/mcpscript/mcpscript/internal/worker/watch"
)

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
