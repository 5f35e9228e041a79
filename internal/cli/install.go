package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

type installFlags struct {
	*hostFlags
	serve *serveFlags
	name  string
	env   []string
}

func (a *app) installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install PATH… --host NAME [-- args]",
		Short: "Add a server to a host's config",
		Long: `Check that the scripts load, then add them to a host's config as one server.

The flags that it shares with serve and the words after -- are passed on, and
paths are made absolute. The rest of the config stays as it is, comments
included, and a backup is kept beside it. Installing again updates the entry.
On a terminal it asks for each setting that the entry lacks.`,
		Example: `  mcpscript install tools.star --host claude-desktop
  mcpscript install tools.star --host vscode --project --dry-run
  mcpscript install api.lua --host codex --env API_TOKEN --timeout 10s
  mcpscript install filesystem.star --host cursor --name notes -- ~/notes`,
	}
	flags := &installFlags{serve: addServeFlags(cmd)}
	flags.hostFlags = addHostFlags(cmd)
	cmd.Flags().StringVar(&flags.name, "name", "", "the server's `name` (default: the first path's)")
	cmd.Flags().StringArrayVar(&flags.env, "env", nil, "give the server a `variable`: NAME=VALUE, or NAME to copy it from this shell")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.install(cmd, flags, args) }
	return cmd
}

func (a *app) install(cmd *cobra.Command, flags *installFlags, args []string) error {
	paths, err := flags.serve.split(cmd, args)
	if err != nil {
		return err
	}
	config, err := flags.config()
	if err != nil {
		return err
	}
	a.anchorPaths(flags.serve.config.Args)
	server, err := flags.server(config.Host, paths)
	if err != nil {
		return err
	}
	catalog, err := a.checkLoads(cmd, flags.serve.scriptFlags, paths, &server, config.Env(server))
	if err != nil {
		return err
	}
	result, err := config.Add(server)
	if err != nil {
		return err
	}
	result.Diff = secretsOf(catalog.Settings).Mask(result.Diff)
	summary := "added %q to %s"
	if !result.Changed {
		summary = "%q is already in %s"
	} else if result.Existed {
		summary = "updated %q in %s"
	}
	return a.reportEdit(cmd.OutOrStdout(), config, result, fmt.Sprintf(summary, server.Name, config.Path))
}

// anchorPaths makes absolute those of a script's words that are paths from the
// working directory, since the host has another.
func (a *app) anchorPaths(words []string) {
	for i, word := range words {
		first, _, _ := strings.Cut(filepath.ToSlash(word), "/")
		if _, err := os.Lstat(word); filepath.IsAbs(word) || err != nil && first != "." && first != ".." {
			continue
		}
		if path, err := filepath.Abs(word); err == nil {
			a.say("%s is a path from this folder, so the server gets %s", word, path)
			words[i] = path
		}
	}
}

// checkLoads loads the scripts with the variables that the host will add.
func (a *app) checkLoads(cmd *cobra.Command, flags *scriptFlags, paths []string, server *install.Server, env map[string]string) (*backend.Catalog, error) {
	catalog, err := a.loadWithSettings(cmd.Context(), flags, paths, server, env)
	if err != nil {
		a.say("nothing was installed, because the server does not load:")
		return nil, err
	}
	a.warn(catalog)
	maps.Copy(env, flags.config.Env)
	a.warnUnset(catalog, env)
	return catalog, nil
}

// warnUnset names the granted variables that the entry does not set.
func (a *app) warnUnset(catalog *backend.Catalog, env map[string]string) {
	var unset []string
	for _, script := range catalog.Scripts {
		for _, name := range script.Grants.Env {
			hasDefault := slices.ContainsFunc(catalog.Settings, func(s backend.Setting) bool { return s.Name == name && !s.Required })
			if _, set := env[name]; !set && (!hasDefault || os.Getenv(name) != "") && !strings.HasSuffix(name, "*") && !slices.Contains(unset, name) {
				unset = append(unset, name)
			}
		}
	}
	if unset != nil {
		a.say("a host may pass on only the variables in its config; if the server needs them, add --env %s", strings.Join(unset, " --env "))
	}
}

// server returns the entry that serves paths from any working directory.
func (f *installFlags) server(host install.Host, paths []string) (s install.Server, err error) {
	s.Args = []string{"serve"}
	for _, path := range paths {
		if path, err = filepath.Abs(path); err != nil {
			return s, err
		}
		s.Args = append(s.Args, path)
	}
	s.Name, s.Replace = cmp.Or(f.name, host.DefaultName(s.Args[1])), f.name != ""
	if f.serve.config.Embedded {
		s.Name, s.Args = cmp.Or(f.name, host.DefaultName(programName(paths[0]))), s.Args[:1]
	}
	if f.serve.config.Grants, err = grant.Absolute(f.serve.config.Grants); err != nil {
		return s, err
	}
	if f.serve.taskStore != "" && !strings.Contains(f.serve.taskStore, "://") {
		if f.serve.taskStore, err = filepath.Abs(f.serve.taskStore); err != nil {
			return s, err
		}
	}
	if f.serve.trace != "" && f.serve.trace != "-" {
		if f.serve.trace, err = filepath.Abs(f.serve.trace); err != nil {
			return s, err
		}
	}
	s.Args = append(s.Args, f.serve.words()...)
	if words := f.serve.config.Args; len(words) > 0 {
		s.Args = slices.Concat(s.Args, []string{"--"}, words)
	}
	if s.Env, err = parseEnv(f.env); err != nil {
		return s, err
	}
	s.Command, err = ownPath()
	return s, err
}

func parseEnv(settings []string) (map[string]string, error) {
	env := map[string]string{}
	for _, setting := range settings {
		name, value, ok := strings.Cut(setting, "=")
		if name == "" {
			return nil, usagef("--env needs a variable's name, as in --env NAME=VALUE")
		}
		if !ok {
			if value, ok = os.LookupEnv(name); !ok {
				return nil, usagef("--env %s: this shell has no such variable; give its value, as in --env %[1]s=VALUE", name)
			}
		}
		env[name] = value
	}
	return env, nil
}

// ownPath returns this program's absolute path. It prefers the link that the
// program was started by, which outlasts an upgrade that moves its target.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if started, err := exec.LookPath(os.Args[0]); err == nil {
		a, _ := os.Stat(started)
		b, _ := os.Stat(self)
		if os.SameFile(a, b) {
			return filepath.Abs(started)
		}
	}
	return self, nil
}
