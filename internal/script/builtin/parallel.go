package builtin

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// Parallel calls run for each index below n, at most width at once, each on a
// branch of c that holds the turn. The first error stops the rest.
//
// Branches take turns in Starlark too, giving way when they wait: they can
// share a closure's unfrozen lists and dicts.
func (c *Call) Parallel(n, width int, run func(branch *Call, i int) error) error {
	if len(c.branch) == limits.ParallelDepth {
		return &LimitError{fmt.Sprintf("recursion: parallel is nested more than %d deep", limits.ParallelDepth)}
	}
	if width = min(width, n); width == 0 {
		return nil
	}
	turn := c.turn
	if turn == nil {
		turn = NewTurn()
	}
	ctx, stop := context.WithCancelCause(c.Context)
	defer stop(nil)

	var next, working atomic.Int64
	working.Store(int64(width))
	c.shared.fork(width)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			branch := &Call{
				Context: ctx, Script: c.Script, Request: c.Request, Client: c.Client,
				turn: turn, branch: append(slices.Clone(c.branch), i), muted: c.muted, shared: c.shared,
			}
			branch.runBranch(stop, func() error { return run(branch, i) })
		}
		if working.Add(-1) > 0 { // the last one hands its place back to c
			c.idle()
		}
	}
	return c.Wait(func() error {
		var all sync.WaitGroup
		for range width {
			all.Go(work)
		}
		all.Wait()
		return context.Cause(ctx)
	})
}

func (c *Call) runBranch(stop context.CancelCauseFunc, run func() error) {
	if !c.takeTurn(c) {
		return
	}
	defer c.giveTurn()
	c.shared.active.Store(c)
	defer func() {
		if p := recover(); p != nil {
			stop(&LimitError{fmt.Sprintf("crash: %v", p)})
		}
	}()
	if err := run(); err != nil {
		stop(err)
	}
}

// RequestContext is that of the whole request, which outlasts a branch's.
func (c *Call) RequestContext() context.Context { return c.shared.ctx }

// Within reports whether c is outer, or a branch of it at any depth.
func (c *Call) Within(outer *Call) bool {
	return c.shared == outer.shared && len(c.branch) >= len(outer.branch) && slices.Equal(c.branch[:len(outer.branch)], outer.branch)
}
