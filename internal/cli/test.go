package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/cli/scripttest"
)

type testFlags struct {
	*scriptFlags
	against, run string
	json, again  bool
}

func (a *app) testCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [PATH…]",
		Short: "Run the tests of scripts",
		Long: `Run the test_* functions of *_test.star and *_test.lua files.

tools_test.star tests the tools.star beside it, through the protocol, with a
fresh server for each test. A PATH is a test, a script, or a folder to search;
by default this one. "mcpscript doc test" lists what a test can call.

The server uses its real files and databases: point it at test.dir() instead.`,
		Example: `  mcpscript test
  mcpscript test tools.star --run add
  mcpscript test --watch
  mcpscript test tools_test.star --against ./ported/server`,
	}
	flags := &testFlags{scriptFlags: addScriptFlags(cmd)}
	cmd.Flags().StringVar(&flags.against, "against", "", "test the stdio server that this `command` starts, not the script")
	cmd.Flags().StringVar(&flags.run, "run", "", "run only the tests whose name matches this `regexp`")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print one JSON line for each test, with its requests and results")
	cmd.Flags().BoolVar(&flags.again, "watch", false, "run again each time a script, a test or a file that they load is saved")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if cmd.ArgsLenAtDash() >= 0 {
			return usagef("a test gives its server arguments with test.serve, not after --")
		}
		options, err := a.testOptions(cmd, flags)
		if err != nil {
			return err
		}
		if paths = expandPaths(paths); len(paths) == 0 {
			paths = []string{"."}
		}
		if flags.again {
			return a.watchTests(cmd, paths, options, flags.json)
		}
		return runTests(cmd.Context(), paths, options, flags.json)
	}
	return cmd
}

func (a *app) testOptions(cmd *cobra.Command, flags *testFlags) (options scripttest.Options, err error) {
	options.Config, options.Worker = flags.configFor(nil), a.workerOptions(flags.scriptFlags)
	if options.Match, err = regexp.Compile(flags.run); err != nil {
		return options, usagef("--run: %w", err)
	}
	if cmd.Flags().Changed("against") {
		if options.Against, err = splitCommand(flags.against); err != nil {
			return options, usagef("--against: %w", err)
		}
	}
	self, err := os.Executable()
	options.Serve = append([]string{self, "serve", "--no-watch"}, flags.words()...)
	return options, err
}

func runTests(ctx context.Context, paths []string, options scripttest.Options, asJSON bool) error {
	files, err := scripttest.Find(paths)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return fmt.Errorf("no tests in %s\nthey live in files like tools_test.star; mcpscript init writes one", strings.Join(paths, ", "))
	}
	counts, look := map[string]int{}, console.StyleFor(os.Stdout)
	err = scripttest.Run(ctx, files, options, func(r scripttest.Report) {
		if counts[r.Status]++; asJSON {
			_ = json.NewEncoder(os.Stdout).Encode(r)
		} else {
			printReport(r, look)
		}
	})
	if err != nil {
		return err
	}
	if len(counts) == 0 {
		return errors.New("no tests match --run " + options.Match.String())
	}
	if !asJSON {
		fmt.Printf("%d passed, %d failed, %d skipped\n", counts[scripttest.Passed], counts[scripttest.Failed], counts[scripttest.Skipped])
	}
	if counts[scripttest.Failed] > 0 {
		return errReported
	}
	return nil
}

func printReport(r scripttest.Report, look console.Style) {
	label := map[string]string{
		scripttest.Passed: look.Good("ok  "), scripttest.Failed: look.Bad("FAIL"), scripttest.Skipped: look.Warn("skip"),
	}[r.Status]
	fmt.Printf("%s %s (%v)\n", label, strings.TrimSpace(r.File+" "+r.Name), time.Duration(r.Seconds*1000)*time.Millisecond)
	details := r.Message
	if r.Status == scripttest.Failed && r.Stderr != "" {
		details += "\nthe server's stderr:\n" + r.Stderr
	}
	for line := range strings.Lines(details) {
		fmt.Println("     " + strings.TrimSuffix(line, "\n"))
	}
}

// splitCommand splits a command into words at blanks outside quotes. A backslash
// is an ordinary character, as Windows paths need, and nothing is expanded.
func splitCommand(command string) (words []string, err error) {
	if info, err := os.Stat(command); err == nil && !info.IsDir() {
		return []string{command}, nil
	}
	var word strings.Builder
	quote, inWord := rune(0), false
	for _, r := range command + " " {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || r != ' ' && r != '\t':
			word.WriteRune(r)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 || words == nil {
		return nil, errors.New("want a command, with its quotes closed")
	}
	return words, nil
}
