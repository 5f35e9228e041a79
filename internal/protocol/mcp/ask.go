package mcp

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// asking is the state of a call that has questions. It is guarded by the call's lock.
type asking struct {
	round   []backend.Question // the questions that the script waits on
	answers []backend.Answer   // for round; the zero Answer is still open
	missing map[string]string  // by key, the capability that a question lacked

	// With a handshake, a question is a request of ours.
	sent []string // ids

	// On a stateless revision, it is a result, and the answer comes with the next request.
	offered  []byte            // that request's inputResponses
	accepted map[string][]byte // by key, every answer that the script has been given
	asked    map[string][]byte // by key, the digest of the question that the client saw
	ticket   string            // names the call while it is parked
}

func newAsking(offered []byte) *asking {
	return &asking{offered: offered, accepted: map[string][]byte{}, asked: map[string][]byte{}}
}

func isOpen(a backend.Answer) bool { return a.Result == nil && a.Error == "" }

func (c *call) Ask(questions []backend.Question) {
	round := make([]backend.Question, len(questions))
	for i, q := range questions {
		q.Params = bytes.Clone(q.Params)
		round[i] = q
	}
	c.mu.Lock()
	if c.asking == nil {
		c.asking = newAsking(nil)
	}
	c.asking.round, c.asking.answers, c.asking.sent = round, make([]backend.Answer, len(round)), nil
	started := c.running != nil
	c.mu.Unlock()
	if started {
		c.advance()
	}
}

// advance takes the round as far as it can go: to the client, or back to the script.
func (c *call) advance() {
	c.mu.Lock()
	r, a := c.request, c.asking
	if r == nil {
		c.mu.Unlock()
		return
	}
	defer r.Recover()
	open := func() int {
		defer c.mu.Unlock()
		return c.putQuestions(r, a)
	}()
	switch {
	case open == 0:
		c.running.Answer(a.answers)
	case r.rev.has(stateless):
		c.park(r)
	}
}

// putQuestions needs c.mu, and returns how many questions remain open.
func (c *call) putQuestions(r *request, a *asking) (open int) {
	for i, q := range a.round {
		if !isOpen(a.answers[i]) || a.takeOffer(i) {
			continue
		}
		err := c.checkQuestion(&r.peer, q)
		switch {
		case err != nil || !r.rev.has(handshake):
		case q.Method == backend.ListRoots:
			err = c.askForRoots(r, a, i)
		default:
			var id string
			id, err = r.Call(q.Method, asRequest(q), func(result []byte, err error) { c.answered(i, result, err) })
			a.sent = append(a.sent, id)
		}
		if err != nil {
			a.answers[i].Error = err.Error()
		} else if isOpen(a.answers[i]) {
			open++
		}
	}
	return open
}

func (c *call) checkQuestion(p *peer, q backend.Question) error {
	if c.job.Method == backend.CompletePrompt || c.job.Method == backend.CompleteResource {
		return errors.New("a completion cannot ask the client anything")
	}
	capability, ok := capabilityFor(q, p)
	if !ok {
		if c.asking.missing == nil {
			c.asking.missing = map[string]string{}
		}
		c.asking.missing[q.Key] = capability
		return fmt.Errorf("the client cannot answer this: it lacks the %s capability", capability)
	}
	if !p.rev.has(multipleChoice) && asksForList(q) {
		return fmt.Errorf("the client speaks revision %s, whose forms cannot ask for a list", p.rev.name)
	}
	return nil
}

// answered takes the client's response to our request for question i.
func (c *call) answered(i int, result []byte, err error) {
	c.mu.Lock()
	a := c.asking
	if c.request == nil {
		c.mu.Unlock()
		return
	}
	var refusal *jsonrpc.Error
	if errors.As(err, &refusal) {
		err = fmt.Errorf("the client refused: %w", err)
	} else if err == nil {
		err = checkAnswer(a.round[i], result)
	}
	if err != nil {
		a.answers[i].Error = err.Error()
	} else {
		a.answers[i].Result = result
	}
	answers, whole := a.answers, true
	for _, answer := range answers {
		whole = whole && !isOpen(answer)
	}
	c.mu.Unlock()
	if whole {
		c.running.Answer(answers)
	}
}

// abandon lets go of a call that has ended. r is nil if the call was parked.
func (a *asking) abandon(s *Server, r *request) {
	s.parked.take(a.ticket)
	a.ticket = ""
	if r == nil {
		return
	}
	for _, id := range a.sent {
		if !r.session.conn.Forget(id) {
			continue
		}
		params := object{}.raw("requestId", []byte(id)).text("reason", "the call that asked has ended").end()
		if !r.Notify("notifications/cancelled", params) {
			r.session.notify("notifications/cancelled", params)
		}
	}
}

// lacking returns the data of a missing-capability error, or nil if the
// question failed for another reason.
func (a *asking) lacking(key string) []byte {
	capability, ok := a.missing[key]
	if !ok {
		return nil
	}
	return object{}.raw("requiredCapabilities", asCapabilities(capability)).end()
}
