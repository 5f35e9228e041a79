package star

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"testing"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A host stands where the engine does, with a few builtins of each kind.
type host struct {
	testing.TB
	script    *builtin.Script
	libraries map[string]string
	kept      []builtin.Function // by test.keep
	cancel    func()             // what test.cancel does
}

func newHost(t testing.TB) *host {
	return &host{TB: t, script: &builtin.Script{Stderr: io.Discard, Args: []string{"a"}}}
}

type oneValue struct {
	Value value.Value `arg:"value"`
}

type callArgs struct {
	Fn   builtin.Function `arg:"fn"`
	Args []value.Value    `arg:"args,rest"`
}

// global returns one of the real builtins that are in no module.
func (h *host) global(name string) *builtin.Func {
	for _, m := range bindings.Modules() {
		for _, f := range m.Funcs {
			if m.Name == "" && f.Name == name {
				return f
			}
		}
	}
	h.Fatalf("no builtin is named %s", name)
	return nil
}

func inParallel(c *builtin.Call, a callArgs) (value.Value, error) {
	results := make(value.List, len(a.Args))
	return results, c.Parallel(len(results), len(results), func(branch *builtin.Call, i int) (err error) {
		results[i], err = a.Fn.Call(branch, a.Args[i])
		return err
	})
}

func (h *host) modules() []*builtin.Module {
	type call = *builtin.Call
	box := &builtin.Type{
		Name:  "test.Box",
		Attrs: []builtin.Attr{builtin.Attribute("content", "any", "", func(a oneValue) value.Value { return a.Value })},
		Methods: []*builtin.Func{builtin.Method("pair", "any", "", func(r oneValue, _ call, a oneValue) (value.Value, error) {
			return value.Dict{value.F("mine", r.Value), value.F("yours", a.Value)}, nil
		})},
	}
	return []*builtin.Module{
		{Funcs: []*builtin.Func{h.global("catch"), builtin.Define("in_parallel", "", "", inParallel)}},
		{Name: "json", Funcs: []*builtin.Func{
			builtin.Define("encode", "", "", func(_ call, a oneValue) (value.Value, error) {
				text, err := value.Format{MaxBytes: 1 << 16}.Append(nil, a.Value)
				return value.String(text), err
			}),
			builtin.Define("decode", "", "", func(_ call, a oneValue) (value.Value, error) {
				text, err := builtin.AsString(a.Value)
				return value.JSON(text), err
			}),
		}},
		{
			Name:      "test",
			Constants: []builtin.Constant{{Name: "args", Get: func(s *builtin.Script) value.Value { return value.Strings(s.Args) }}},
			Funcs: []*builtin.Func{
				builtin.Define("box", "", "", func(_ call, a oneValue) (value.Value, error) { return box.New(a), nil }),
				builtin.Define("copy", "", "", func(_ call, a oneValue) (value.Value, error) { return value.Plain(a.Value) }),
				builtin.Define("where", "", "", func(c call, _ struct{}) (value.Value, error) {
					return value.String(c.Thread.Caller().String()), nil
				}),
				builtin.Define("keep", "", "", func(_ call, a callArgs) (value.Value, error) {
					h.kept = append(h.kept, a.Fn)
					return nil, nil
				}),
				builtin.Define("cancel", "", "", func(call, struct{}) (value.Value, error) {
					h.cancel()
					return nil, nil
				}),
			},
		},
	}
}

func source(name, text string) script.File {
	return script.File{Name: name, Path: "/" + name, Text: text}
}

func (h *host) open(_ script.File, name string) (script.File, error) {
	if text, ok := h.libraries[name]; ok {
		return source(name, text), nil
	}
	return script.File{}, fs.ErrNotExist
}

func (h *host) load(text string) (script.Program, error) {
	c, err := builtin.Begin(h.Context(), h.script, nil, nil)
	if err != nil {
		return script.Program{}, err
	}
	defer c.End()
	return Language().Load(c, source("t.star", text), script.Environment{Modules: h.modules(), Open: h.open})
}

// function loads text, and returns its last function.
func (h *host) function(text string) builtin.Function {
	h.Helper()
	p, err := h.load(text)
	if err != nil {
		h.Fatal(err)
	}
	return p.Functions[len(p.Functions)-1].Function
}

// call returns fn's result as JSON.
func (h *host) call(ctx context.Context, fn builtin.Function, args ...value.Field) (string, error) {
	c, err := builtin.Begin(ctx, h.script, &backend.Request{Name: "tool"}, nil)
	if err != nil {
		return "", err
	}
	defer c.End()
	result, err := fn.CallNamed(c, args)
	if err != nil {
		return "", err
	}
	text, err := value.AppendJSON(nil, result)
	return string(text), err
}

// describe shows all of an error that a person would see.
func describe(err error) string {
	if e, ok := errors.AsType[*builtin.Error](err); ok && e.Traceback != "" {
		return fmt.Sprintf("%v\n%s", err, e.Traceback)
	}
	return fmt.Sprint(err)
}
