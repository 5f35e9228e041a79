package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/extension"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// loadExtension enters the tools that the program wrote in Go, and refuses a
// module that would hide one of a language's own globals.
func (e *Engine) loadExtension() (failures []error) {
	added := extension.Installed()
	if len(added.Modules) > 0 {
		ours := slices.DeleteFunc(slices.Clone(e.modules), func(m *builtin.Module) bool { return slices.Contains(added.Modules, m) })
		for _, m := range added.Modules {
			for _, language := range languages {
				if len(language.Check(script.File{Text: "x = " + m.Name + "\n"}, ours)) == 0 {
					failures = append(failures, fmt.Errorf("the module %s would hide %s's own %[1]s\ngive it another name in mcpscript.Module", m.Name, language.Name))
				}
			}
		}
	}
	if len(added.Tools) == 0 || e.config.Testing {
		return failures
	}
	s := &builtin.Script{Path: added.Tools[0].At.File, Dir: filepath.Dir(absolute(e.config.Paths[0])), Args: e.config.Args, Stderr: e.stderr}
	var err error
	if s.Grants, err = grant.New(grant.Config{Dir: s.Dir, Protected: e.sources.protected, Private: e.config.Private}); err != nil {
		return append(failures, err)
	}
	declared := registry.Of(s)
	declared.Tools = slices.Clone(added.Tools)
	return append(failures, e.index.add(&e.catalog, s, declared)...)
}

// embedded is the scripts that are built into the program. They appear as files beside the
// executable, and hide any that are really there.
type embedded struct {
	files fs.FS // nil for a program that has only tools
	dir   string
}

func (m *embedded) served() []string {
	if m.files == nil {
		return nil
	}
	entries, _ := fs.ReadDir(m.files, ".") // mcpscript.Scripts has read it
	return scriptname.Servers(".", entries)
}

func (m *embedded) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(m.dir, name)
}

// read wraps fs.ErrNotExist for a file that is not there.
func (m *embedded) read(path string) ([]byte, error) {
	name, err := filepath.Rel(m.dir, path)
	if err != nil || !filepath.IsLocal(name) || m.files == nil {
		name = path
	} else if data, err := fs.ReadFile(m.files, filepath.ToSlash(name)); !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	return nil, fmt.Errorf("%s: %w in the program\nadd it to the //go:embed line, and build again", name, fs.ErrNotExist)
}
