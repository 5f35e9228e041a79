package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/cli/port"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
)

func (a *app) portCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "port PATH… --out DIR [-- args]",
		Short: "Write a Go server that takes over from scripts one tool at a time",
		Long: `Write a Go module on the official SDK, with a file for each tool, resource and prompt.

The server works at once: it forwards to the scripts whatever is not ported yet,
with the flags given here. The words after -- serve when it is started with none.
Its "go test" compares each ported handler with the script.

Porting again adds what is new and says what changed. It never overwrites an edit.`,
		Example: `  mcpscript port tools.star --out server
  mcpscript port filesystem.star --out server -- ~/notes`,
	}
	flags := addScriptFlags(cmd)
	out := cmd.Flags().String("out", "", "the module's `folder`")
	_ = cmd.MarkFlagDirname("out") // it has just been declared
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		if *out == "" {
			return usagef("name the module's folder, as in: %s %s --out server", cmd.CommandPath(), shellword.Quote(paths[0]))
		}
		a.anchorPaths(flags.config.Args)
		scripts, err := a.load(cmd.Context(), flags, paths)
		if err != nil {
			return err
		}
		defer scripts.Close()
		a.warn(scripts.Catalog())
		changes, err := port.Write(scripts.Catalog(), port.Options{Dir: *out, Paths: paths, Flags: flags.words(), Args: flags.config.Args})
		if err == nil || len(changes) > 0 {
			printChanges(*out, changes)
			for _, gap := range port.Gaps(scripts.Catalog()) {
				a.say("not carried over: %s", gap)
			}
		}
		return err
	}
	return cmd
}

func printChanges(dir string, changes []port.Change) {
	look := console.StyleFor(os.Stdout)
	isNew := slices.Contains(changes, port.Change{Verb: port.Added, File: "go.mod"})
	for _, c := range changes {
		if isNew && c.Verb == port.Added && c.Detail == "" {
			continue // the handlers' files are the ones to know
		}
		verb := look.Good(fmt.Sprintf("%-7s", c.Verb))
		if c.Verb == port.Kept || c.Verb == port.Removed {
			verb = look.Warn(fmt.Sprintf("%-7s", c.Verb))
		}
		fmt.Println(strings.TrimSpace(verb + " " + filepath.Join(dir, c.File) + "  " + c.Detail))
	}
	if isNew {
		fmt.Printf("In %s, \"go build\" makes the server and \"go test\" shows what is left to port. See README.md there.\n", dir)
	} else if len(changes) == 0 {
		fmt.Printf("%s is up to date\n", dir)
	}
}
