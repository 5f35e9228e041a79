package database

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A claim is the right to change the session that all calls share. A call has it
// from its first such change until it ends. Otherwise another call could set its
// own role or tenant, or drop a temporary table, between two of this one's statements.
type claim struct {
	mu    sync.Mutex
	owner *builtin.Call // nil if it is free
	freed chan struct{}
}

func (cl *claim) take(c *builtin.Call) error {
	patience := time.NewTimer(limits.DatabaseLockWait)
	defer patience.Stop()
	for freed := cl.try(c); freed != nil; freed = cl.try(c) {
		select {
		case <-freed:
		case <-c.Done():
			return c.Err()
		case <-patience.C:
			return fmt.Errorf("another call has changed the session's settings or temporary tables, and has not ended in %v\n"+
				"make lasting settings at the top level, and a call's own in transaction(fn)", limits.DatabaseLockWait)
		}
	}
	return nil
}

// try returns nil if c's request has the claim now, or else what to wait for.
func (cl *claim) try(c *builtin.Call) <-chan struct{} {
	cl.mu.Lock()
	defer cl.mu.Unlock()
	if cl.owner != nil {
		if cl.owner.Request == c.Request {
			return nil
		}
		return cl.freed
	}
	cl.owner, cl.freed = c, make(chan struct{})
	free := sync.OnceFunc(func() {
		cl.mu.Lock()
		defer cl.mu.Unlock()
		cl.owner = nil
		close(cl.freed)
	})
	c.Defer(free)
	context.AfterFunc(c.RequestContext(), free) // a call that will not stop must not hold up the others
	return nil
}
