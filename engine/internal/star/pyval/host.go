// Package pyval is what the parts of the Python library share: the way to the
// running call, iterators, classes, and helpers for writing natives.
package pyval

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// HostKey is the thread-local name of a thread's Host.
const HostKey = "t"

// A Host connects a thread to its call.
type Host interface {
	// Running returns the call that the thread runs.
	Running() *builtin.Call
	// Interpreter returns the thread.
	Interpreter() *starlark.Thread
	// Predeclared returns one of our modules, such as fs, or nil. Calls use it at the same time.
	Predeclared(module string) starlark.Value
}

// HostOf returns t's Host.
func HostOf(t *starlark.Thread) Host { return t.Local(HostKey).(Host) }

// Stopped returns why t's call has ended, or nil.
func Stopped(t *starlark.Thread) error { return HostOf(t).Running().Err() }

// A Home is the thread that made a value, for the operators that run code and pass no thread.
type Home struct {
	thread *starlark.Thread
	call   *builtin.Call
}

// HomeOf returns the Home of what t makes. t may be nil.
func HomeOf(t *starlark.Thread) Home {
	if t == nil {
		return Home{}
	}
	return Home{t, HostOf(t).Running()}
}

// Thread returns nil once the call has given its thread back. In another branch
// of parallel it returns that branch's: two that waited on one thread would mix their frames.
func (h Home) Thread() *starlark.Thread {
	if h.call == nil || h.call.Thread == nil {
		return nil
	}
	if active, ok := h.call.Active().Thread.(Host); ok {
		return active.Interpreter()
	}
	return h.thread
}

// A Pace lets a long loop notice that its call has ended.
type Pace struct{ steps uint32 }

// Step counts one round of the loop.
func (p *Pace) Step(t *starlark.Thread) error {
	if p.steps++; p.steps%1024 != 0 {
		return nil
	}
	return Stopped(t)
}

// A Holder is a value that refers to others, which freeze with it. Its Freeze freezes only itself.
type Holder interface {
	starlark.Value
	Held() []starlark.Value
}

// An Exporter is a value that builtins and results see as another, as a date is its ISO text.
type Exporter interface{ Export() starlark.Value }

// A Copier is a value that copy.copy and copy.deepcopy rebuild, from what convert makes of each part.
type Copier interface {
	starlark.Value
	CopyWith(convert func(starlark.Value) starlark.Value) starlark.Value
}

// A Stringer is a value whose str differs from its repr, which is String.
type Stringer interface{ Str() string }

// An InstanceChecker can be the second argument of isinstance.
type InstanceChecker interface{ HasInstance(v starlark.Value) bool }
