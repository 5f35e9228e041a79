package star

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// This file presents the declared builtins as Starlark values.

type module struct {
	*builtin.Module
	script *builtin.Script
	funcs  map[string]*declared
}

func newModule(m *builtin.Module, script *builtin.Script) *module {
	funcs := make(map[string]*declared, len(m.Funcs))
	for _, f := range m.Funcs {
		funcs[f.Name] = &declared{f, m.Name + "." + f.Name, nil}
	}
	return &module{m, script, funcs}
}

func (m *module) String() string        { return "<module " + m.Name + ">" }
func (m *module) Type() string          { return "module" }
func (m *module) Freeze()               {}
func (m *module) Truth() starlark.Bool  { return true }
func (m *module) Hash() (uint32, error) { return starlark.String(m.Name).Hash() }

func (m *module) Attr(name string) (starlark.Value, error) {
	if f := m.funcs[name]; f != nil {
		return f, nil
	}
	for _, constant := range m.Constants {
		if constant.Name == name {
			return importValue(constant.Get(m.script))
		}
	}
	return nil, noModuleMember(m.Name, name, m.AttrNames())
}

func (m *module) AttrNames() []string {
	var names []string
	for _, f := range m.Funcs {
		names = append(names, f.Name)
	}
	for _, constant := range m.Constants {
		names = append(names, constant.Name)
	}
	return names
}

func noModuleMember(module, name string, members []string) error {
	if pythons, _ := pylib.Members(module); slices.Contains(pythons, name) {
		return fmt.Errorf("%s has no member %q\nadd import %[1]s, for Python's module", module, name)
	}
	return noMember(module, name, members)
}

func noMember(owner, name string, members []string) error {
	message := fmt.Sprintf("%s has no member %q%s", owner, name, suggest.Hint(name, members))
	if len(members) > 0 {
		message += "\nit has " + strings.Join(members, ", ")
	}
	return errors.New(message)
}

// An object is a Go value that a builtin returned.
type object struct{ *builtin.Object }

func (o object) Type() string          { return o.TypeName() }
func (o object) String() string        { return "<" + o.TypeName() + ">" }
func (o object) Freeze()               {}
func (o object) Truth() starlark.Bool  { return true }
func (o object) Hash() (uint32, error) { return 0, fmt.Errorf("unhashable type: %s", o.TypeName()) }

func (o object) Attr(name string) (starlark.Value, error) {
	for _, attr := range o.Object.Type.Attrs {
		if attr.Name == name {
			return importValue(attr.Get(o.Receiver))
		}
	}
	for _, method := range o.Object.Type.Methods {
		if method.Name == name {
			return &declared{method, o.TypeName() + "." + name, o.Receiver}, nil
		}
	}
	return nil, noMember(o.TypeName(), name, o.AttrNames())
}

func (o object) AttrNames() []string { return o.Object.Type.MemberNames() }

// A declared is a builtin function, or a method with its receiver.
type declared struct {
	f        *builtin.Func
	name     string // as in messages: "http.get"
	receiver any
}

func (d *declared) Name() string          { return d.name }
func (d *declared) String() string        { return "<built-in function " + d.name + ">" }
func (d *declared) Type() string          { return "builtin_function_or_method" }
func (d *declared) Freeze()               {}
func (d *declared) Truth() starlark.Bool  { return true }
func (d *declared) Hash() (uint32, error) { return starlark.String(d.name).Hash() }

func (d *declared) CallInternal(on *starlark.Thread, positional starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	t := threadOf(on)
	if t.program.loader != nil && d.lacksOnlyItsFunction(positional, named) {
		return t.program.await(d, positional, named), nil
	}
	args := builtin.Args{Positional: make([]value.Value, len(positional)), Named: make(value.Dict, len(named))}
	for i, v := range positional {
		args.Positional[i] = t.program.export(v)
	}
	for i, pair := range named {
		args.Named[i] = value.F(string(pair[0].(starlark.String)), t.program.export(pair[1]))
	}
	result, err := d.f.Invoke(t.call, d.name, d.receiver, args)
	if err != nil {
		return nil, t.interpreterError(err)
	}
	if items, ok := result.(*builtin.Iterator); ok {
		return importIterator(on, items), nil
	}
	v, err := importValue(result)
	if err != nil {
		return nil, builtinError{fmt.Errorf("%s: %w", d.name, err)}
	}
	return v, nil
}
