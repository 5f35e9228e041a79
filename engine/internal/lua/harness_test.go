package lua

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const hangGuard = 2 * time.Minute

// A host loads main.lua from a folder of its own, with the real builtins and the module t.
type host struct {
	tb      testing.TB
	script  *builtin.Script
	program script.Program
	stderr  testkit.LockedBuffer
	// t.wait() sends on waiting and then receives from release.
	waiting, release chan struct{}
}

func newHost(tb testing.TB, files map[string]string, grants backend.Grants) *host {
	h := &host{tb: tb, waiting: make(chan struct{}), release: make(chan struct{})}
	dir := tb.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		testkit.Must(tb, os.MkdirAll(filepath.Dir(path), 0o777))
		testkit.Must(tb, os.WriteFile(path, []byte(text), 0o666))
	}
	set, err := grant.New(grant.Config{Dir: dir, Lua: true, Protected: func() (_, _ []string) { return }})
	testkit.Must(tb, err)
	testkit.Must(tb, set.Allow(grants))
	h.script = &builtin.Script{Path: "main.lua", Dir: dir, Grants: set, Stderr: &h.stderr, Turn: builtin.NewTurn()}
	return h
}

func loaded(tb testing.TB, source string) *host {
	tb.Helper()
	h := newHost(tb, nil, backend.Grants{})
	testkit.Must(tb, h.load(source))
	return h
}

func (h *host) load(source string) error {
	c, err := builtin.Begin(h.tb.Context(), h.script, nil, nil)
	testkit.Must(h.tb, err)
	defer c.End()
	main := script.File{Name: "main.lua", Path: filepath.Join(h.script.Dir, "main.lua"), Text: source}
	h.program, err = Language().Load(c, main, script.Environment{Modules: append(bindings.Modules(), h.module()), Open: h.open})
	return err
}

func (h *host) open(from script.File, name string) (script.File, error) {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(from.Path), name)
	}
	if err := h.script.Grants.CheckLoad(path); err != nil {
		return script.File{}, err
	}
	text, err := os.ReadFile(path)
	shown, _ := filepath.Rel(h.script.Dir, path)
	return script.File{Name: filepath.ToSlash(shown), Path: path, Text: string(text)}, err
}

func (h *host) function(name string) builtin.Function {
	for _, g := range h.program.Functions {
		if g.Name == name {
			return g.Function
		}
	}
	panic("the script has no function " + name)
}

// call returns the JSON of a global function's result.
func (h *host) call(ctx context.Context, name string, args ...value.Field) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, hangGuard)
	defer cancel()
	c, err := builtin.Begin(ctx, h.script, &backend.Request{Name: name}, nil)
	if err != nil {
		return "", err
	}
	defer c.End()
	result, err := h.function(name).CallNamed(c, args)
	if err != nil {
		return "", err
	}
	text, err := value.AppendJSON(nil, result)
	return string(text), err
}

// eval runs body, which starts on line 1, as a call.
func (h *host) eval(body string) (string, error) {
	h.tb.Helper()
	testkit.Must(h.tb, h.load("function main() "+body+"\nend"))
	return h.call(h.tb.Context(), "main")
}

// An example is the body of a function, and its JSON result. For an error, want
// is "!" and then parts of the message, joined by "…".
type example struct{ body, want string }

func runExamples(t *testing.T, files map[string]string, grants backend.Grants, examples []example) {
	t.Helper()
	for _, e := range examples {
		got, err := newHost(t, files, grants).eval(e.body)
		parts, wantsError := strings.CutPrefix(e.want, "!")
		if wantsError && err != nil && containsAll(err.Error(), parts) || !wantsError && err == nil && got == e.want {
			continue
		}
		t.Errorf("%s\n got %s, error %v\nwant %s", e.body, got, err, e.want)
	}
}

func containsAll(text, parts string) bool {
	for part := range strings.SplitSeq(parts, "…") {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}

var errBroken = errors.New("broken")

type box struct{ size int }

func (h *host) module() *builtin.Module {
	type none = struct{}
	type some struct {
		Values []value.Value `arg:"values,rest"`
	}
	type callback struct {
		Fn builtin.Function `arg:"fn"`
	}
	type options struct {
		Path  string      `arg:"path"`
		Limit int         `arg:"limit" default:"10"`
		Extra value.Value `arg:"extra,optional"`
	}
	type grow struct {
		By int `arg:"by" default:"1"`
	}
	boxType := &builtin.Type{
		Name:  "t.Box",
		Attrs: []builtin.Attr{builtin.Attribute("size", "int", "", func(b *box) value.Value { return value.Int(b.size) })},
		Methods: []*builtin.Func{builtin.Method("grow", "int", "", func(b *box, _ *builtin.Call, a grow) (value.Value, error) {
			b.size += a.By
			return value.Int(b.size), nil
		})},
	}
	return &builtin.Module{Name: "t", Funcs: []*builtin.Func{
		builtin.Define("tuple", "", "", func(_ *builtin.Call, a some) (value.Value, error) { return value.Tuple(a.Values), nil }),
		builtin.Define("list", "", "", func(_ *builtin.Call, a some) (value.Value, error) { return value.List(a.Values), nil }),
		builtin.Define("box", "", "", func(*builtin.Call, none) (value.Value, error) { return boxType.New(&box{}), nil }),
		builtin.Define("broken", "", "", func(*builtin.Call, none) (value.Value, error) { return nil, errBroken }),
		builtin.Define("limit", "", "", func(*builtin.Call, none) (value.Value, error) {
			return nil, &builtin.LimitError{Message: "memory"}
		}),
		builtin.Define("call", "", "", func(c *builtin.Call, a callback) (value.Value, error) { return a.Fn.Call(c) }),
		builtin.Define("caller", "", "", func(c *builtin.Call, _ none) (value.Value, error) {
			return value.String(c.Thread.Caller().String()), nil
		}),
		builtin.Define("options", "", "", func(_ *builtin.Call, a options) (value.Value, error) {
			return value.List{value.String(a.Path), value.Int(a.Limit), orNull(a.Extra)}, nil
		}),
		builtin.Define("wait", "", "", h.wait),
	}}
}

func orNull(v value.Value) value.Value {
	if v == nil {
		return value.Null{}
	}
	return v
}

func (h *host) wait(c *builtin.Call, _ struct{}) (value.Value, error) {
	return nil, c.Wait(func() error {
		select {
		case h.waiting <- struct{}{}:
		case <-c.Done():
		}
		select {
		case <-h.release:
		case <-c.Done():
		}
		return nil
	})
}
