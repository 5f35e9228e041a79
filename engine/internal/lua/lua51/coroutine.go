package lua51

import (
	"fmt"
	"iter"
	"runtime"
	"sync"
	"weak"

	lua "github.com/yuin/gopher-lua"
)

// A coroutine runs on a goroutine of its own, so it can yield from anywhere:
// inside a pcall, a metamethod or a library's callback.
type coroutine struct {
	body     lua.LValue
	status   string
	strand   strand
	handle   weak.Pointer[coroutineHandle]
	transfer []lua.LValue // the values passing in or out
	failure  *Error
	next     func() (struct{}, bool)
	yield    func(struct{}) bool
	stop     func()
	cleanup  runtime.Cleanup
}

// coroutineHandle is the Lua value. It is apart from the coroutine so that the
// collector can see when Lua has dropped it, and the goroutine can be ended.
type coroutineHandle struct{ *coroutine }

func (h *coroutineHandle) String() string       { return fmt.Sprintf("thread: %p", h.coroutine) }
func (h *coroutineHandle) Type() lua.LValueType { return lua.LTThread }

// coroutineStopped is the panic that unwinds a suspended coroutine. It may run
// without the state's lock, so nothing that it passes may touch the state.
type coroutineStopped struct{}

const (
	suspended = "suspended"
	running   = "running"
	normal    = "normal"
	dead      = "dead"
)

// coroutineSet holds the coroutines that have a goroutine.
type coroutineSet struct {
	mu      sync.Mutex
	members map[*coroutine]struct{}
}

func (set *coroutineSet) add(c *coroutine) {
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.members == nil {
		set.members = map[*coroutine]struct{}{}
	}
	set.members[c] = struct{}{}
}

func (set *coroutineSet) stop(c *coroutine) {
	set.mu.Lock()
	defer set.mu.Unlock()
	if _, member := set.members[c]; member {
		delete(set.members, c)
		c.end()
	}
}

func (set *coroutineSet) stopAll() {
	set.mu.Lock()
	defer set.mu.Unlock()
	for c := range set.members {
		c.end()
	}
	set.members = nil
}

// end also drops the cleanup, which would keep alive whatever c refers to.
func (c *coroutine) end() {
	c.stop()
	c.cleanup.Stop()
}

func newCoroutine(l *lua.LState) *coroutineHandle {
	h := &coroutineHandle{&coroutine{body: checkFunction(l, 1), status: suspended}}
	h.handle = weak.Make(h)
	h.strand.coroutine = h.coroutine
	return h
}

func (h *coroutineHandle) start(s *State) {
	c, t := h.coroutine, s.coroutines.get()
	t.strand = &c.strand
	c.next, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if thrown := recover(); thrown != nil && thrown != (coroutineStopped{}) {
				panic(thrown)
			}
		}()
		c.yield = yield
		t.l.Push(c.body)
		pushAll(t.l, c.transfer)
		if c.failure = t.run(); c.failure == nil {
			c.transfer = arguments(t.l, 1)
			t.release()
		} else if c.failure.Stack == nil {
			c.failure.Stack = t.stack()
		}
	})
	c.cleanup = runtime.AddCleanup(h, s.started.stop, c)
	s.started.add(c)
}

// resume runs the coroutine until it yields or ends, under the resumer's context.
func (h *coroutineHandle) resume(l *lua.LState, args []lua.LValue) ([]lua.LValue, *Error) {
	if h.status != suspended {
		return nil, &Error{Value: lua.LString("cannot resume " + h.status + " coroutine")}
	}
	resumer := threadOf(l)
	resumer.checkNesting()
	if outer := resumer.coroutine; outer != nil {
		outer.status = normal
		defer func() { outer.status = running }()
	}
	if h.next == nil {
		h.start(resumer.pool.state)
	}
	h.strand.ctx, h.strand.done, h.strand.base = resumer.ctx, resumer.done, resumer.base+resumer.depth+1
	h.status, h.transfer = running, args
	_, alive := h.next()
	results := h.transfer
	h.status, h.transfer, h.strand.ctx = suspended, nil, nil
	if !alive {
		h.status, h.body = dead, nil
		resumer.pool.state.started.stop(h.coroutine)
	}
	if h.failure != nil && h.failure.Kind != Runtime {
		panic(h.failure)
	}
	return results, h.failure
}

func coroutineFunctions() []function {
	return []function{
		{"create", func(l *lua.LState) int { return push(l, newCoroutine(l)) }},
		{"resume", coroutineResume},
		{"yield", coroutineYield},
		{"status", func(l *lua.LState) int { return pushString(l, checkCoroutine(l).status) }},
		{"wrap", coroutineWrap},
		{"running", coroutineRunning},
		{"isyieldable", func(l *lua.LState) int { return push(l, lua.LBool(threadOf(l).coroutine != nil)) }},
		{"close", coroutineClose},
	}
}

func checkCoroutine(l *lua.LState) *coroutineHandle {
	h, ok := l.Get(1).(*coroutineHandle)
	if !ok {
		badArgument(l, 1, "coroutine expected")
	}
	return h
}

func coroutineResume(l *lua.LState) int {
	results, failure := checkCoroutine(l).resume(l, arguments(l, 2))
	if failure != nil {
		return push(l, lua.LFalse, failure.Value)
	}
	return push(l, lua.LTrue) + pushAll(l, results)
}

func coroutineWrap(l *lua.LState) int {
	h := newCoroutine(l)
	return push(l, l.NewFunction(func(l *lua.LState) int {
		results, failure := h.resume(l, arguments(l, 1))
		if failure != nil {
			panic(failure)
		}
		return pushAll(l, results)
	}))
}

func coroutineYield(l *lua.LState) int {
	c := threadOf(l).coroutine
	if c == nil {
		fail(l, "attempt to yield from outside a coroutine, or across a builtin's callback")
		return 0
	}
	c.transfer = arguments(l, 1)
	if !c.yield(struct{}{}) {
		panic(coroutineStopped{})
	}
	return pushAll(l, c.transfer)
}

func coroutineRunning(l *lua.LState) int {
	if c := threadOf(l).coroutine; c != nil {
		return push(l, c.handle.Value()) // its resumer keeps the handle alive
	}
	return push(l, lua.LNil)
}

func coroutineClose(l *lua.LState) int {
	h := checkCoroutine(l)
	if h.status == running || h.status == normal {
		fail(l, "cannot close a %s coroutine", h.status)
	}
	h.status = dead
	threadOf(l).pool.state.started.stop(h.coroutine)
	if h.failure != nil && h.failure.Value != nil {
		return push(l, lua.LFalse, h.failure.Value)
	}
	return push(l, lua.LTrue)
}
