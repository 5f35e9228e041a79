package star

import (
	"sync"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

var _ pyval.Host = (*thread)(nil)

// usedModules holds the modules that the Python library has called, by their *builtin.Module.
type usedModules struct{ sync.Map }

func (t *thread) Running() *builtin.Call { return t.call }

func (t *thread) Predeclared(name string) starlark.Value {
	m := t.program.scope.module(name)
	if m == nil {
		return nil
	}
	used := builtin.StateOf[usedModules](t.call.Script)
	v, known := used.Load(m)
	if !known {
		v, _ = used.LoadOrStore(m, newModule(m, t.call.Script))
	}
	return v.(starlark.Value)
}
