package mcp

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// takeOffer answers question i from what the client has sent, if that will do.
func (a *asking) takeOffer(i int) bool {
	q := a.round[i]
	// A call that runs again may ask something else, which an old "yes" must not answer.
	if seen, ok := a.asked[q.Key]; ok && !bytes.Equal(seen, digestOf(q)) {
		delete(a.accepted, q.Key)
		return false
	}
	for _, result := range [][]byte{a.accepted[q.Key], jsonrpc.Member(a.offered, q.Key)} {
		if result != nil && checkAnswer(q, result) == nil {
			result = bytes.Clone(result)
			a.accepted[q.Key], a.asked[q.Key], a.answers[i].Result = result, digestOf(q), result
			return true
		}
	}
	return false
}

func digestOf(q backend.Question) []byte {
	sum := sha256.Sum256(slices.Concat([]byte(q.Method), q.Params))
	return sum[:sha256.Size/2]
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
			a.asked[q.Key] = digestOf(q)
			open = open.raw(q.Key, object{}.text("method", q.Method).raw("params", q.Params).end())
		}
	}
	carried := 0
	for key, digest := range a.asked {
		carried += 2*len(key) + len(digest) + len(a.accepted[key])
	}
	st := state{Ticket: a.ticket, Expires: time.Now().Add(limits.RequestStateLife), Answers: a.accepted, Asked: a.asked}
	if carried > limits.CarriedAnswerBytes {
		st.Answers, st.Asked, st.Partial = nil, nil, true
	}
	result := object{}.raw("inputRequests", open.end()).text("requestState", c.server.sealer.seal(st, binding))
	evicted := c.server.parked.add(a.ticket, c.job.Caller.Key(), c, c.size+len(open)+carried)
	c.mu.Unlock()

	for _, old := range evicted {
		old.Cancel()
	}
	if err := r.reply(result.end(), inputRequired); err != nil {
		c.Cancel()
		r.Fail(err)
	}
}

// Continues reports whether a stateless request starts no work: it follows a task,
// or is the first to bring the answers that a call waits for.
func (s *Server) Continues(m *jsonrpc.Message, caller *backend.Caller) bool {
	job, nameParam := backend.Request{Sender: backend.Sender{Caller: caller}}, "name"
	switch m.Method {
	case "tasks/get", "tasks/update", "tasks/cancel":
		return true
	case "tools/call":
		job.Method = backend.CallTool
	case "prompts/get":
		job.Method = backend.GetPrompt
	case "resources/read":
		job.Method, nameParam = backend.ReadResource, "uri"
	default:
		return false
	}
	sealed, ok := jsonrpc.String(m.Param("requestState"))
	if !ok {
		return false
	}
	job.Name, _ = jsonrpc.String(m.Param(nameParam))
	job.Arguments = m.Param("arguments")
	st, err := s.sealer.open(sealed, bindingOf(&job))
	return err == nil && s.parked.expect(st.Ticket)
}

// retry serves a request that brings answers. It wakes the parked call if that is still
// here; otherwise it runs c from the start, if the function is safe to run twice.
func (c *call) retry() *jsonrpc.Error {
	r := c.request
	offered, err := r.objectParam("inputResponses")
	if err != nil {
		return err
	}
	c.asking = newAsking(offered)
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
	if err := c.server.checkScopes(&c.job); err != nil {
		return err // the call stays parked, for a caller who steps up
	}
	if parked := c.server.parked.take(st.Ticket); parked != nil && parked.wake(r, offered) {
		return nil
	}
	const gone = ": the call that asked is gone (it was answered already, the server restarted, or another replica has it), "
	switch {
	case !c.repeatable():
		c.fail(r, &backend.Failure{Message: c.job.Name + gone + "and the tool is not read_only or idempotent, so it was not run again. What it did before asking stands"})
	case st.Partial:
		c.fail(r, &backend.Failure{Message: c.job.Name + gone + "and its earlier answers were too large to keep. Call it again from the start"})
	default:
		maps.Copy(c.asking.accepted, st.Answers)
		maps.Copy(c.asking.asked, st.Asked)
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
	if c.job.Method != backend.CallTool {
		return true
	}
	isSet := func(hint *bool) bool { return hint != nil && *hint }
	return slices.ContainsFunc(c.server.Catalog().Tools, func(t backend.Tool) bool {
		return t.Name == c.job.Name && (isSet(t.ReadOnly) || isSet(t.Idempotent))
	})
}
