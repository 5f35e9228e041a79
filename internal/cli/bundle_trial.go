package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/bundle"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/worker"
)

// tryBundle loads a copy of what is packed, far from the author's other files, so
// that whatever is missing shows here and not on a colleague's machine.
func (a *app) tryBundle(ctx context.Context, flags *scriptFlags, b *bundle.Bundle, paths []string) error {
	top, err := os.MkdirTemp("", "mcpscript-bundle-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(top) }() // it is in the temporary folder
	folder, err := b.Tree.CopyTo(top)
	if err != nil {
		return err
	}
	if flags.config.Embedded {
		paths = []string{asProgramIn(folder)}
	}
	options := a.workerOptions(flags)
	options.Stderr = io.Discard // the first load has printed the same
	scripts, err := startIn(ctx, folder, flags.configFor(paths), options)
	if err != nil {
		a.say("the packed files do not load by themselves; if one is missing, name it with --include:")
		return err
	}
	defer scripts.Close()
	for _, path := range slices.Sorted(maps.Keys(scripts.Sources().Files)) {
		if _, inside := samepath.Inside(samepath.Real(path), samepath.Real(top)); !inside {
			return fmt.Errorf("a script names %s by a path that another machine will not have\nname it from the script's folder", path)
		}
	}
	hidden := hiddenFailures(b.Catalog)
	for _, at := range hiddenFailures(scripts.Catalog()) {
		if !slices.Contains(hidden, at) {
			return fmt.Errorf("%s: this fails with only the packed files; if one is missing, name it with --include", at)
		}
	}
	// A default that depends on the place is left for the script to work out.
	b.Catalog.Settings = slices.Clone(b.Catalog.Settings)
	for i, s := range b.Catalog.Settings {
		if !slices.Contains(scripts.Catalog().Settings, s) {
			b.Catalog.Settings[i].Default = ""
		}
	}
	a.warnNeeds(b, scripts.Catalog(), top)
	return nil
}

// hiddenFailures returns the places where a load that lacked a setting went on past a failure.
func hiddenFailures(catalog *backend.Catalog) (places []backend.Position) {
	for _, script := range catalog.Scripts {
		for _, at := range script.StoodIn {
			at.File = filepath.Base(at.File)
			places = append(places, at)
		}
	}
	return places
}

// startIn loads scripts in another working directory.
func startIn(ctx context.Context, folder string, config backend.Config, options worker.Options) (*worker.Supervisor, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if err := os.Chdir(folder); err != nil {
		return nil, err
	}
	scripts, err := worker.Start(ctx, config, options)
	if back := os.Chdir(here); back != nil && err == nil {
		scripts.Close()
		return nil, back
	}
	return scripts, err
}

// warnNeeds names what the scripts are granted and the bundle does not bring.
// tried is the catalog of the copy in top.
func (a *app) warnNeeds(b *bundle.Bundle, tried *backend.Catalog, top string) {
	var warnings []string
	warn := func(format string, args ...any) {
		if warning := fmt.Sprintf(format, args...); !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	for _, script := range b.Catalog.Scripts {
		for _, path := range slices.Concat(script.Grants.Read, script.Grants.Run) {
			isProgram := slices.Contains(script.Grants.Run, path) && filepath.Base(path) == path
			if isRelative(path) {
				path = filepath.Join(filepath.Dir(script.Path), path)
			}
			if _, err := os.Stat(path); err == nil && !isProgram && b.Tree.Lacks(path) {
				warn("%s may use %s, which is not packed; if it is needed, add --include", script.Path, shortPath(path))
			}
		}
		for _, path := range script.UpstreamFiles {
			if _, err := b.Tree.Relative(path); err != nil || b.Tree.Lacks(path) {
				warn("%s starts a server with %s, which is not packed; add --include for it, and for what it loads", script.Path, shortPath(path))
			}
		}
	}
	for _, script := range tried.Scripts {
		for _, path := range slices.Concat(script.Grants.Read, script.Grants.Write) {
			if _, inside := samepath.Inside(samepath.Real(path), samepath.Real(top)); filepath.IsAbs(path) && !inside {
				warn("%s is a path of this machine; a setting with folder=True lets each user choose one", path)
			}
		}
		for _, program := range script.Grants.Run {
			_, inside := samepath.Inside(samepath.Real(program), samepath.Real(top))
			if filepath.Base(program) == program && program != "*" || filepath.IsAbs(program) && !inside {
				warn("the program %s is not packed, so each user needs it installed", program)
			}
		}
		for _, name := range script.Grants.Env {
			if !slices.ContainsFunc(tried.Settings, func(s backend.Setting) bool { return s.Name == name }) && name[len(name)-1] != '*' {
				warn("a host may not pass on the variable %s; it asks only for those of mcp.setting", name)
			}
		}
	}
	for _, warning := range warnings {
		a.say("warning: %s", warning)
	}
}
