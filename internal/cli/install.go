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

	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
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
included, and a backup is kept. Installing again updates the entry.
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
	if file := cmd.Flag("env-file").Value.String(); isOwnStream(file) {
		return usagef("--env-file: %s will be gone when the host starts the server; name a file, or use --env", file)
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
	a.warnOfRelativeValues(server.Env)
	kept := config.KeptEnv(server)
	catalog, err := a.checkLoads(cmd.Context(), flags.serve.scriptFlags, paths, config.Host, &server, kept)
	if err != nil {
		return err
	}
	result, err := config.Add(server)
	if err != nil {
		return err
	}
	if strings.Contains(filepath.ToSlash(server.Command), "/_npx/") {
		a.say("warning: the host will run this mcpscript from npx's cache, which npm may clear\nto keep one, use npm install --global, and run this again without npx")
	}
	secrets := secretsOf(catalog.Settings)
	addSecrets(secrets, catalog.Settings, func(name string) string { return kept[name] }) // a diff shows the old values too
	result.Diff = secrets.Mask(result.Diff)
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
		if option, text, ok := strings.Cut(word, "="); ok && !exists(word) && !startsHere(word) {
			// A value such as --mode=test is not a path, whatever is in this folder.
			if startsHere(text) || exists(text) && strings.ContainsAny(text, `./\`) {
				words[i] = option + "=" + a.anchored(text)
			}
		} else if startsHere(word) || exists(word) {
			words[i] = a.anchored(word)
		}
	}
}

func (a *app) anchored(text string) string {
	path, err := samepath.Abs(text)
	if err != nil || filepath.IsAbs(text) {
		return text
	}
	a.say("%s is a path from this folder, so the server gets %s", text, path)
	return path
}

func startsHere(path string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	return first == "." || first == ".."
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// warnOfRelativeValues does not quote or change a value, which may be a secret or a list.
func (a *app) warnOfRelativeValues(env map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if startsHere(env[name]) {
			a.say("%s looks like a path from this folder, and the host starts the server in another; give --env its full path", name)
		}
	}
}

// server returns the entry that serves paths from any working directory.
func (f *installFlags) server(host install.Host, paths []string) (s install.Server, err error) {
	s.Args = []string{"serve"}
	for _, path := range paths {
		if path, err = samepath.Abs(path); err != nil {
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
		if f.serve.taskStore, err = samepath.Abs(f.serve.taskStore); err != nil {
			return s, err
		}
	}
	if f.serve.trace != "" && f.serve.trace != "-" {
		if f.serve.trace, err = samepath.Abs(f.serve.trace); err != nil {
			return s, err
		}
		if folder := filepath.Dir(f.serve.trace); !exists(folder) {
			return s, fmt.Errorf("--trace: the server would not start, since there is no folder %s; create it", folder)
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

// isOwnStream reports whether path names a stream of this process, as <(…) in a shell does.
func isOwnStream(path string) bool {
	return path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/")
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
			return samepath.Abs(started)
		}
	}
	return self, nil
}
