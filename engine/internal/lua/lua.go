// Package lua runs Lua scripts: it joins the interpreter in lua51 to the
// builtins, the grants and the engine.
package lua

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// Language returns Lua.
func Language() script.Language {
	return script.Language{Name: "Lua", Extension: scriptname.Lua, TakesTurns: true, Load: load, Check: check}
}

// An interpreter is the state of one served file. The script's turn guards it.
type interpreter struct {
	state   *lua51.State
	main    *lua.LState // makes values; no code runs on it
	globals *lua.LTable
	sources map[string]*source // by the name in messages
	loader  loader

	null                           *lua.LUserData
	listMeta, dictMeta, objectMeta *lua.LTable
	modules                        map[*lua.LTable]string
	misses                         [4]miss // the latest first
	warnedAt                       []backend.Position
}

// newInterpreter makes a script's globals. s is nil when nothing will run.
func newInterpreter(s *builtin.Script, main script.File, env script.Environment) (*interpreter, error) {
	if err := lua51.CheckVM(); err != nil {
		return nil, err
	}
	state := lua51.NewState()
	in := &interpreter{state: state, main: state.L, globals: state.L.G.Global, sources: map[string]*source{}}
	in.listMeta = in.newOrigin(&origin{kind: value.KindList})
	in.dictMeta = in.newOrigin(&origin{kind: value.KindDict})
	in.openObjects()
	in.openIO()
	in.openOS()
	in.openLoader(main, env)
	if err := in.openModules(s, env.Modules); err != nil {
		return nil, err
	}
	in.adoptModules()
	return in, nil
}

func load(c *builtin.Call, main script.File, env script.Environment) (script.Program, error) {
	in, err := newInterpreter(c.Script, main, env)
	if err != nil {
		return script.Program{}, err
	}
	src, failure := in.compile(main)
	if failure != nil {
		return script.Program{}, failure
	}
	var session script.Session
	if env.Interactive {
		session, err = in.startSession(c, src)
	} else {
		_, err = in.run(c, in.main.NewFunctionFromProto(src.chunk.Proto), nil)
	}
	if err != nil {
		in.state.Close()
		return script.Program{}, err
	}
	in.loader.reserve()
	return script.Program{Doc: src.scanned().Doc(), Functions: in.globalFunctions(main), Session: session}, nil
}

func (in *interpreter) globalFunctions(of script.File) []script.Global {
	var found []script.Global
	for _, name := range namesIn(in.globals) {
		if fn, ok := in.globals.RawGetString(name).(*lua.LFunction); ok && !fn.IsG && fn.Proto.SourceName == of.Name {
			found = append(found, script.Global{Name: name, Function: function{in, fn}})
		}
	}
	line := func(g script.Global) int { return g.Function.(function).Proto.LineDefined }
	slices.SortStableFunc(found, func(a, b script.Global) int { return cmp.Compare(line(a), line(b)) })
	return found
}

// namesIn returns a table's string keys in order.
func namesIn(t *lua.LTable) []string {
	var names []string
	for _, key := range lua51.PartsOf(t).Keys() {
		if name, ok := key.(lua.LString); ok && t.RawGetString(string(name)) != lua.LNil {
			names = append(names, string(name))
		}
	}
	return names
}

// A member is a Go function in a table.
type member struct {
	name string
	run  lua.LGFunction
}

func (in *interpreter) register(into *lua.LTable, members ...member) *lua.LTable {
	for _, m := range members {
		into.RawSetString(m.name, in.main.NewFunction(m.run))
	}
	return into
}

func (in *interpreter) newTable(members ...member) *lua.LTable {
	return in.register(in.main.CreateTable(0, len(members)), members...)
}

// library returns the global table of that name, which it makes if need be.
func (in *interpreter) library(name string, size int) *lua.LTable {
	t, ok := in.globals.RawGetString(name).(*lua.LTable)
	if !ok {
		t = in.main.CreateTable(0, size)
		in.globals.RawSetString(name, t)
	}
	return t
}

func push(l *lua.LState, values ...lua.LValue) int {
	for _, v := range values {
		l.Push(v)
	}
	return len(values)
}
