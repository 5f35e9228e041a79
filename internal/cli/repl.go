package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/sys/logqueue"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

func (a *app) replCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repl [PATH] [-- args]",
		Short: "Type Starlark or Lua at a prompt, with a script's globals and grants",
		Long: `Run what you type in the script's language, with its globals and grants, and show
each value. Without a script the language is Starlark, or with --lua Lua.

Tab completes a name, Ctrl-C stops what is running, and Ctrl-D ends it.
A saved script is loaded again. Piped, it runs each line of stdin.`,
		Example: `  mcpscript repl tools.star
  mcpscript repl --lua --allow-net example.com
  echo 'add(1, 2)' | mcpscript repl tools.star`,
	}
	flags := addScriptFlags(cmd)
	lua := cmd.Flags().Bool("lua", false, "without a script, type Lua")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, flags.config.Args = args[:dash], args[dash:]
		}
		switch {
		case len(args) == 0:
			path, err := flags.useEmptyScript(*lua)
			if err != nil {
				return err
			}
			args = []string{path}
		case len(args) > 1 || !scriptname.IsScript(args[0]):
			return usagef("name one .star or .lua file, or none")
		case *lua && scriptname.Extension(args[0]) != scriptname.Lua:
			return usagef("%s is Starlark, so leave out --lua", args[0])
		}
		return a.repl(cmd.Context(), flags, args[0])
	}
	return cmd
}

// useEmptyScript returns the name of a script in the working directory that is never read from it.
func (s *scriptFlags) useEmptyScript(lua bool) (string, error) {
	name := "repl" + scriptname.Starlark
	if lua {
		name = "repl" + scriptname.Lua
	}
	path, err := samepath.Abs(name)
	s.config.Snapshot = &backend.Snapshot{Served: []string{name}, Files: map[string][]byte{path: {'\n'}}}
	return name, err
}

// A prompt is one run of repl.
type prompt struct {
	*host
	scripts backend.Backend
	editor  *console.Editor // nil unless a person is typing
	piped   *bufio.Reader
	failed  bool
}

func (a *app) repl(ctx context.Context, flags *scriptFlags, path string) error {
	p := &prompt{host: &host{app: a}, piped: bufio.NewReader(os.Stdin)}
	life := ctx
	if console.IsTerminal(os.Stdin) && console.IsTerminal(os.Stdout) {
		// Ctrl-C ends only the input that is running.
		var stop context.CancelFunc
		life, stop = signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		var err error
		if p.editor, err = console.NewEditor(p.piped, func(start string) []string { return p.complete(life, start) }); err != nil {
			return err
		}
		defer p.editor.Restore()
		a.stderr = logqueue.New(p.editor)
		p.prompter = &console.Prompter{In: p.piped, Out: os.Stderr, Style: console.StyleFor(os.Stderr)}
	}
	var loads atomic.Int32
	backend.SetUse(&flags.config, backend.ForRepl)
	flags.watch = p.editor != nil && flags.config.Snapshot == nil
	flags.loaded = func(*backend.Catalog) {
		if loads.Add(1) > 1 {
			a.say("the variables that you have set here are gone")
		}
	}
	scripts, err := a.load(ctx, flags, []string{path})
	if err != nil {
		return err
	}
	defer scripts.Close()
	if p.scripts = scripts; p.editor != nil {
		p.finish()
		fmt.Printf("%s. Tab completes, Ctrl-D ends.\n", scripts.Catalog().Scripts[0].Language)
	}
	return p.loop(life)
}

func (p *prompt) loop(ctx context.Context) error {
	for text := ""; ; {
		line, err := p.read(ctx, text != "")
		switch {
		case errors.Is(err, console.ErrInterrupted):
			text = ""
		case errors.Is(err, io.EOF):
			return p.end(ctx, text)
		case err != nil:
			return inOwnWords(err)
		case text == "" && strings.TrimSpace(line) == "":
		case text == "" && slices.Contains([]string{"exit", "quit"}, strings.TrimSuffix(strings.TrimSpace(line), "()")):
			return p.end(ctx, "")
		default:
			if text += line + "\n"; p.evaluate(ctx, text) {
				text = ""
			}
		}
	}
}

// end runs a block that the end of the input has closed. Only piped input fails the command.
func (p *prompt) end(ctx context.Context, text string) error {
	if p.editor != nil {
		fmt.Println()
		return nil
	}
	if text != "" && !p.evaluate(ctx, text+"\n") {
		return errors.New("the input ends in the middle of a statement")
	}
	if p.failed {
		return errReported
	}
	return nil
}

func (p *prompt) read(ctx context.Context, continues bool) (string, error) {
	type result struct {
		line string
		err  error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		if p.editor == nil {
			if r.line, r.err = p.piped.ReadString('\n'); r.line != "" {
				r = result{line: strings.TrimRight(textfile.Decode([]byte(r.line)), "\r\n")}
			}
		} else if continues {
			r.line, r.err = p.editor.ReadLine("... ")
		} else {
			r.line, r.err = p.editor.ReadLine(">>> ")
		}
		done <- r
	}()
	select {
	case r := <-done:
		return r.line, r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
