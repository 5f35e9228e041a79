package cli

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/bundle"
	"github.com/mcpscript/mcpscript/internal/sys/replacefile"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

type bundleFlags struct {
	*scriptFlags
	out, author        string
	includes, runtimes []string
}

func (a *app) bundleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bundle PATH… --out FILE.mcpb [-- args]",
		Short: "Pack a server as one file that a host installs",
		Long: `Write an MCP Bundle: the scripts, their libraries, views and OpenAPI files, the
data files of --include, and this executable or those of --runtime.

The host asks for the scripts' settings in a form. No secret, env file or store
is packed, and what the server stores outlasts an upgrade of the bundle.
The flags that it shares with serve and the words after -- are passed on.`,
		Example: `  mcpscript bundle tools.star --out tools.mcpb
  mcpscript bundle tools.star --out tools.mcpb --include prices.csv --author Sales
  mcpscript bundle tools.star --out tools.mcpb --runtime mac/mcpscript --runtime windows/mcpscript.exe`,
	}
	flags := &bundleFlags{scriptFlags: addScriptFlags(cmd)}
	cmd.Flags().StringVar(&flags.out, "out", "", "the `file` to write, whose name ends in .mcpb")
	cmd.Flags().StringArrayVar(&flags.includes, "include", nil, "pack the data file or folder at this `path` too")
	cmd.Flags().StringArrayVar(&flags.runtimes, "runtime", nil, "pack this executable `file`, one for each platform, in place of the running one")
	cmd.Flags().StringVar(&flags.author, "author", "anonymous", "the `name` that a host shows, and by which it tells servers of one name apart")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := flags.split(cmd, args)
		if err != nil {
			return err
		}
		if !strings.EqualFold(filepath.Ext(flags.out), ".mcpb") {
			return usagef("name a file that ends in .mcpb, as in: --out tools.mcpb")
		}
		if strings.TrimSpace(flags.author) == "" {
			return usagef("--author needs a name")
		}
		if paths, err = flags.sortOut(paths); err != nil {
			return err
		}
		return a.bundle(cmd, flags, paths)
	}
	return cmd
}

// sortOut returns the scripts and folders among paths, and settles the runtimes.
// A shell expands --runtime dist/*/mcpscript to one flag and several paths.
func (f *bundleFlags) sortOut(paths []string) (scripts []string, err error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() && !scriptname.IsScript(path) && f.runtimes != nil && !f.config.Embedded {
			f.runtimes = append(f.runtimes, path)
			continue
		}
		// A linked script's libraries and data are beside its target.
		if _, err := os.Readlink(path); err == nil && scriptname.IsScript(path) {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				path = target
			}
		}
		scripts = append(scripts, path)
	}
	if scripts == nil {
		return nil, usagef("name a script or a folder, and give each runtime a --runtime of its own")
	}
	if f.runtimes == nil {
		f.runtimes = make([]string, 1)
		f.runtimes[0], err = os.Executable()
	}
	return scripts, err
}

