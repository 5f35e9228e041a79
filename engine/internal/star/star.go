// Package star runs Starlark scripts, on go.starlark.net.
package star

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/lower"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// Language returns Starlark, for the engine.
func Language() script.Language {
	return script.Language{Name: "Starlark", Extension: scriptname.Starlark, Load: load, Check: check}
}

// A program is a served file and its libraries. It does not change once it has
// loaded, so calls share it without locks.
type program struct {
	env   script.Environment
	scope *scope
	files []*file

	annotated sync.Map // by function, a dict of its types that refer to the script's values

	loader   *thread          // while it loads
	running  []*file          // whose top level is under way, outermost first
	shared   []starlark.Value // to freeze: the globals, and what builtins were handed and may keep
	awaiting []*awaitingFunction
}

func load(c *builtin.Call, main script.File, env script.Environment) (script.Program, error) {
	p := &program{env: env, scope: newScope(env.Modules, c.Script)}
	p.scope.interactive = env.Interactive
	err := p.onThread(c, func(t *thread) error {
		p.loader = t
		if _, err := p.run(t, main); err != nil {
			return err
		}
		return p.checkApplied()
	})
	if err != nil {
		return script.Program{}, err
	}
	freeze(p.shared)
	p.loader, p.shared, p.awaiting = nil, nil, nil
	loaded := script.Program{Doc: p.files[0].doc, Functions: p.functionsOf(p.files[0])}
	if env.Interactive {
		loaded.Session = newSession(p)
	}
	return loaded, nil
}

// run runs a file's top level, and returns its globals.
func (p *program) run(t *thread, source script.File) (_ starlark.StringDict, err error) {
	f, _, errs := compile(source, p.scope)
	if len(errs) > 0 {
		return nil, errs[0]
	}
	p.files, p.running = append(p.files, f), append(p.running, f)
	defer func() { p.running = p.running[:len(p.running)-1] }()
	defer pyval.Recover(&err)
	all, err := f.code.Init(&t.Thread, p.scope.values)
	p.shared = slices.AppendSeq(p.shared, maps.Values(all))
	f.globals = visible(all)
	return f.globals, err
}

// visible returns the globals under the names that the script gave them.
func visible(all starlark.StringDict) starlark.StringDict {
	globals := maps.Clone(all)
	for hidden, v := range all {
		if lower.IsHidden(hidden) {
			delete(globals, hidden)
		}
		if name, isBoxed := lower.BoxedName(hidden); isBoxed {
			if globals[name] = v.(*intrinsic.Box).Value; globals[name] == nil {
				delete(globals, name)
			}
		}
	}
	return globals
}

// share notes values that calls may come to read.
func (p *program) share(values ...starlark.Value) {
	if p.loader != nil {
		p.shared = append(p.shared, values...)
	}
}

// loadLibrary is the load statement. A library runs once, however many files load it.
func loadLibrary(on *starlark.Thread, name string) (starlark.StringDict, error) {
	t := threadOf(on)
	p := t.program
	source, err := p.open(name)
	if err != nil {
		return nil, err
	}
	same := func(f *file) bool { return f.Path == source.Path }
	if i := slices.IndexFunc(p.running, same); i >= 0 {
		var chain strings.Builder
		for _, f := range p.running[i:] {
			chain.WriteString(f.Name + " loads ")
		}
		return nil, fmt.Errorf("a cycle: %s%s\nmove what they share to a file of its own", &chain, source.Name)
	}
	if i := slices.IndexFunc(p.files, same); i >= 0 {
		return p.files[i].globals, nil
	}
	globals, err := p.run(t, source)
	if err != nil {
		return nil, t.scriptError(err)
	}
	return globals, nil
}

func (p *program) open(name string) (script.File, error) {
	switch path.Ext(name) {
	case "":
		name += scriptname.Starlark
	case scriptname.Lua:
		return script.File{}, errors.New("a Starlark script cannot load Lua\nserve both files instead")
	}
	source, err := p.env.Open(p.running[len(p.running)-1].File, name)
	if stem := strings.TrimSuffix(path.Base(name), scriptname.Starlark); err != nil && p.scope.module(stem) != nil {
		err = fmt.Errorf("%w\nremove this line: the module %s is built in", err, stem)
	}
	return source, err
}

func (p *program) fileOf(fn *starlark.Function) *file {
	code := fn.Module().Program()
	return p.files[slices.IndexFunc(p.files, func(f *file) bool { return f.code == code })]
}

func (p *program) functionsOf(f *file) []script.Global {
	var functions []script.Global
	for _, name := range f.names {
		if fn, ok := unwrap(f.globals[name]).(*starlark.Function); ok && p.fileOf(fn) == f {
			functions = append(functions, script.Global{Name: name, Function: &function{program: p, callable: f.globals[name].(starlark.Callable)}})
		}
	}
	return functions
}
