package lua51

import (
	"context"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

const (
	initialRegisters = 128
	registerGrowth   = 16 << 10 // the VM copies its whole stack at each step
)

// A strand is what one call, or one coroutine, shares with the pcalls inside it.
type strand struct {
	ctx       context.Context
	done      <-chan struct{}
	coroutine *coroutine // nil outside a coroutine
	base      int        // the nesting at which the coroutine was resumed
}

// A thread runs one protected call. An error in gopher-lua detaches every
// closure on the LState from its locals, which is right only if all those
// frames end. So each pcall gets an LState of its own.
//
// The thread is its LState's context: that is how the VM sees a cancellation,
// and how a Go function finds the thread.
type thread struct {
	*strand
	own    strand
	l      *lua.LState
	pool   *threadPool
	parent *thread // the thread whose pcall or builtin started this one
	depth  int     // how many parents it has
	steps  uint
}

// stepsPerPoll is how often running code looks for a cancellation.
const stepsPerPoll = 16

// Done is for the VM, which asks before every instruction. Looking at a nil channel costs it much less.
func (t *thread) Done() <-chan struct{} {
	if t.steps++; t.steps%stepsPerPoll != 1 {
		return nil
	}
	return t.done
}

func (t *thread) Err() error                  { return t.ctx.Err() }
func (t *thread) Deadline() (time.Time, bool) { return t.ctx.Deadline() }
func (t *thread) Value(key any) any           { return t.ctx.Value(key) }

func threadOf(l *lua.LState) *thread { return l.Context().(*thread) }

type threadPool struct {
	state     *State
	callDepth int
	idle      sync.Pool // lets go of stacks that one deep call has grown
}

func (p *threadPool) get() *thread {
	if t, found := p.idle.Get().(*thread); found {
		return t
	}
	root := p.state.L
	root.Options = lua.Options{
		CallStackSize:       p.callDepth,
		MinimizeStackMemory: true,
		RegistrySize:        initialRegisters,
		RegistryGrowStep:    registerGrowth,
		RegistryMaxSize:     limits.LuaStackValues,
	}
	t := &thread{pool: p}
	t.l, _ = root.NewThread()
	t.l.Panic = func(l *lua.LState) { panic(vmError{l.Get(-1)}) }
	t.l.SetContext(t)
	return t
}

// release returns a thread to its pool. One that failed is dropped instead,
// since its frames are still on it.
func (t *thread) release() {
	t.l.SetTop(0)
	*t = thread{l: t.l, pool: t.pool}
	t.pool.idle.Put(t)
}

// nested returns a thread for a protected call made from t.
func (t *thread) nested() *thread {
	t.checkNesting()
	child := t.pool.get()
	child.strand, child.parent, child.depth = t.strand, t, t.depth+1
	return child
}

func (t *thread) checkNesting() {
	if t.base+t.depth >= limits.LuaNesting {
		abort(Recursion, "recursion too deep: more than %d pcalls, coroutines or callbacks inside one another", limits.LuaNesting)
	}
}

// run calls the function at the bottom of t's stack with the values above it,
// and leaves the results in their place.
func (t *thread) run() (failure *Error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			if _, stopped := thrown.(coroutineStopped); stopped {
				panic(thrown)
			}
			failure = t.explain(thrown)
			if _, closed := thrown.(vmError); !closed {
				t.closeUpvalues()
			}
		}
	}()
	t.l.Call(t.l.GetTop()-1, lua.MultRet)
	return nil
}

// closeUpvalues lets closures outlive the frames of a failed thread without
// keeping its stack alive. Raising an error is gopher-lua's one way to do that.
func (t *thread) closeUpvalues() {
	defer func() { _ = recover() }()
	t.l.Error(lua.LNil, 0)
}

func (t *thread) collect(fn lua.LValue, args []lua.LValue) ([]lua.LValue, error) {
	t.l.Push(fn)
	for _, arg := range args {
		t.l.Push(arg)
	}
	if failure := t.run(); failure != nil {
		t.describe(failure)
		return nil, failure
	}
	results := arguments(t.l, 1)
	t.release()
	return results, nil
}

// checkCancelled is for library loops, which the VM cannot interrupt.
func (t *thread) checkCancelled() {
	select {
	case <-t.done:
		panic(t.cancellation())
	default:
	}
}

// pace checks for a cancellation at every few thousandth step of a loop.
func pace(l *lua.LState, step int) {
	if step%4096 == 0 {
		threadOf(l).checkCancelled()
	}
}

func (t *thread) cancellation() *Error {
	cause := context.Cause(t.ctx)
	return &Error{Kind: Cancelled, Message: cause.Error(), Cause: cause}
}

// arguments copies l's stack from index first up.
func arguments(l *lua.LState, first int) []lua.LValue {
	values := make([]lua.LValue, max(0, l.GetTop()-first+1))
	for i := range values {
		values[i] = l.Get(first + i)
	}
	return values
}
