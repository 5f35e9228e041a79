package mcp

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// knownRoots is what a client with a handshake last said of its roots. A script
// may want them in every call.
type knownRoots struct {
	mu      sync.Mutex
	changes int            // how often the client has said that they changed
	answer  backend.Answer // open if the client must be asked; an error while it owes an answer
}

var errNoRoots = errors.New("the client did not list its roots in time")

func (k *knownRoots) get() (_ backend.Answer, changes int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.answer, k.changes
}

func (k *knownRoots) forget() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.answer, k.changes = backend.Answer{}, k.changes+1
}

// set does nothing if the roots have changed since they were asked for.
func (k *knownRoots) set(answer backend.Answer, changes int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if changes == k.changes {
		k.answer = answer
	}
}

// giveUp notes that the client owes an answer, and reports whether that is news.
func (k *knownRoots) giveUp(changes int) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if changes != k.changes || !isOpen(k.answer) {
		return false
	}
	k.answer.Error = errNoRoots.Error()
	return true
}

// askForRoots answers question i with what is known, or else asks the client. It needs c.mu.
func (c *call) askForRoots(r *request, a *asking, i int) error {
	known, q := &r.session.roots, a.round[i]
	answer, changes := known.get()
	if a.answers[i] = answer; !isOpen(answer) {
		return nil
	}
	// The roots of a client that does not report changes can only be asked for again.
	reportsChanges := string(jsonrpc.Member(jsonrpc.Member(r.capabilities, "roots"), "listChanged")) == "true"
	var settled atomic.Bool
	var timer atomic.Pointer[time.Timer]
	id, err := r.Call(q.Method, q.Params, func(result []byte, err error) {
		if t := timer.Load(); t != nil {
			t.Stop()
		}
		inTime, kept := !settled.Swap(true), backend.Answer{}
		if reportsChanges && err == nil && checkAnswer(q, result) == nil {
			kept.Result = bytes.Clone(result)
		}
		if known.set(kept, changes); inTime {
			c.answered(i, result, err)
		}
	})
	if err != nil {
		return err
	}
	a.sent = append(a.sent, id)
	timer.Store(time.AfterFunc(limits.RootsTimeout, func() {
		c.mu.Lock()
		waiting := c.request != nil && !settled.Swap(true)
		if waiting && known.giveUp(changes) {
			// This request outlives its call, so that a late answer still counts.
			a.sent = slices.DeleteFunc(a.sent, func(other string) bool { return other == id })
			c.server.warn("warning: %v, so mcp.roots fails until it does", errNoRoots)
		}
		c.mu.Unlock()
		if waiting {
			c.answered(i, nil, errNoRoots)
		}
	}))
	return nil
}
