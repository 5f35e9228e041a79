package mcp

import (
	"bytes"
	"crypto/rand"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/decl"
	"github.com/mcpscript/mcpscript/internal/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// takeOffer answers question i from what the client has sent, if that will do.
func (a *asking) takeOffer(i int) bool {
	q := a.round[i]
	for _, result := range [][]byte{a.accepted[q.Key], jsonrpc.Member(a.offered, q.Key)} {
		if result != nil && checkAnswer(q, result) == nil {
			if a.accepted == nil {
				a.accepted = map[string][]byte{}
			}
			result = bytes.Clone(result)
			a.accepted[q.Key], a.answers[i].Result = result, result
			return true
		}
	}
	return false
}

// park answers r with the open questions, and keeps the call for the next request.
func (c *call) park(r *request) {
	c.running.Park()
	binding := bindingOf(&c.job)
	c.mu.Lock()
	if c.request != r {
		c.mu.Unlock()
		return
	}
	a := c.asking
	c.request, a.offered, a.ticket = nil, nil, rand.Text()
	var open object
	for i, q := range a.round {
		if isOpen(a.answers[i]) {
			open = open.raw(q.Key, object{}.text("method", q.Method).raw("params", q.Params).end())
		}
	}
	carried := 0
	for key, result := range a.accepted {
		carried += len(key) + len(result)
	}
	st := state{Ticket: a.ticket, Expires: time.Now().Add(limits.RequestStateLife), Answers: a.accepted}
	if carried > limits.CarriedAnswerBytes {
		st.Answers, st.Partial = nil, true
	}
	result := object{}.raw("inputRequests", open.end()).text("requestState", c.server.sealer.seal(st, binding))
	evicted := c.server.parked.add(a.ticket, c, c.size+len(open)+carried)
	c.mu.Unlock()

	for _, old := range evicted {
		old.Cancel()
	}
	if err := r.reply(result.end(), inputRequired); err != nil {
		c.Cancel()
		r.Fail(err)
	}
}

// retry serves a request that brings answers. It wakes the parked call if that
// is still here; otherwise c runs in its place, where running twice is safe.
func (c *call) retry() *jsonrpc.Error {
	r := c.request
	offered, err := r.objectParam("inputResponses")
	if err != nil {
		return err
	}
	c.asking = &asking{offered: offered}
	if r.Param("requestState") == nil {
		c.start()
		return nil
	}
	sealed, err := r.stringParam("requestState")
	if err != nil {
		return err
	}
	st, err := c.server.sealer.open(sealed, bindingOf(&c.job))
	if err != nil {
		return err
	}
	if parked := c.server.parked.take(st.Ticket); parked != nil && parked.wake(r, offered) {
		return nil
	}
	const gone = ": the call that asked is gone (it was answered already, the server restarted, or another replica has it), "
	switch {
	case !c.repeatable():
		c.fail(r, &decl.Failure{Message: c.job.Name + gone + "and the tool is not read_only or idempotent, so it was not run again. What it did before asking stands"})
	case st.Partial:
		c.fail(r, &decl.Failure{Message: c.job.Name + gone + "and its earlier answers were too large to keep. Call it again from the start"})
	default:
		c.asking.accepted = st.Answers
		c.start()
	}
	return nil
}

// wake hands a parked call to the request that brings its answers.
func (c *call) wake(r *request, offered []byte) bool {
	c.mu.Lock()
	if c.asking.ticket == "" {
		c.mu.Unlock()
		return false
	}
	c.request, c.progress = r, noProgress
	c.asking.offered, c.asking.ticket = offered, ""
	c.mu.Unlock()
	r.OnCancel(c)
	c.advance()
	return true
}

func (c *call) repeatable() bool {
	if c.job.Method != decl.CallTool {
		return true
	}
	isSet := func(hint *bool) bool { return hint != nil && *hint }
	return slices.ContainsFunc(c.server.Catalog().Tools, func(t decl.Tool) bool {
		return t.Name == c.job.Name && (isSet(t.ReadOnly) || isSet(t.Idempotent))
	})
}
