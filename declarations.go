package mcpscript

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/extension"
	"github.com/mcpscript/mcpscript/internal/script/gofunc"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// declarations are the options that have been read so far.
type declarations struct {
	extension.Set
	first map[string]backend.Position
}

// gather checks the options. Its error has every fault, each with its place.
func gather(options []Option) (extension.Set, error) {
	d := &declarations{first: map[string]backend.Position{}}
	var faults []error
	for _, option := range options {
		if option.add != nil {
			faults = append(faults, option.add(d))
		}
	}
	return d.Set, errors.Join(faults...)
}

// declare runs add, unless what is declared already. It places any error.
func (d *declarations) declare(at backend.Position, what string, add func() error) error {
	if first, taken := d.first[what]; taken {
		return fmt.Errorf("%s: %s is declared twice; the first is at %s\nkeep one of them", at, what, first)
	}
	d.first[what] = at
	if err := add(); err != nil {
		return fmt.Errorf("%s: %s: %w", at, what, err)
	}
	return nil
}

func (d *declarations) addModule(at backend.Position, name, doc string, functions []Function) error {
	module := &builtin.Module{Name: name, Doc: doc}
	faults := []error{d.declare(at, "the module "+name, func() error {
		ours := append(bindings.Modules(), bindings.TestModule())
		if name != "" && slices.ContainsFunc(ours, func(m *builtin.Module) bool { return m.Name == name }) {
			return errors.New("mcpscript has a module of that name\nchoose another")
		}
		d.Modules = append(d.Modules, module)
		return gofunc.CheckName(name)
	})}
	for _, f := range functions {
		faults = append(faults, d.declare(f.at, "the function "+name+"."+f.fn.Name, func() error {
			declared, err := f.fn.Builtin()
			module.Funcs = append(module.Funcs, declared)
			return err
		}))
	}
	return errors.Join(faults...)
}

func (d *declarations) addTool(at backend.Position, fn gofunc.Function) error {
	return d.declare(at, fmt.Sprintf("the tool %q", fn.Name), func() error {
		tool, err := fn.Tool(at)
		d.Tools = append(d.Tools, tool)
		return err
	})
}

func (d *declarations) addScripts(at backend.Position, files fs.FS) error {
	return d.declare(at, "Scripts", func() (err error) {
		d.Scripts, err = servedFolder(files)
		return err
	})
}

// servedFolder passes through the folders that go:embed keeps above the scripts.
func servedFolder(files fs.FS) (fs.FS, error) {
	for files != nil {
		entries, err := fs.ReadDir(files, ".")
		if err != nil || len(scriptname.Servers(".", entries)) > 0 {
			return files, err
		}
		if len(entries) != 1 || !entries[0].IsDir() {
			break
		}
		if files, err = fs.Sub(files, entries[0].Name()); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("there is no .star or .lua file to serve\nname one in the //go:embed line; tests and names that start with _ are not served")
}