func (a *app) bundle(cmd *cobra.Command, flags *bundleFlags, paths []string) error {
	runtimes, omitted, err := bundle.ReadRuntimes(expandPaths(flags.runtimes))
	if err != nil {
		return err
	}
	// The data is read first, since loading may change it.
	data := &bundle.Data{EnvFile: cmd.Flags().Lookup("env-file").Value.String()}
	for _, path := range expandPaths(flags.includes) {
		if err := data.Include(path); err != nil {
			return err
		}
	}
	scripts, err := a.load(cmd.Context(), flags.scriptFlags, paths)
	if err != nil {
		return err
	}
	catalog, sources := *scripts.Catalog(), scripts.Sources()
	scripts.Close()
	for _, warning := range warnings(&catalog) {
		if !strings.HasSuffix(warning, backend.LackingSuffix) { // the host will ask
			a.say("%s", warning)
		}
	}
	if i := slices.IndexFunc(catalog.Settings, func(s backend.Setting) bool { return s.HasSecretDefault }); i >= 0 {
		return fmt.Errorf("the secret %s has a default, which would be packed with the script\nremove it, or make it \"\"", catalog.Settings[i].Name)
	}
	b := &bundle.Bundle{Catalog: &catalog, Author: flags.author, Runtimes: runtimes}
	if b.Tree, err = flags.tree(catalog.Name, paths[0], sources, data); err != nil {
		return err
	}
	if paths, err = flags.relocate(b, paths); err != nil {
		return err
	}
	for _, s := range catalog.Settings {
		if flags.config.Sandbox && !slices.Contains(flags.config.Grants.Env, s.Name) { // or the form's answer would be hidden
			_ = cmd.Flags().Set("allow-env", s.Name) // a variable's name is a valid value
		}
	}
	b.Words = flags.serveWords(paths)
	if err := a.tryBundle(cmd.Context(), flags.scriptFlags, b, paths); err != nil {
		return err
	}
	secrets := secretsOf(catalog.Settings)
	for _, s := range catalog.Settings {
		if s.Secret { // the shell's value may hide the file's
			secrets.Add(s.Name, flags.config.Env[s.Name])
		}
	}
	var archive bytes.Buffer
	if err := b.Write(&archive, secrets); err != nil {
		return err
	}
	if err := replacefile.Path(flags.out, archive.String(), replacefile.Options{Perm: 0o666}); err != nil {
		return fmt.Errorf("cannot write %s: %w", flags.out, err)
	}
	printBundle(b, append(omitted, data.Omitted...), flags.out, archive.Len())
	return nil
}

// tree gathers what the load read, and the data files.
func (f *bundleFlags) tree(server, first string, sources *backend.Snapshot, data *bundle.Data) (*bundle.Tree, error) {
	if len(sources.Served) == 0 && !f.config.Embedded {
		return nil, fmt.Errorf("%s has no script to pack", first)
	}
	if !f.config.Embedded {
		first = sources.Served[0]
	}
	first, err := samepath.Abs(first)
	if err != nil {
		return nil, err
	}
	var files []bundle.File
	for _, path := range slices.Sorted(maps.Keys(sources.Files)) {
		if why := data.Private(path, sources.Files[path]); why != "" {
			return nil, bundle.NeverPacked(path, why)
		}
		if !f.config.Embedded {
			files = append(files, bundle.File{Origin: path, Content: sources.Files[path]})
		}
	}
	tree := bundle.NewTree(server, filepath.Dir(first))
	for _, file := range append(files, data.Files...) {
		if err := tree.Add(file); err != nil {
			return nil, err
		}
	}
	return tree, nil
}

// relocate makes paths, and the relative paths in the flags, start where the bundle will.
func (f *bundleFlags) relocate(b *bundle.Bundle, paths []string) (moved []string, err error) {
	grants := &f.config.Grants
	for _, list := range []*[]string{&grants.Read, &grants.Write, &grants.Run} {
		for i, path := range *list {
			if isRelative(path) && (list != &grants.Run || filepath.Base(path) != path) {
				if path, err = b.Tree.Relative(path); err != nil {
					return nil, err
				}
				(*list)[i] = "./" + path
			}
		}
	}
	if f.config.Embedded {
		return nil, nil
	}
	for _, path := range paths {
		if path, err = b.Tree.Relative(path); err != nil {
			return nil, err
		}
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		moved = append(moved, path)
	}
	return moved, nil
}

func isRelative(path string) bool {
	return !filepath.IsAbs(path) && !strings.HasPrefix(filepath.ToSlash(path)+"/", "~/")
}

// serveWords returns the command line that serves paths as they were loaded here, with no env file.
func (f *bundleFlags) serveWords(paths []string) []string {
	words := slices.Clone(paths)
	for _, flag := range f.declared {
		if flag.Name != "env-file" {
			words = append(words, wordsOf(flag)...)
		}
	}
	if len(f.config.Args) > 0 {
		words = slices.Concat(words, []string{"--"}, f.config.Args)
	}
	return words
}
