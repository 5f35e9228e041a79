package elsewhere

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// The error codes of another server that mean something here.
const (
	codeMissingResource   = -32002
	codeMissingCapability = -32021
	codeUnknownMethod     = -32601
	codeInvalidParams     = -32602
)

// questionMethods are the only questions that pass through, by the capability that each needs.
func questionMethods() map[string]string {
	return map[string]string{"elicitation": backend.Elicit, "sampling": backend.Sample, "roots": backend.ListRoots}
}

// use runs fn on a connection while other calls run. A request is sent again
// only if the server says that it did not run.
func (u *upstream) use(c *builtin.Call, fn func(*client.Client) error) error {
	return c.Wait(func() error {
		for again := true; ; again = false {
			connection, err := u.connection(c)
			if err != nil {
				return err
			}
			switch err = u.using(connection, fn); {
			case err == nil:
				return nil
			case errors.Is(err, client.ErrExpired) && again:
			case connection.Err() != nil:
				return fmt.Errorf("%w\nthe request may have had its effects; the next one starts the server again", u.blame(err))
			default:
				return fmt.Errorf("%s: %w", u.label, err)
			}
		}
	})
}

// request sends one request for c, whose client gets the progress, logs and questions.
func (u *upstream) request(c *builtin.Call, method string, params client.Object) (result client.Object, err error) {
	r := &relay{Call: c}
	err = u.use(c, func(connection *client.Client) error {
		raw, err := connection.Do(c, r.call(method, params))
		result = client.ObjectOf(raw)
		return err
	})
	if err != nil {
		return nil, r.explain(err)
	}
	return result, nil
}

// A relay stands between one request to an upstream and the call that made it.
type relay struct {
	*builtin.Call
	refusal *builtin.Refusal // the last
}

func (r *relay) call(method string, params client.Object) client.Call {
	call := client.Call{Method: method, Params: params, Capabilities: client.Object{}, LogLevel: new(backend.LevelOff)}
	if r.Loading() {
		return call
	}
	req := r.Request
	call.Owner, call.LogLevel, call.Ask, call.Log = req.Caller.Key()+string(req.Client), &req.LogLevel, r.ask, r.log
	if req.WantsProgress {
		call.Progress = func(params client.Object) {
			r.Client.Progress(client.ProgressOf(params))
			_ = r.Work(r.Pace) // it fails once the call is stopped, which ends the request too
		}
	}
	theirs := client.ObjectOf(req.Capabilities)
	for name := range questionMethods() {
		if theirs[name] != nil {
			call.Capabilities[name] = theirs[name]
		}
	}
	// The rest of "_meta" is between the client and us, and may hold its credentials.
	trace, meta := client.Object{}, client.ObjectOf(req.Meta)
	for _, name := range []string{"traceparent", "tracestate"} {
		if meta[name] != nil {
			trace[name] = meta[name]
		}
	}
	if len(trace) > 0 {
		params["_meta"] = client.Encode(trace)
	}
	return call
}

func logOf(params client.Object) (backend.Level, string) {
	level, _ := backend.ParseLevel(params.Text("level"))
	return cmp.Or(level, backend.LevelInfo), cmp.Or(params.Text("data"), string(params["data"]))
}

func (r *relay) log(params client.Object) {
	if level, message := logOf(params); r.Request.LogLevel != backend.LevelOff && level >= r.Request.LogLevel {
		r.Client.Log(level, message)
		_ = r.Work(r.Pace) // as for progress
	}
}

// ask puts a round of questions as a script would, so that they travel together.
func (r *relay) ask(_ context.Context, questions []backend.Question) ([]backend.Answer, error) {
	answers := make([]backend.Answer, len(questions))
	return answers, r.Work(func() error {
		return r.Parallel(len(questions), len(questions), func(branch *builtin.Call, i int) error {
			q := questions[i]
			if q.Method != backend.Elicit && q.Method != backend.Sample && q.Method != backend.ListRoots {
				answers[i].Error = fmt.Sprintf("%.80s is not a question that a client answers", q.Method)
				return nil
			}
			result, err := branch.Ask(q.Key, q.Method, value.JSON(q.Params))
			if refusal, ok := errors.AsType[*builtin.Refusal](err); ok {
				r.refusal, answers[i].Error = refusal, refusal.Reason // branches take turns
				return nil
			}
			answers[i].Result = result
			return err
		})
	})
}

// explain turns a failure for want of an answer into the refusal that a script's own question would get.
func (r *relay) explain(err error) error {
	theirs, fromServer := errors.AsType[*client.Error](err)
	if r.refusal != nil && !fromServer && r.Err() == nil {
		return r.refusal
	}
	if !fromServer || theirs.Code != codeMissingCapability || r.Loading() {
		return err
	}
	needed, offered := client.ObjectOf(theirs.Data).Object("requiredCapabilities"), client.ObjectOf(r.Request.Capabilities)
	for name, method := range questionMethods() {
		if needed[name] != nil && offered[name] == nil {
			_, refusal := r.Ask("", method, value.Dict{}) // it never reaches a client that lacks the capability
			return cmp.Or(refusal, err)
		}
	}
	return err
}
