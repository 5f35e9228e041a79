package star

import (
	"fmt"
	"runtime"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

const (
	// stepsPerPoll is how often running code looks at its context. Polling
	// spares each call a goroutine or a callback.
	stepsPerPoll = 64
	threadKey    = pyval.HostKey
)

// A thread runs the Starlark code of one builtin.Call.
type thread struct {
	starlark.Thread
	program *program
	call    *builtin.Call
	args    starlark.Tuple // reused by each CallNamed
	stopped error          // why it was cancelled

	// The last error that went out to a builtin, in both forms. If the builtin
	// hands it back, it need not be converted again at each level of a deep stack.
	lastEval  *starlark.EvalError
	lastError *builtin.Error
}

var threads = sync.Pool{New: func() any {
	t := new(thread)
	t.SetLocal(threadKey, t)
	t.Load = loadLibrary
	t.OnMaxSteps = func(*starlark.Thread) { t.poll() }
	return t
}}

func threadOf(t *starlark.Thread) *thread { return t.Local(threadKey).(*thread) }

// onThread calls run with c's thread, which it borrows if c has none yet.
func (p *program) onThread(c *builtin.Call, run func(*thread) error) (err error) {
	t, nested := c.Thread.(*thread)
	if !nested {
		t = threads.Get().(*thread)
		t.program, t.call, c.Thread = p, c, t
		t.SetMaxExecutionSteps(t.Steps + stepsPerPoll)
		defer func() {
			t.release()
			if reason := recover(); reason != nil {
				err = allocationError(reason)
			}
		}()
	}
	if err := run(t); err != nil {
		return t.scriptError(err)
	}
	return nil
}

func (t *thread) release() {
	t.call.Thread = nil
	t.program, t.call, t.stopped, t.lastEval, t.lastError = nil, nil, nil, nil, nil
	t.Uncancel()
	threads.Put(t)
}

// allocationError explains the panic of list(range(1 << 62)), and passes on any other.
func allocationError(reason any) error {
	if e, ok := reason.(runtime.Error); !ok || !strings.Contains(e.Error(), "slice: ") {
		panic(reason)
	}
	limit := &builtin.LimitError{Message: pyval.TooLarge}
	return &builtin.Error{Message: limit.Message, Cause: limit}
}

// poll stops a thread that is cancelled or too deep. Every call takes a step,
// so it comes back in time to see the first call past the limit.
func (t *thread) poll() {
	room := limits.StarlarkCallDepth - t.CallStackDepth()
	t.SetMaxExecutionSteps(t.Steps + uint64(min(stepsPerPoll, max(room, 0)+1)))
	err := t.call.Err()
	if err == nil && room < 0 {
		err = &builtin.LimitError{Message: fmt.Sprintf(
			"recursion: calls are nested more than %d deep\nlook for a function that calls itself without end, or write a while loop",
			limits.StarlarkCallDepth)}
	}
	if err != nil && t.stopped == nil {
		t.stopped = err
		t.Cancel(err.Error())
	}
}

func (t *thread) Caller() backend.Position {
	for depth := range t.CallStackDepth() {
		if pos := t.CallFrame(depth).Pos; pos.Line > 0 {
			return positionOf(pos)
		}
	}
	return backend.Position{}
}
