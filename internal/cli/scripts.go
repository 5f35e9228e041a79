package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
	"github.com/mcpscript/mcpscript/internal/worker"
)

// scriptFlags are the flags of every command that loads scripts.
type scriptFlags struct {
	config    backend.Config
	timeout   durationFlag
	maxMemory sizeFlag
	watch     bool
	loaded    func(*backend.Catalog)  // see worker.Options
	read      func(*backend.Snapshot) // likewise
	declared  []*pflag.Flag
}

// addScriptFlags must come before a command's own flags.
func addScriptFlags(cmd *cobra.Command) *scriptFlags {
	s := &scriptFlags{timeout: durationFlag(limits.CallTimeout), maxMemory: limits.WorkerMemoryBytes}
	flags, grants := cmd.Flags(), &s.config.Grants
	flags.Var(&s.timeout, "timeout", "how long a call, or loading, may take")
	flags.Var(&s.maxMemory, "max-memory", "how much memory the scripts may hold")
	flags.StringSliceVar(&grants.Net, "allow-net", nil, "let scripts reach a `host`, host:port, *.domain or *")
	flags.StringArrayVar(&grants.Read, "allow-read", nil, "let scripts read a `path`")
	flags.StringArrayVar(&grants.Write, "allow-write", nil, "let scripts read and write a `path`")
	flags.StringSliceVar(&grants.Run, "allow-run", nil, "let scripts run a `program`")
	flags.StringSliceVar(&grants.Env, "allow-env", nil, "let scripts read a `variable`")
	flags.Var(&envFileFlag{variables: &s.config.Env}, "env-file", "take settings and other variables from this `file` of NAME=value lines")
	flags.BoolVar(&s.config.Sandbox, "sandbox", false, "ignore mcp.allow: only the --allow flags count")
	flags.VisitAll(func(f *pflag.Flag) { s.declared = append(s.declared, f) })
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return []string{"star", "lua"}, cobra.ShellCompDirectiveFilterFileExt
	}
	return s
}

// split keeps the words after "--" for the scripts, and returns those before it,
// of which there must be one.
func (s *scriptFlags) split(cmd *cobra.Command, args []string) ([]string, error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, s.config.Args = args[:dash], args[dash:]
	}
	paths := len(args)
	if cmd.Name() == "call" { // the other words are a tool and its arguments
		paths = min(paths, 1)
	}
	args, err := s.withOwnScripts(cmd, append(expandPaths(args[:paths]), args[paths:]...))
	if err == nil && len(args) == 0 {
		return nil, usagef("name a script or a folder, as in: %s tools.star", cmd.CommandPath())
	}
	return args, err
}

// load starts a worker on paths. The caller closes it.
func (a *app) load(ctx context.Context, s *scriptFlags, paths []string) (*worker.Supervisor, error) {
	scripts, err := worker.Start(ctx, s.configFor(paths), a.workerOptions(s))
	if i := slices.IndexFunc(paths, scriptname.IsTest); err != nil && i >= 0 && !s.config.Testing {
		a.say("%s is named like a test; to run it: mcpscript test %s", paths[i], shellword.Quote(paths[i]))
	}
	return scripts, err
}

func (s *scriptFlags) configFor(paths []string) backend.Config {
	config := s.config
	config.Paths, config.MaxResultBytes = paths, limits.LineBytes
	return config
}

func (a *app) workerOptions(s *scriptFlags) worker.Options {
	return worker.Options{Loaded: s.loaded, Read: s.read, Timeout: time.Duration(s.timeout), MaxMemory: int64(s.maxMemory), Stderr: a.stderr, Watch: s.watch && !s.config.Embedded}
}

// words returns the flags that were given, for the command line of another mcpscript.
func (s *scriptFlags) words() (words []string) {
	for _, flag := range s.declared {
		words = append(words, wordsOf(flag)...)
	}
	return words
}

// wordsOf returns the words that give a flag its present value again.
func wordsOf(f *pflag.Flag) (words []string) {
	values := []string{f.Value.String()}
	if list, ok := f.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		switch {
		case !f.Changed || value == f.DefValue && f.NoOptDefVal != "":
		case f.NoOptDefVal != "":
			words = append(words, "--"+f.Name)
		default:
			words = append(words, "--"+f.Name, value)
		}
	}
	return words
}
