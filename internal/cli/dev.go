package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/cli/dev"
	"github.com/mcpscript/mcpscript/internal/cli/lint"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/sys/logqueue"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/worker"
	"github.com/mcpscript/mcpscript/internal/worker/timers"
)

type devFlags struct {
	*scriptFlags
	port   uint16
	noOpen bool
	roots  []string
}

func (a *app) devCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dev PATH… [-- args]",
		Short: "Try scripts on a page in your browser",
		Long: `Open a page on which you call the tools, read the resources and get the prompts.
It reloads on each save, and keeps a history of calls.

The URL goes to stdout. It works only on this machine, and holds a secret:
whoever has it can run your tools.`,
		Example: `  mcpscript dev tools.star
  mcpscript dev . --port 7777 --no-open`,
	}
	flags := &devFlags{scriptFlags: addScriptFlags(cmd)}
	cmd.Flags().Uint16Var(&flags.port, "port", 0, "listen on this `port`; by default a free one")
	cmd.Flags().BoolVar(&flags.noOpen, "no-open", false, "do not open a browser")
	cmd.Flags().StringArrayVar(&flags.roots, "root", nil, "give the scripts a `folder` for mcp.roots")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		return a.dev(cmd.Context(), flags, paths)
	}
	return cmd
}

func (a *app) dev(ctx context.Context, flags *devFlags, paths []string) error {
	roots, err := rootsResult(flags.roots)
	if err != nil {
		return err
	}
	// The page waits for a broken script to be mended, but a mistyped path stays wrong.
	if i := slices.IndexFunc(paths, isNoScript); i >= 0 && !flags.config.Embedded {
		if _, err := a.load(ctx, flags.scriptFlags, paths[i:i+1]); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(int(flags.port)))
	if err != nil {
		return fmt.Errorf("%w\nchoose another --port, or leave it out for a free one", err)
	}
	page := dev.New(dev.Options{
		Version: version(), Stderr: a.stderr, Paths: paths, Args: flags.config.Args, Roots: roots,
		Warnings: func(c *backend.Catalog) []string { return append(warnings(c), lint.Warnings(c)...) },
		Command:  func(c *backend.Catalog, r dev.Request) string { return flags.callLine(paths, c, r) },
	})
	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() {
		served <- page.Serve(ctx, listener)
		stop()
	}()
	defer stop()
	fmt.Println(page.URL(listener))
	if console.IsTerminal(os.Stdout) {
		a.say("that URL has the page; Ctrl-C ends it")
	}
	if !flags.noOpen {
		go a.openBrowser(page.Ticket(listener))
	}
	if err := a.runFor(ctx, page, flags.scriptFlags, paths); err != nil && ctx.Err() == nil {
		return err
	}
	return <-served
}

// runFor gives a page its scripts until ctx ends.
func (a *app) runFor(ctx context.Context, page *dev.Server, flags *scriptFlags, paths []string) error {
	stderr := logqueue.New(io.MultiWriter(page.Output(), a.stderr))
	defer stderr.Flush()
	scheduler := timers.New(stderr)
	flags.watch = true
	backend.SetUse(&flags.config, backend.ForDev)
	options := a.workerOptions(flags)
	options.Stderr, options.Saved = stderr, page.Reloaded
	options.Loaded = func(catalog *backend.Catalog) {
		page.Loaded(catalog)
		scheduler.Loaded(catalog)
	}
	scripts, err := worker.Start(ctx, flags.configFor(paths), options)
	if err != nil {
		return err
	}
	defer scripts.Close()
	page.Use(scripts)
	scheduler.Start(scripts)
	defer scheduler.Stop()
	<-ctx.Done()
	return nil
}

func isNoScript(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.IsDir() && !scriptname.IsScript(path)
}

func rootsResult(folders []string) (json.RawMessage, error) {
	roots, err := rootsOf(folders)
	if err != nil {
		return nil, err
	}
	return value.AppendJSON(nil, value.Dict{value.F("roots", roots)})
}

func (a *app) openBrowser(url string) {
	command := []string{"xdg-open"}
	switch {
	case os.Getenv("BROWSER") != "":
		command = []string{os.Getenv("BROWSER")}
	case runtime.GOOS == "darwin":
		command = []string{"open"}
	case runtime.GOOS == "windows":
		command = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	if err := exec.Command(command[0], append(command[1:], url)...).Run(); err != nil {
		a.say("cannot open a browser with %s (%v), so open the URL yourself", command[0], err)
	}
}
