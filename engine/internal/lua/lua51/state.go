// Package lua51 runs Lua 5.1, with the usual habits of 5.3, on gopher-lua's
// virtual machine. It brings its own compiler, libraries, pcall and coroutines,
// because gopher-lua's give wrong answers. docs/lua.md describes the dialect.
//
// A State is not safe for concurrent use: hold one lock around every use of it
// and of its values. A Go function may release that lock while it waits, and
// nothing needs saving or restoring, since each call runs on threads of its own.
//
// Go functions must not use LState.PCall, NewThread, Resume or SetContext. They
// call back into Lua with LState.Call or CallFrom.
package lua51

import (
	"context"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// State is one set of Lua globals.
type State struct {
	// L makes tables and functions and holds the globals. No code runs on it.
	L *lua.LState

	calls      threadPool
	coroutines threadPool
	started    coroutineSet
}

// An array part is as long as its highest index, so with gopher-lua's default
// a line like seen[20261225] = true would take hundreds of megabytes.
var boundArrays sync.Once

// NewState returns a state with the libraries that reach nothing outside it.
// It has no print, io, require or dofile.
func NewState() *State {
	boundArrays.Do(func() { lua.MaxArrayIndex = limits.LuaArrayItems })
	s := &State{L: lua.NewState(lua.Options{SkipOpenLibs: true, CallStackSize: 8, RegistrySize: 128})}
	s.calls.state, s.calls.callDepth = s, limits.LuaCallDepth
	s.coroutines.state, s.coroutines.callDepth = s, limits.LuaCoroutineCallDepth
	s.openLibraries()
	return s
}

// Close frees the coroutines that are still suspended. No call may be running.
func (s *State) Close() { s.started.stopAll() }

// Call runs fn until it returns or ctx ends. Its error is always an *Error.
func (s *State) Call(ctx context.Context, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	t := s.calls.get()
	t.own = strand{ctx: ctx, done: ctx.Done()}
	t.strand = &t.own
	return t.collect(fn, args)
}

// CallFrom is Call for a Go function that is running on l. The callee shares
// the caller's context and limits, and cannot yield past it.
func CallFrom(l *lua.LState, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	caller := threadOf(l)
	t := caller.nested()
	t.own = strand{ctx: caller.ctx, done: caller.done, base: caller.base}
	t.strand = &t.own
	return t.collect(fn, args)
}

// Context returns the context of the call that is running on l. In a coroutine
// that is the call which resumed it last.
func Context(l *lua.LState) context.Context { return threadOf(l).ctx }

type function struct {
	name string
	run  lua.LGFunction
}

func (s *State) register(into *lua.LTable, functions []function) {
	for _, f := range functions {
		into.RawSetString(f.name, s.L.NewFunction(f.run))
	}
}

func (s *State) library(name string, functions []function) *lua.LTable {
	library := s.L.CreateTable(0, len(functions)+4)
	s.register(library, functions)
	s.L.G.Global.RawSetString(name, library)
	return library
}
