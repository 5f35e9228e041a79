package star

import (
	"slices"
	"strconv"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/lower"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A scope holds the names that every file starts with. It makes a name's
// value only when a file mentions it, which keeps loading quick.
type scope struct {
	modules []*builtin.Module
	script  *builtin.Script
	values  starlark.StringDict
	added   int // how many names Add has made
	// interactive makes globals of the names that a file loads, so that a prompt has them.
	interactive bool
}

func newScope(modules []*builtin.Module, script *builtin.Script) *scope {
	s := &scope{modules: modules, script: script, values: starlark.StringDict{}}
	for _, m := range modules {
		if m.Name == "" {
			for _, f := range m.Funcs {
				s.values[f.Name] = &declared{f, f.Name, nil}
			}
		}
	}
	s.values["print"], s.values["fail"] = starlark.NewBuiltin("print", printValues), starlark.NewBuiltin("fail", fail)
	return s
}

// Declare reports whether name is in the scope, and gives it its value.
func (s *scope) Declare(name string) bool {
	if s.values.Has(name) {
		return true
	}
	v := s.find(name)
	if v != nil {
		s.values[name] = v
	}
	return v != nil
}

func (s *scope) find(name string) starlark.Value {
	switch name {
	case lower.Annotate:
		return starlark.NewBuiltin(name, annotate)
	case lower.Decorator:
		return starlark.NewBuiltin(name, asDecorator)
	case lower.Decorate:
		return starlark.NewBuiltin(name, decorate)
	case lower.Import:
		return starlark.NewBuiltin(name, importModule)
	case lower.Enums:
		return new(record.Enums)
	}
	if lower.IsHidden(name) {
		return intrinsic.Lookup(name)
	}
	if m := s.module(name); m != nil {
		return newModule(m, s.script)
	}
	if v := record.Builtin(name); v != nil {
		return v
	}
	return pylib.Builtin(name)
}

// Define adds a hidden name.
func (s *scope) Define(name string, v starlark.Value) { s.values[name] = v }

// Add gives v a hidden name of its own, and returns that.
func (s *scope) Add(v starlark.Value) string {
	s.added++
	name := "<value " + strconv.Itoa(s.added)
	s.values[name] = v
	return name
}

// Replaces reports whether name has a value other than Python's, as it may at a prompt.
func (s *scope) Replaces(name string) bool {
	return s.values.Has(name) && s.values[name] != pylib.Builtin(name)
}

// IsModule reports whether name is one of the declared modules.
func (s *scope) IsModule(name string) bool { return s.module(name) != nil }

func (s *scope) module(name string) *builtin.Module {
	if i := slices.IndexFunc(s.modules, func(m *builtin.Module) bool { return m.Name == name }); i >= 0 && name != "" {
		return s.modules[i]
	}
	return nil
}

func (s *scope) all() []string {
	names := slices.Concat(s.values.Keys(), starlark.Universe.Keys(), pylib.BuiltinNames())
	for _, m := range s.modules {
		names = append(names, m.Name)
	}
	return slices.DeleteFunc(names, lower.IsHidden)
}
