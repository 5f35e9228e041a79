// Package observe reports on calls: in a log, and as Prometheus metrics.
package observe

import (
	"bytes"
	"io"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// A Backend is another Backend whose calls are reported.
type Backend struct {
	backend.Backend
	Log     io.Writer // may be nil; takes one line a Write, and must not block
	Metrics *Metrics  // may be nil

	known atomic.Pointer[directory]
}

type directory struct {
	*backend.Directory
	of *backend.Catalog
}

// An outcome is how a call ended.
type outcome string

const (
	succeeded outcome = "ok"
	failed    outcome = "error"
	invalid   outcome = "invalid"
	notFound  outcome = "not_found"
	forbidden outcome = "forbidden"
	cancelled outcome = "cancelled"
)

// A subject is what a call was for. Its name is always a declared one, or empty,
// so that no client's text reaches a log or a label.
type subject struct{ kind, name string }

const toolKind = "tool"

// Start implements backend.Backend.
func (b *Backend) Start(req *backend.Request, l backend.Listener) backend.Running {
	what := b.subjectOf(req)
	if what.kind == "" {
		return b.Backend.Start(req, l)
	}
	c := &watchedCall{Listener: l, observer: b, subject: what, caller: req.Caller, began: time.Now()}
	b.Metrics.begin()
	return watchedRun{b.Backend.Start(req, c), c}
}

func (b *Backend) subjectOf(req *backend.Request) (s subject) {
	catalog, d := b.Catalog(), b.known.Load()
	if d == nil || d.of != catalog {
		d = &directory{backend.NewDirectory(catalog), catalog}
		b.known.Store(d)
	}
	switch req.Method {
	case backend.CallTool:
		if s.kind = toolKind; d.Tool(req.Name) != nil {
			s.name = req.Name
		}
		if catalog.Search && backend.IsIndirect(req) && d.Tool(backend.NamedTool(req)) != nil {
			s.name = backend.NamedTool(req)
		}
	case backend.GetPrompt:
		if s.kind = "prompt"; d.Prompt(req.Name) != nil {
			s.name = req.Name
		}
	case backend.ReadResource:
		s.kind = "resource"
		if r := d.Resource(req.Name); r != nil {
			s.name = r.URI // the template, since the URI holds the arguments
		}
	default:
	}
	return s
}

type watchedCall struct {
	backend.Listener
	subject
	observer *Backend
	caller   *backend.Caller
	began    time.Time
	ended    atomic.Bool
}

// WhenRoom implements backend.Pacer.
func (c *watchedCall) WhenRoom(proceed func()) {
	if pacer, ok := c.Listener.(backend.Pacer); ok {
		pacer.WhenRoom(proceed)
	} else {
		proceed()
	}
}

func (c *watchedCall) Done(o backend.Outcome) {
	c.end(outcomeOf(o))
	c.Listener.Done(o)
}

func (c *watchedCall) end(how outcome) {
	if c.ended.Swap(true) {
		return
	}
	took := time.Since(c.began)
	c.observer.Metrics.end(c.subject, how, took)
	if log := c.observer.Log; log != nil {
		_, _ = log.Write(c.logLine(how, took)) // there is nowhere to report a failure
	}
}

func outcomeOf(o backend.Outcome) outcome {
	switch {
	case o.Failure == nil && bytes.Contains(o.Result, []byte(`"isError":true`)) && string(jsonrpc.Member(o.Result, "isError")) == "true":
		return failed
	case o.Failure == nil:
		return succeeded
	case o.Failure.Kind == backend.BadArguments:
		return invalid
	case o.Failure.Kind == backend.NotFound:
		return notFound
	case o.Failure.Kind == backend.Forbidden:
		return forbidden
	}
	return failed
}

type watchedRun struct {
	backend.Running
	call *watchedCall
}

func (r watchedRun) Cancel() {
	r.call.end(cancelled)
	r.Running.Cancel()
}
