package cli

import (
	"context"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/protocol/trace"
	"github.com/mcpscript/mcpscript/internal/sys/gcpace"
	"github.com/mcpscript/mcpscript/internal/sys/rawpipe"
	"github.com/mcpscript/mcpscript/internal/worker/timers"
)

type serveFlags struct {
	*scriptFlags
	noWatch   bool
	trace     string
	taskStore string
	reports   *observeFlags
	started   func() // if set, it hears that the scripts have loaded
}

// addServeFlags adds the flags of serve on stdio, which install also takes.
func addServeFlags(cmd *cobra.Command) *serveFlags {
	s := &serveFlags{scriptFlags: addScriptFlags(cmd)}
	cmd.Flags().BoolVar(&s.noWatch, "no-watch", false, "do not reload when a script is saved")
	cmd.Flags().StringVar(&s.trace, "trace", "", "append every message to this `file` as JSON lines; - means stderr")
	cmd.Flags().StringVar(&s.taskStore, "task-store", "", "keep tasks in this SQLite `file`, or at a postgres:// URL, not in memory")
	s.declared = append(s.declared, cmd.Flags().Lookup("no-watch"), cmd.Flags().Lookup("trace"), cmd.Flags().Lookup("task-store"))
	return s
}

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve PATH… [-- args]",
		Short: "Serve scripts to an MCP host",
		Long: `Serve files or folders as one MCP server, on stdin and stdout, or with --http
at /mcp. Over HTTP, clients must send MCPSCRIPT_TOKEN as a bearer token if it is set.
The --auth flags tell callers apart.

A folder means the .star and .lua files directly in it, except tests and names
that start with _ or a dot. The words after -- are the scripts' mcp.args.
A saved script is reloaded, and the client is told.`,
		Example: `  mcpscript serve tools.star
  mcpscript serve tools.star more.lua --timeout 10s
  mcpscript serve filesystem.star -- ~/notes
  mcpscript serve theirs.lua --sandbox --allow-net api.example.com
  mcpscript serve tools.star --http :8080
  mcpscript serve tools.star --http 0.0.0.0:8080 --auth-tokens team.txt --rate-limit 60/m`,
	}
	flags, web := addServeFlags(cmd), addHTTPFlags(cmd)
	flags.reports = addObserveFlags(cmd)
	addSourcesFlag(cmd, flags.scriptFlags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("task-store") && flags.taskStore == "" { // as when a shell's variable is not set
			return usagef("--task-store is empty: give it a file or a URL, or leave it out to keep tasks in memory")
		}
		if flags.config.Private, err = privateFiles(flags, web); err != nil {
			return err
		}
		if err := flags.reports.open(cmd); err != nil {
			return err
		}
		at, err := web.listen(cmd, a.say)
		if err != nil {
			return err
		}
		return a.serve(cmd.Context(), flags, paths, at)
	}
	return cmd
}

// serve uses stdio when at is nil.
func (a *app) serve(ctx context.Context, flags *serveFlags, paths []string, at *endpoint) error {
	gcpace.KeepRoom(uint64(min(flags.maxMemory/8, limits.GarbageBytes)) / 2) // messages die young, and less room stays in the cache
	flags.watch = !flags.noWatch
	scheduler := timers.New(a.stderr)
	flags.loaded = scheduler.Loaded
	scripts, err := a.load(ctx, flags.scriptFlags, paths)
	if err != nil {
		return err
	}
	defer scripts.Close()
	if flags.started != nil {
		flags.started()
	}
	a.warn(scripts.Catalog())
	options := mcp.Options{Stderr: a.stderr, TaskStore: flags.taskStore, UnderTest: at == nil && os.Getenv(backend.TestDirVariable) != ""}
	if flags.trace != "" {
		recorder, err := trace.Open(flags.trace, a.stderr)
		if err != nil {
			return err
		}
		defer recorder.Close()
		options.Trace = maskTrace(scripts, recorder.Session)
	}
	observed, metrics := a.observe(flags.reports, scripts)
	server := mcp.NewServer(observed, options)
	if flags.taskStore != "" {
		if err := server.Tasks().Check(); err != nil {
			return err
		}
	}
	defer func() { server.Tasks().Close() }()
	scheduler.Start(scripts)
	defer scheduler.Stop()
	if at != nil {
		at.gate.Refused = metrics.Refused
		return a.serveHTTP(ctx, server, at)
	}
	if console.IsTerminal(os.Stdin) {
		a.say("waiting for an MCP client on stdin: one JSON-RPC message a line. Ctrl-D ends it.\nTo see the tools, paste this:\n%s",
			console.StyleFor(os.Stderr).Bold(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	}
	keepToOneThread()
	err = server.ServeStdio(ctx, os.Stdin, os.Stdout)
	server.Tasks().Wait(ctx)
	return err
}

// keepToOneThread suits a server that only passes one client's messages on: with
// a second thread, each hand-off between its goroutines costs a wake-up. On sockets
// and two cores, that saves about a sixth of a small call's time. A stream that blocks
// on every read would hold the only thread, so any other keeps them all.
func keepToOneThread() {
	if rawpipe.Stdin() != nil && rawpipe.Stdout() != nil {
		const afterStartUp = 50 * time.Millisecond // the change stops the world
		time.AfterFunc(afterStartUp, func() { runtime.GOMAXPROCS(1) })
	}
}
