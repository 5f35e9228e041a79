// Package cli is the command line. Each command has a file of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/sys/logqueue"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
	"github.com/mcpscript/mcpscript/internal/worker"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported ends a command with exitFailure when it has already said why.
var errReported = errors.New("failed")

// A usageError is a command line that makes no sense.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app is what the commands share.
type app struct {
	// stderr never blocks, since a host may never read it.
	stderr *logqueue.Queue
}

// Main runs the command line, or the worker when the server started this
// process, and returns the exit code.
func Main() int {
	if worker.IsChild() {
		worker.Main()
	}
	// A closed stdout or stderr is then a failed write, not a sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	console.EnableEscapes(os.Stdout)
	console.EnableEscapes(os.Stderr)
	a := &app{stderr: logqueue.New(os.Stderr)}
	defer func() { a.stderr.Flush() }() // a command may have replaced it
	cmd, err := a.rootCommand().ExecuteContextC(ctx)
	return a.report(cmd, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "mcpscript",
		Short: "Serve Starlark and Lua scripts as an MCP server",
		Example: `  mcpscript init tools.star
  mcpscript call tools.star add a=1 b=2
  mcpscript serve tools.star`,
		Version:       version(),
		Args:          cobra.ArbitraryArgs,
		RunE:          unknownCommand,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(a.serveCommand())
	if len(os.Args) > 2 && os.Args[1] == "serve" { // a server would hold the others in memory for nothing
		root.CompletionOptions.DisableDefaultCmd = true
		adaptToProgram(root)
		return root
	}
	root.AddCommand(
		a.checkCommand(),
		a.listCommand(),
		a.callCommand(),
		a.devCommand(),
		a.replCommand(),
		a.testCommand(),
		a.initCommand(),
		a.docCommand(),
		a.installCommand(),
		a.uninstallCommand(),
		a.portCommand(),
		a.bundleCommand(),
		a.serveBundleCommand(),
	)
	adaptToProgram(root)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Short = "Print the completion script for a shell"
		completion.Example = `  mcpscript completion fish > ~/.config/fish/completions/mcpscript.fish
  mcpscript completion bash --help`
	}
	return root
}

func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return root.Help()
	}
	if _, err := os.Stat(args[0]); err == nil {
		return usagef("%q is not a command; to serve it, run: mcpscript serve %s", args[0], shellword.Quote(args[0]))
	}
	if root.Flags().Lookup(args[0]) != nil {
		return usagef("%q is a flag: run mcpscript --%[1]s", args[0])
	}
	var names []string
	for _, cmd := range root.Commands() {
		if !cmd.Hidden {
			names = append(names, cmd.Name())
		}
	}
	return usagef("unknown command %q%s", args[0], suggest.Hint(args[0], names))
}

func explainFlag(cmd *cobra.Command, err error) error {
	name, unknown := strings.CutPrefix(err.Error(), "unknown flag: ")
	if !unknown {
		return usageError{err}
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	hint := suggest.Hint(name, names)
	if cmd.Name() == "call" {
		hint += fmt.Sprintf("\nfor an argument of the tool, write %s=VALUE", strings.TrimPrefix(name, "--"))
	}
	return usagef("unknown flag %s%s", name, hint)
}

// report says why a command failed, and returns the exit code.
func (a *app) report(cmd *cobra.Command, err error) int {
	if err == nil {
		return 0
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		a.say("%v\nsee %s --help", usage, cmd.CommandPath())
		return exitUsage
	}
	if load, ok := errors.AsType[*backend.LoadError](err); ok {
		_, _ = fmt.Fprintln(a.stderr, load.Report(console.StyleFor(os.Stderr).Bad))
	} else if !errors.Is(err, errReported) {
		a.say("%v", err)
	}
	return exitFailure
}

// say writes one of our own messages to stderr.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintf(a.stderr, "mcpscript: "+format+"\n", args...)
}
