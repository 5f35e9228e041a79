package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Call is a request, with what to do about all that the server sends for it.
// Its functions may be nil, and run on the goroutine that called Do.
type Call struct {
	Method string
	Params Object
	// Capabilities and LogLevel replace those of the Options, in a revision that
	// has them on each request.
	Capabilities Object
	LogLevel     *backend.Level
	// Owner says for whom the call is made. On stdio a question or a log does not
	// name its call, so it is delivered only while all calls have one Owner.
	Owner string
	// Tasks lets the server make the call a task, which Do then follows. The call is
	// made in the stateless revision, even after a handshake. Without it, only a
	// tool that requires a task gets one.
	Tasks bool

	// Status hears when the call becomes a task, and then each new status message.
	Status   func(message string)
	Progress func(params Object)
	Log      func(params Object)
	// Ask answers a round of questions, in their order. Its error ends the call.
	Ask func(ctx context.Context, questions []backend.Question) ([]backend.Answer, error)
}

// An outgoing message has what HTTP repeats in headers.
type outgoing struct {
	data      []byte
	method    string
	params    Object
	revision  string
	stateless bool
	request   *pending // nil unless it is one
}

// A pending request waits for its answer.
type pending struct {
	*Call
	number  int
	answer  chan answer
	related chan *message
}

type answer struct {
	result json.RawMessage
	err    error
}

// settle keeps the first answer.
func (p *pending) settle(result json.RawMessage, err error) {
	select {
	case p.answer <- answer{result, err}:
	default:
	}
}

// Request is Do for a request that needs no more than its result.
func (c *Client) Request(ctx context.Context, method string, params Object) (json.RawMessage, error) {
	return c.Do(ctx, Call{Method: method, Params: params})
}

// Do returns the result of a call. The server's refusal is an *Error. When ctx
// ends, the call is cancelled.
func (c *Client) Do(ctx context.Context, call Call) (json.RawMessage, error) {
	params := Object{}
	maps.Copy(params, call.Params)
	for range limits.ServerRounds {
		raw, err := c.exchange(ctx, &call, params)
		if needsTask(err) && !call.Tasks {
			call.Tasks = true
			continue
		}
		if _, stateless := c.revisionOf(&call); err != nil || !stateless {
			return raw, err
		}
		result := ObjectOf(raw)
		if result.Text("resultType") == "task" {
			return task{c, &call, result["taskId"]}.follow(ctx, result)
		}
		if result.Text("resultType") != "input_required" {
			return raw, nil
		}
		if params["inputResponses"], err = c.answerRound(ctx, &call, result.Object("inputRequests")); err != nil {
			return nil, err
		}
		if params["requestState"] = result["requestState"]; result["requestState"] == nil {
			delete(params, "requestState")
		}
	}
	return nil, fmt.Errorf("the server still asks for input after %d rounds", limits.ServerRounds)
}

func (c *Client) revisionOf(call *Call) (name string, stateless bool) {
	if call.Tasks {
		return statelessRevision, true
	}
	return c.Revision, c.stateless
}

func (c *Client) answerRound(ctx context.Context, call *Call, asked Object) (json.RawMessage, error) {
	var questions []backend.Question
	for _, key := range slices.Sorted(maps.Keys(asked)) {
		q := asked.Object(key)
		questions = append(questions, question(key, q.Text("method"), q["params"]))
	}
	answers, err := c.ask(ctx, call, questions)
	responses := Object{}
	for i := 0; i < len(answers) && err == nil; i++ {
		if responses[questions[i].Key] = answers[i].Result; answers[i].Error != "" {
			err = errors.New(answers[i].Error) // a round has no way to refuse one question
		}
	}
	if err != nil {
		return nil, err
	}
	return Encode(responses), nil
}

func question(key, method string, params []byte) backend.Question {
	if len(params) == 0 || params[0] != '{' {
		params = []byte("{}")
	}
	return backend.Question{Key: key, Method: method, Params: params}
}

// ask puts questions to the call, which may be nil, or else to the Options.
func (c *Client) ask(ctx context.Context, call *Call, questions []backend.Question) ([]backend.Answer, error) {
	if call != nil && call.Ask != nil {
		return call.Ask(ctx, questions)
	}
	answers := make([]backend.Answer, len(questions))
	for i, q := range questions {
		if c.options.Answer != nil {
			answers[i] = c.options.Answer(ctx, q)
		} else {
			answers[i].Error = "nobody can answer " + q.Method + " now"
		}
	}
	return answers, nil
}

