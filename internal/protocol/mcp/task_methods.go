package mcp

import (
	"bytes"
	"errors"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/protocol/tasks"
)

const tasksExtension = "io.modelcontextprotocol/tasks"

// Tasks returns the server's tasks. Whoever ends the server closes them, before its Backend.
func (s *Server) Tasks() *tasks.Manager { return s.tasks() }

func (p *peer) hasTasks() bool {
	return p.rev.has(stateless) && jsonrpc.IsObject(jsonrpc.Member(jsonrpc.Member(p.capabilities, "extensions"), tasksExtension))
}

func lacksTasks(what string) *jsonrpc.Error {
	return &jsonrpc.Error{
		Code:    CodeMissingCapability,
		Message: what + " needs a client that has the extension " + tasksExtension + ", and this request does not declare it",
		Data:    []byte(`{"requiredCapabilities":{"extensions":{"` + tasksExtension + `":{}}}}`),
	}
}

// withTask answers from another goroutine, since the store may be slow.
func (r *request) withTask(use func(owner, id string) (result []byte, err error)) *jsonrpc.Error {
	if !r.hasTasks() {
		return lacksTasks(r.Method)
	}
	id, invalid := r.stringParam("taskId")
	if invalid != nil {
		return invalid
	}
	go func() {
		defer r.Recover()
		result, err := use(r.sender.Caller.Key(), id)
		if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
			r.Fail(refusal)
		} else if errors.Is(err, tasks.ErrNotFound) {
			r.Fail(jsonrpc.InvalidParams("task %.100q was not found: it may have expired, or ended with a server that had no --task-store", id))
		} else if err != nil {
			r.Fail(jsonrpc.Exception(err.Error()))
		} else if unsent := r.reply(result, notCached); unsent != nil {
			r.Fail(unsent)
		}
	}()
	return nil
}

// checkTaskScopes refuses a caller who could not call the task's tool now.
func (r *request) checkTaskScopes(owner, id string) error {
	s := r.session.server
	if r.sender.Caller == nil || len(s.Directory().Scopes) == 0 {
		return nil
	}
	tool, err := s.tasks().Tool(owner, id)
	if err != nil {
		return err
	}
	if refusal := s.checkScopes(&backend.Request{Method: backend.CallTool, Name: tool, Sender: r.sender}); refusal != nil {
		return refusal
	}
	return nil
}

func (r *request) getTask() *jsonrpc.Error {
	return r.withTask(func(owner, id string) ([]byte, error) {
		if err := r.checkTaskScopes(owner, id); err != nil {
			return nil, err
		}
		t, err := r.session.server.tasks().Get(owner, id)
		if err != nil {
			return nil, err
		}
		result := describeTask(t)
		switch t.Status {
		case tasks.Completed:
			result = result.raw("result", t.Outcome)
		case tasks.Failed:
			result = result.raw("error", t.Outcome)
		case tasks.InputRequired:
			var open object
			for _, q := range t.Questions {
				if q.Answer == nil {
					open = open.raw(q.Key, object{}.text("method", q.Method).raw("params", q.Params).end())
				}
			}
			result = result.raw("inputRequests", open.end())
		}
		return result.end(), nil
	})
}

func describeTask(t *tasks.Task) object {
	const stamp = "2006-01-02T15:04:05.000Z"
	// A client that obeys this learns of the end within a tenth of the task's time.
	interval := min(max(time.Since(t.Created)/10, 100*time.Millisecond), 5*time.Second)
	return object{}.text("taskId", t.ID).text("status", string(t.Status)).optional("statusMessage", t.Message).
		text("createdAt", t.Created.UTC().Format(stamp)).text("lastUpdatedAt", t.Updated.UTC().Format(stamp)).
		number("ttlMs", float64(t.Expires.Sub(t.Created).Milliseconds())).number("pollIntervalMs", float64(interval.Milliseconds()))
}

func (r *request) updateTask() *jsonrpc.Error {
	return r.withTask(func(owner, id string) ([]byte, error) {
		offered := r.Param("inputResponses")
		switch {
		case !jsonrpc.IsObject(offered):
			return nil, jsonrpc.InvalidParams(`%s needs "inputResponses", an object`, r.Method)
		case len(offered) > limits.TaskQuestionBytes:
			return nil, jsonrpc.InvalidParams(`"inputResponses" may hold %d MiB`, limits.TaskQuestionBytes>>20)
		}
		if err := r.checkTaskScopes(owner, id); err != nil {
			return nil, err
		}
		return emptyResult, r.session.server.tasks().Answer(owner, id, func(q tasks.Question) ([]byte, error) {
			answer := jsonrpc.Member(offered, q.Key)
			if answer == nil {
				return nil, nil
			}
			if err := checkAnswer(backend.Question{Key: q.Key, Method: q.Method, Params: q.Params}, answer); err != nil {
				return nil, jsonrpc.InvalidParams("%.100q: %v\nno answer was taken; send them again", q.Key, err)
			}
			return bytes.Clone(answer), nil
		})
	})
}

func (r *request) cancelTask() *jsonrpc.Error {
	return r.withTask(func(owner, id string) ([]byte, error) {
		return emptyResult, r.session.server.tasks().Cancel(owner, id)
	})
}
