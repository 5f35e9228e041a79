// Package pyos holds the part of the Python library that reaches outside the
// process: open, os and sys. It does so through our modules, under the script's grants.
package pyos

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// OS returns the module os, given os.path.
func OS(path *pyval.Module) *pyval.Module {
	return pyval.NewModule("os", starlark.StringDict{"environ": environ{}, "path": path, "sep": starlark.String(filepath.Separator)}, pyval.Defs{
		"getenv(key, default=)": getVariable,
		"getcwd()":              func(a pyval.Args) starlark.Value { return pyval.Must(a.Ours("fs", "cwd")) },
		"listdir(path=)": func(a pyval.Args) starlark.Value {
			return pyval.Must(a.Ours("fs", "list", starlark.String(a.StrOr(0, "."))))
		},
		"remove(path)": func(a pyval.Args) starlark.Value {
			return pyval.Must(a.Ours("fs", "remove", starlark.String(a.Str(0))))
		},
		"rename(src, dst)": move, "replace(src, dst)": move,
		"makedirs(name, *, exist_ok=)": func(a pyval.Args) starlark.Value {
			if !a.Flag(1, false) && stat(a) != nil {
				a.Raise(pyerr.FileExistsError, "%s exists", a.Str(0))
			}
			return pyval.Must(a.Ours("fs", "mkdir", a.Get(0)))
		},
	})
}

func move(a pyval.Args) starlark.Value {
	return pyval.Must(a.Ours("fs", "move", starlark.String(a.Str(0)), starlark.String(a.Str(1)), starlark.True))
}

func getVariable(a pyval.Args) starlark.Value {
	return pyval.Must(a.Ours("env", "get", starlark.String(a.Str(0)), a.Or(1, starlark.None)))
}

// An environ is os.environ. Operators pass no thread, so each import ties one to its script.
type environ struct {
	pyval.Immutable
	script *builtin.Script
}

// ForScript returns the module os as t's script sees it.
func ForScript(t *starlark.Thread, m *pyval.Module) *pyval.Module {
	own := &pyval.Module{Name: m.Name, Members: maps.Clone(m.Members)}
	own.Members["environ"] = environ{script: pyval.HostOf(t).Running().Script}
	return own
}

func (e environ) String() string             { return "<os.environ>" }
func (e environ) Type() string               { return "environ" }
func (e environ) Hash() (uint32, error)      { return pyval.Unhashable(e) }
func (e environ) Len() int                   { return e.granted().Len() }
func (e environ) Iterate() starlark.Iterator { return e.granted().Iterate() }
func (e environ) Items() []starlark.Tuple    { return e.granted().Items() }
func (e environ) AttrNames() []string        { return []string{"copy", "get", "items", "keys", "values"} }

func (e environ) Get(key starlark.Value) (starlark.Value, bool, error) {
	text, found, err := e.script.Grants.LookupEnv(pyval.Str(key))
	return starlark.String(text), found, err
}

// Has makes the operator in fail for a variable that is not granted, where it would say False.
func (e environ) Has(key starlark.Value) (bool, error) {
	_, found, err := e.Get(key)
	return found, err
}

func (e environ) SetKey(_, _ starlark.Value) error {
	return pyerr.TypeError.Errorf("os.environ cannot be changed\npass env= to exec.run")
}

func (e environ) Attr(name string) (starlark.Value, error) {
	switch {
	case name == "get":
		return pyval.NewFunc("get(key, default=)", getVariable), nil
	case slices.Contains(e.AttrNames(), name):
		return pycore.GetAttr(e.granted(), name)
	}
	return nil, nil
}

func (e environ) granted() *starlark.Dict {
	d := new(starlark.Dict)
	for _, entry := range e.script.Grants.Environ() {
		name, text, _ := strings.Cut(entry, "=")
		_ = d.SetKey(starlark.String(name), starlark.String(text)) // a new dict takes any string
	}
	return d
}
