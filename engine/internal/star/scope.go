package star

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A scope holds the names that every file starts with. It makes a module's
// value only when a file mentions it, which keeps loading quick.
type scope struct {
	modules []*builtin.Module
	script  *builtin.Script
	values  starlark.StringDict
}

func newScope(modules []*builtin.Module, script *builtin.Script) *scope {
	s := &scope{modules, script, starlark.StringDict{}}
	for _, m := range modules {
		if m.Name == "" {
			for _, f := range m.Funcs {
				s.values[f.Name] = &declared{f, f.Name, nil}
			}
		}
	}
	for _, b := range [...]*starlark.Builtin{
		starlark.NewBuiltin("print", printValues), starlark.NewBuiltin("fail", fail),
		starlark.NewBuiltin("sum", sum), starlark.NewBuiltin("round", round), starlark.NewBuiltin("format", format),
		starlark.NewBuiltin("str", show), starlark.NewBuiltin("repr", show), starlark.NewBuiltin("enumerate", enumerate),
		starlark.NewBuiltin("int", parseNumber), starlark.NewBuiltin("float", parseNumber),
		starlark.NewBuiltin("min", extreme), starlark.NewBuiltin("max", extreme), starlark.NewBuiltin(asPythonText, toPythonText),
	} {
		s.values[b.Name()] = b
	}
	return s
}

// declare reports whether name is in the scope, and gives it its value.
func (s *scope) declare(name string) bool {
	if s.values.Has(name) {
		return true
	}
	if literal, ok := strings.CutPrefix(name, templatePrefix); ok {
		s.values[name] = template{starlark.String(literal)}
		return true
	}
	m := s.module(name)
	if m != nil {
		s.values[name] = newModule(m, s.script)
	}
	return m != nil
}

func (s *scope) module(name string) *builtin.Module {
	if i := slices.IndexFunc(s.modules, func(m *builtin.Module) bool { return m.Name == name }); i >= 0 && name != "" {
		return s.modules[i]
	}
	return nil
}

func (s *scope) all() []string {
	names := append(s.values.Keys(), starlark.Universe.Keys()...)
	for _, m := range s.modules {
		names = append(names, m.Name)
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, templatePrefix) })
}
