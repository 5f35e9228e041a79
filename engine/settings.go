package engine

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// setVariables sets the variables of --env-file in this process. One that is already set
// wins, except in a test, which must not depend on the shell.
func (e *Engine) setVariables() (failures []error) {
	variables := map[string]string{}
	maps.Copy(variables, e.config.Env)
	if e.config.Testing {
		variables[backend.TestSettingsVariable] = strings.Join(slices.Collect(maps.Keys(e.config.Env)), ",")
	}
	for name, text := range variables {
		if os.Getenv(name) == "" || e.config.Testing {
			if err := os.Setenv(name, text); err != nil {
				failures = append(failures, fmt.Errorf("the variable %q: %w", name, err))
			}
		}
	}
	return failures
}

// noteSettings adds a script's settings to the catalog, even if it failed to load.
func (e *Engine) noteSettings(s *builtin.Script) {
	declared := registry.Of(s)
	for _, setting := range declared.Settings {
		i := slices.IndexFunc(e.catalog.Settings, func(other backend.Setting) bool { return other.Name == setting.Name })
		if i < 0 {
			e.catalog.Settings = append(e.catalog.Settings, setting)
			continue
		}
		first := &e.catalog.Settings[i]
		first.Required, first.Secret = first.Required || setting.Required, first.Secret || setting.Secret
		first.HasSecretDefault = first.HasSecretDefault || setting.HasSecretDefault || first.Secret && first.Default+setting.Default != ""
	}
	for _, lack := range declared.Lacking {
		cause, _, _ := strings.Cut(lack.Error(), "\n")
		declared.Warnings = append(declared.Warnings, fmt.Sprintf("%s: %s%s", s.Path, cause, backend.LackingSuffix))
	}
}

// blameSettings follows an error of a script's top level with its likely cause.
func blameSettings(s *builtin.Script, err error) []error {
	return append([]error{err}, registry.Of(s).Lacking...)
}

// prepare comes before each request to a script.
func prepare(c *builtin.Call) error {
	declared := registry.Of(c.Script)
	if declared.Lacking != nil {
		return errors.Join(declared.Lacking...)
	}
	declared.Open(c)
	return nil
}

// A standIn is the receiver of an object that could not be made.
type standIn struct{}

var errStandIn = errors.New("a setting has no value")

// standIns lets a script that lacks a setting load far enough to list its tools,
// although sql.open(URL), say, cannot work. No call will meet the results, since
// each one is refused. Mistakes in declarations and in options' names still count.
func (e *Engine) standIns(s *builtin.Script) func(*builtin.Func, builtin.Args) value.Value {
	return func(f *builtin.Func, args builtin.Args) value.Value {
		if registry.Of(s).Lacking == nil && backend.UseOf(&e.config) != backend.ForCompletion || f.Phase == builtin.DuringCall {
			return nil
		}
		for _, name := range []string{"tool", "resource", "prompt", "server", "setting", "every"} {
			if f == builtin.FindFunc(e.modules, "mcp", name) {
				return nil
			}
		}
		if len(f.Params()) > 0 && slices.ContainsFunc(args.Named, func(named value.Field) bool { return f.CheckOption(named.Key) != nil }) {
			return nil
		}
		return e.emptyValue(f.Returns)
	}
}

func stoodIn(s *builtin.Script) (places []backend.Position) {
	for at := range s.StoodIn.Range {
		places = append(places, at.(backend.Position))
	}
	slices.SortFunc(places, func(a, b backend.Position) int { return strings.Compare(a.String(), b.String()) })
	return places
}

func (e *Engine) emptyValue(typeName string) value.Value {
	for _, m := range e.modules {
		if i := slices.IndexFunc(m.Types, func(t *builtin.Type) bool { return t.Name == typeName }); i >= 0 {
			return e.emptyObject(m.Types[i])
		}
	}
	switch kind, _, _ := strings.Cut(typeName, "["); kind {
	case "str":
		return value.String("")
	case "int", "float":
		return value.Int(0)
	case "bool":
		return value.Bool(false)
	case "list":
		return value.List{}
	case "dict":
		return value.Dict{}
	}
	return value.Null{}
}

func (e *Engine) emptyObject(like *builtin.Type) value.Value {
	t := &builtin.Type{Name: like.Name}
	for _, attr := range like.Attrs {
		attr.Get = func(any) value.Value { return e.emptyValue(attr.Type) }
		t.Attrs = append(t.Attrs, attr)
	}
	for _, method := range like.Methods {
		t.Methods = append(t.Methods, builtin.Method(method.Name, method.Returns, "",
			func(standIn, *builtin.Call, struct{}) (value.Value, error) { return nil, errStandIn }))
	}
	return t.New(standIn{})
}
