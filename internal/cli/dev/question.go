package dev

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A question waits for the person at the page.
type question struct {
	Number int             `json:"number"` // within its call
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`

	answer chan backend.Answer
}

type answered struct {
	method string
	backend.Answer
}

// ask puts a round of questions to the page, one after another.
func (c *call) ask(ctx context.Context, questions []backend.Question) (answers []backend.Answer, err error) {
	for _, q := range questions {
		answer := backend.Answer{Result: c.server.options.Roots}
		if q.Method != backend.ListRoots {
			if answer, err = c.askPerson(ctx, q); err != nil {
				return nil, err
			}
		}
		answers, c.answers = append(answers, answer), append(c.answers, answered{q.Method, answer})
	}
	return answers, nil
}

func (c *call) askPerson(ctx context.Context, asked backend.Question) (backend.Answer, error) {
	s := c.server
	q := &question{len(c.answers), asked.Method, asked.Params, make(chan backend.Answer, 1)}
	s.mu.Lock()
	c.asking = q
	s.mu.Unlock()
	s.journal.put(c.number, "question", "", q)
	defer s.journal.put(c.number, "question", "", nil)
	select {
	case answer := <-q.answer:
		return answer, nil
	case <-ctx.Done():
		return backend.Answer{}, ctx.Err()
	}
}

type reply struct {
	Call     int             `json:"call"`
	Question int             `json:"question"`
	Result   json.RawMessage `json:"result"`
}

// answer refuses a form that does not fit, so that the person can mend it while the call still waits.
func (s *Server) answer(_ context.Context, r reply) (client.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.calls[r.Call]
	if c == nil || c.asking == nil || c.asking.Number != r.Question {
		return nil, errors.New("the call no longer waits for this answer")
	}
	result := client.ObjectOf(r.Result)
	if form := client.ObjectOf(c.asking.Params)["requestedSchema"]; form != nil && result.Text("action") == "accept" {
		var err error
		if result["content"], err = fit(form, result["content"]); err != nil {
			return nil, err
		}
	}
	c.asking.answer <- backend.Answer{Result: client.Encode(result)}
	c.asking = nil
	return nil, nil
}

// fit checks a filled form, and adds its defaults.
func fit(form, content json.RawMessage) (json.RawMessage, error) {
	doc, _ := builtin.AsDict(value.JSON(form)) // anything else asks for nothing
	compiled, err := schema.Compile(doc)
	if err != nil {
		return content, nil // a mounted server's may be beyond us, and that server checks too
	}
	checked, err := compiled.Arguments(value.JSON(content))
	if err != nil {
		return nil, err
	}
	return value.AppendJSON(nil, checked)
}