// exchange sends one request and waits for its response.
func (c *Client) exchange(ctx context.Context, call *Call, params Object) (json.RawMessage, error) {
	if err := errors.Join(c.Err(), ctx.Err()); err != nil {
		return nil, fmt.Errorf("%s: %w", call.Method, err)
	}
	p := &pending{Call: call, answer: make(chan answer, 1), related: make(chan *message, limits.ServerBacklog)}
	c.mu.Lock()
	c.lastID++
	p.number = c.lastID
	id := strconv.Itoa(p.number)
	c.pending[id] = p
	c.mu.Unlock()
	defer c.forget(id)

	wanted, unwanted := context.WithCancel(c.life)
	defer unwanted()
	params = c.withMeta(call, params, id)
	revision, stateless := c.revisionOf(call)
	c.transport.send(wanted, &outgoing{
		data:   Encode(message{JSONRPC: "2.0", ID: []byte(id), Method: call.Method, Params: Encode(params)}),
		method: call.Method, params: params, revision: revision, stateless: stateless, request: p,
	})
	for {
		select {
		case m := <-p.related:
			if err := c.relate(ctx, call, m); err != nil {
				c.cancel(id, call)
				return nil, err
			}
		case a := <-p.answer:
			for len(p.related) > 0 { // they came first
				if m := <-p.related; m.ID == nil {
					_ = c.relate(ctx, call, m) // only a question fails
				} else {
					go c.answerAside(m)
				}
			}
			return a.result, a.err
		case <-ctx.Done():
			c.cancel(id, call)
			return nil, fmt.Errorf("%s: %w", call.Method, context.Cause(ctx))
		case <-c.Done():
			p.settle(nil, fmt.Errorf("%w before it answered %s", c.Err(), call.Method))
		}
	}
}

func (c *Client) forget(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pending, id)
}

// withMeta adds what the revision wants in "_meta". The caller's own members win.
func (c *Client) withMeta(call *Call, params Object, id string) Object {
	meta := Object{}
	if call.Progress != nil {
		meta["progressToken"] = []byte(id)
	}
	if revision, stateless := c.revisionOf(call); stateless {
		meta[metaPrefix+"protocolVersion"], meta[metaPrefix+"clientInfo"] = Encode(revision), c.ownInfo()
		if meta[metaPrefix+"clientCapabilities"] = c.ownCapabilities(); call.Capabilities != nil {
			meta[metaPrefix+"clientCapabilities"] = Encode(call.Capabilities)
		}
		if call.Tasks {
			meta[metaPrefix+"clientCapabilities"] = withTasks(meta[metaPrefix+"clientCapabilities"])
		}
		level := c.options.LogLevel
		if call.LogLevel != nil {
			level = *call.LogLevel
		}
		if level != backend.LevelOff {
			meta[metaPrefix+"logLevel"] = Encode(level.String())
		}
	}
	if len(meta) > 0 {
		maps.Copy(meta, params.Object("_meta"))
		params = maps.Clone(params)
		params["_meta"] = Encode(meta)
	}
	return params
}

// cancel tells the server that nobody waits for a request. On stateless HTTP the
// end of its stream says so.
func (c *Client) cancel(id string, call *Call) {
	if call.Method == "initialize" || call.Method == "server/discover" {
		return // nothing may come before the handshake
	}
	c.mu.Lock()
	c.silent = c.silent || call.Method != "subscriptions/listen"
	if call.Ask != nil || call.Log != nil {
		c.givenUp = append(c.recentlyGivenUp(), givenUp{id, call.Owner, time.Now()})
	}
	c.mu.Unlock()
	_, stateless := c.revisionOf(call)
	if _, isHTTP := c.transport.(*overHTTP); !isHTTP || !stateless {
		go c.post(c.life, message{Method: "notifications/cancelled", Params: Encode(Object{"requestId": []byte(id)})})
	}
}

// post sends a notification or a response.
func (c *Client) post(ctx context.Context, m message) {
	m.JSONRPC = "2.0"
	c.mu.Lock()
	revision := c.Revision
	c.mu.Unlock()
	c.transport.send(ctx, &outgoing{data: Encode(m), method: m.Method, revision: revision})
}
