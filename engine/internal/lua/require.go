package lua

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A loader is require, dofile and loadfile.
type loader struct {
	in              *interpreter
	main            script.File
	open            func(from script.File, name string) (script.File, error)
	library, loaded *lua.LTable // package and package.loaded
	// fallbacks are the builtin modules that a script's own file of that name hides.
	fallbacks map[string]*lua.LTable
	// A library may wait while it loads, and another call then ask for it.
	loading map[string]*loading
	awaited map[*builtin.Call]*loading
}

type loading struct {
	by   *builtin.Call
	done chan struct{}
}

func (in *interpreter) openLoader(main script.File, env script.Environment) {
	in.loader = loader{
		in: in, main: main, open: env.Open,
		library: in.library("package", 3), loaded: in.main.CreateTable(0, 32),
		fallbacks: map[string]*lua.LTable{}, loading: map[string]*loading{}, awaited: map[*builtin.Call]*loading{},
	}
	ld := &in.loader
	ld.library.RawSetString("loaded", ld.loaded)
	ld.library.RawSetString("preload", in.newTable())
	ld.library.RawSetString("config", lua.LString(string(filepath.Separator)+"\n;\n?\n!\n-"))
	ld.library.RawSetString("cpath", lua.LString(""))
	ld.library.RawSetString("path", lua.LString("?.lua;?/init.lua"))
	in.register(in.globals, member{"require", ld.require}, member{"dofile", ld.dofile}, member{"loadfile", ld.loadfile})
}

// offer lets require find a builtin module. The list is closed: a module that
// is added later must not take the place of a file that scripts already load.
func (ld *loader) offer(name string, module *lua.LTable) {
	const hideFiles = " _G base64 coroutine crypto csv debug env exec fs html http io json log math mcp os package re sql " +
		"store string strings table test time toml utf8 yaml "
	if strings.Contains(hideFiles, " "+name+" ") {
		ld.loaded.RawSetString(name, module)
	} else {
		ld.fallbacks[name] = module
	}
}

func (ld *loader) require(l *lua.LState) int {
	name := l.CheckString(1)
	if module := ld.loaded.RawGetString(name); lua.LVAsBool(module) {
		return push(l, module)
	}
	if preload, ok := ld.library.RawGetString("preload").(*lua.LTable); ok && preload.RawGetString(name) != lua.LNil {
		return push(l, ld.once(l, name, name, preload.RawGetString(name)))
	}
	paths := ld.pathsFor(name)
	file, nearCaller, err := ld.find(l, paths)
	if module := ld.fallbacks[name]; module != nil && errors.Is(err, fs.ErrNotExist) {
		ld.loaded.RawSetString(name, module)
		return push(l, module)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return raisef(l, "require: module %q not found%s\nlooked next to the script for %s",
			name, suggest.Hint(name, namesIn(ld.loaded)), strings.Join(paths, ", "))
	}
	key := name
	if nearCaller { // from another folder the same name means another file
		key = file.Name
	}
	fn, err := ld.function("require", file, err)
	if err != nil {
		return raise(l, err)
	}
	return push(l, ld.once(l, key, name, fn))
}

// pathsFor takes "lib.util", and also "./lib/util" and "util.lua".
func (ld *loader) pathsFor(name string) []string {
	stem := strings.TrimSuffix(name, scriptname.Lua)
	if !strings.Contains(stem, "/") {
		stem = strings.ReplaceAll(stem, ".", "/")
	}
	var paths []string
	for pattern := range strings.SplitSeq(lua.LVAsString(ld.library.RawGetString("path")), ";") {
		if pattern != "" {
			paths = append(paths, strings.ReplaceAll(pattern, "?", stem))
		}
	}
	return paths
}

// find opens the first path that is next to the served file, or else next to the
// library that asks.
func (ld *loader) find(l *lua.LState, paths []string) (file script.File, nearCaller bool, err error) {
	places := []script.File{ld.main}
	if stack := lua51.Stack(l); len(stack) > 0 && stack[0].File != ld.main.Name {
		if caller := ld.in.sources[stack[0].File]; caller != nil {
			places = append(places, caller.File)
		}
	}
	return ld.findFrom(places, paths)
}

func (ld *loader) findFrom(places []script.File, paths []string) (file script.File, nearCaller bool, err error) {
	var refused, missing error
	for i, from := range places {
		for _, path := range paths {
			switch file, err = ld.open(from, path); {
			case err == nil:
				return file, i > 0, nil
			case errors.Is(err, fs.ErrNotExist):
				missing = cmp.Or(missing, err)
			default:
				refused = cmp.Or(refused, err)
			}
		}
	}
	return file, false, cmp.Or(refused, missing, fs.ErrNotExist)
}

// function compiles what find returned.
func (ld *loader) function(builtinName string, file script.File, err error) (*lua.LFunction, error) {
	if _, placed := err.(*builtin.Error); placed {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", builtinName, err)
	}
	src, failure := ld.in.compile(file)
	if failure != nil {
		return nil, failure
	}
	return ld.in.main.NewFunctionFromProto(src.chunk.Proto), nil
}

// once runs a library unless some call has, and returns its module.
func (ld *loader) once(l *lua.LState, key, name string, fn lua.LValue) lua.LValue {
	c := callOf(l)
	for ld.loading[key] != nil {
		if err := ld.await(c, ld.loading[key]); err != nil {
			raisef(l, "require: %s: %w", name, err)
		}
	}
	if module := ld.loaded.RawGetString(key); lua.LVAsBool(module) {
		return module
	}
	mine := &loading{c, make(chan struct{})}
	ld.loading[key] = mine
	defer close(mine.done)
	defer delete(ld.loading, key)
	if results := callOrRaise(l, fn, lua.LString(name)); len(results) > 0 && results[0] != lua.LNil {
		ld.loaded.RawSetString(key, results[0])
	} else if ld.loaded.RawGetString(key) == lua.LNil {
		ld.loaded.RawSetString(key, lua.LTrue)
	}
	return ld.loaded.RawGetString(key)
}

func (ld *loader) await(c *builtin.Call, library *loading) error {
	for next := library; next != nil; next = ld.awaited[next.by] {
		if c.Within(next.by) {
			return errors.New("a cycle: it is still loading\nmove what the files share into another one")
		}
	}
	ld.awaited[c] = library
	defer delete(ld.awaited, c)
	return c.Wait(func() error {
		select {
		case <-library.done:
		case <-c.Done():
		}
		return nil
	})
}

func callOrRaise(l *lua.LState, fn lua.LValue, args ...lua.LValue) []lua.LValue {
	results, err := lua51.CallFrom(l, fn, args...)
	if err != nil {
		lua51.Raise(l, err.(*lua51.Error))
	}
	return results
}

func (ld *loader) dofile(l *lua.LState) int {
	file, _, err := ld.find(l, []string{l.CheckString(1)})
	fn, err := ld.function("dofile", file, err)
	if err != nil {
		return raise(l, err)
	}
	return push(l, callOrRaise(l, fn)...)
}

func (ld *loader) loadfile(l *lua.LState) int {
	file, _, err := ld.find(l, []string{l.CheckString(1)})
	fn, err := ld.function("loadfile", file, err)
	if err != nil {
		return push(l, lua.LNil, lua.LString(err.Error()))
	}
	fn.Env = l.OptTable(3, fn.Env)
	return push(l, fn)
}
