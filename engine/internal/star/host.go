package star

import (
	"sync"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/lower"
	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

var _ interface {
	pyval.Host
	intrinsic.Host
	record.Host
} = (*thread)(nil)

// usedModules holds the modules that the Python library has called, by their *builtin.Module.
type usedModules struct{ sync.Map }

func (t *thread) Running() *builtin.Call { return t.call }

func (t *thread) Interpreter() *starlark.Thread { return &t.Thread }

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

func (t *thread) Export(v starlark.Value) value.Value          { return t.program.export(v) }
func (t *thread) Import(v value.Value) (starlark.Value, error) { return importValue(v) }

// importModule is the import statement. Its arguments are a dotted name, and perhaps a member's.
func importModule(on *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (m starlark.Value, err error) {
	name := pyval.Str(args[0])
	if types := record.Module(name); types != nil {
		m = types
	} else if _, isPythons := pylib.Members(name); isPythons {
		m, err = pylib.Import(on, name)
	} else if m = threadOf(on).Predeclared(name); m == nil {
		err = pyerr.ModuleNotFoundError.Errorf("there is no module %s\n%s", name, lower.ImportAdvice(name))
	}
	if err != nil || len(args) == 1 {
		return m, err
	}
	if m, err = pycore.GetAttr(m, pyval.Str(args[1])); err != nil {
		return nil, pyerr.ImportError.Wrap(err)
	}
	return m, nil
}
