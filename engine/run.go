package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Run serves one request, and returns when it has ended. It is safe for
// concurrent use after Load. Once ctx ends, the outcome means nothing. The
// client may be nil.
func (e *Engine) Run(ctx context.Context, req *backend.Request, client backend.Client) (outcome backend.Outcome) {
	if client == nil {
		client = NoClient{}
	}
	if req.Method == backend.ListResources {
		client = unasked{client}
	}
	defer e.maskOutcome(&outcome)
	o := e.offered()
	req, refusal := o.finder.unwrap(req)
	if refusal != nil {
		return backend.Outcome{Failure: refusal}
	}
	found, ok := o.index.find(req)
	if !ok {
		return notFound(req)
	}
	if !req.Caller.Has(found.scopes) {
		return backend.Outcome{Failure: backend.LacksScopes(backend.Noun(req.Method), req.Name, req.Caller, found.scopes)}
	}
	c, err := builtin.Begin(ctx, found.script, req, e.maskClient(client))
	if err != nil {
		return failure(backend.Failed, err.Error())
	}
	defer c.End()
	defer func() {
		if p := recover(); p != nil {
			c.Write(fmt.Sprintf("panic: %v\n%s", p, debug.Stack()))
			outcome = failure(backend.Panicked, fmt.Sprintf("%s: crash: %v", subject(req), p))
		}
	}()
	if err := prepare(c); err != nil && !e.config.Testing { // a test may load the script as a library
		return e.explain(c, err)
	}
	outcome, err = found.run(c, content.Encoder{Call: c, Features: req.Features, MaxBytes: e.config.MaxResultBytes})
	if err != nil {
		return e.explain(c, err)
	}
	return outcome
}

// unasked is the client of a list, whose result has no room for a question.
type unasked struct{ backend.Client }

func (unasked) Ask(context.Context, []backend.Question) ([]backend.Answer, error) {
	return nil, errors.New("a list cannot ask the client anything")
}

// explain turns an error into the client's message, and tells the author on stderr.
func (e *Engine) explain(c *builtin.Call, err error) backend.Outcome {
	req, message := c.Request, err.Error()
	if c.Err() != nil {
		return failure(backend.Failed, message)
	}
	if _, ok := err.(*registry.ArgumentsError); ok {
		return failure(backend.BadArguments, fmt.Sprintf("invalid arguments for the %s:\n%s", subject(req), message))
	}
	inScript, fromScript := errors.AsType[*builtin.Error](err)
	_, limit := errors.AsType[*builtin.LimitError](err)
	switch {
	case !fromScript && errors.Is(err, registry.ErrNotFound):
		return notFound(req)
	case !fromScript && errors.Is(err, value.ErrTooLarge):
		message = fmt.Sprintf("%s: the result is too large for the limit of %d bytes on a message; return less at a time",
			subject(req), e.config.MaxResultBytes)
	case !fromScript || limit || errors.Is(err, builtin.ErrRecursion):
		message = subject(req) + ": " + message
	}
	var traceback string
	if fromScript && (isDeep(inScript.Traceback) || inScript.Deliberate && inScript.Traceback != "") {
		traceback = "\n" + inScript.Traceback
	}
	if e.config.Testing || req.Method == backend.RunTimer { // their reports show the message
		message += traceback
	} else if use := backend.UseOf(&e.config); use == backend.ForCall || use == backend.ForDev {
		c.Write(strings.TrimPrefix(traceback, "\n"))
	} else {
		c.Write("error: " + message + traceback + "\n")
	}
	outcome := failure(backend.Failed, message)
	if refusal, ok := errors.AsType[*builtin.Refusal](err); ok {
		outcome.Failure.Kind, outcome.Failure.Question = backend.Refused, refusal.Key
	}
	return outcome
}

// isDeep reports whether a traceback says more than the place of its error.
func isDeep(traceback string) bool { return strings.Count(strings.TrimSpace(traceback), "\n") > 1 }

func subject(req *backend.Request) string {
	return fmt.Sprintf("%s %.200q", backend.Noun(req.Method), req.Name)
}

func notFound(req *backend.Request) backend.Outcome {
	return failure(backend.NotFound, "there is no "+subject(req))
}

func failure(kind backend.FailureKind, message string) backend.Outcome {
	return backend.Outcome{Failure: &backend.Failure{Kind: kind, Message: message}}
}
