package mcp

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// A listing is a resources/list that asks each template in turn for the
// resources behind it. It is their backend.Listener.
type listing struct {
	request *request

	mu        sync.Mutex
	found     []backend.Resource
	templates []backend.Resource // those not yet asked
	running   []backend.Running
	cancelled bool
}

func (r *request) startListing(plain, templates []backend.Resource) {
	l := &listing{request: r, found: plain, templates: templates}
	r.OnCancel(l)
	l.next()
}

func (l *listing) next() {
	r := l.request
	l.mu.Lock()
	templates, cancelled := l.templates, l.cancelled
	l.templates = templates[min(1, len(templates)):]
	l.mu.Unlock()
	if cancelled {
		return
	}
	if len(templates) == 0 {
		l.reply()
		return
	}
	job := r.newCall(backend.ListResources, templates[0].URI, nil).job
	job.WantsProgress = false // the reports of several functions would not add up
	running := r.session.server.backend.Start(&job, l)
	l.mu.Lock()
	l.running, cancelled = append(l.running, running), l.cancelled
	l.mu.Unlock()
	if cancelled {
		running.Cancel()
	}
}

func (l *listing) reply() {
	r, seen := l.request, map[string]bool{}
	distinct := slices.DeleteFunc(l.found, func(res backend.Resource) bool {
		again := seen[res.URI]
		seen[res.URI] = true
		return again
	})
	if err := replyPage(r, true, "resources", distinct, r.rev.resource, cached(backend.Cache{})); err != nil {
		r.Fail(err)
	}
}

// Cancel is called when the request is cancelled.
func (l *listing) Cancel() {
	l.mu.Lock()
	l.cancelled = true
	running := l.running
	l.mu.Unlock()
	for _, job := range running {
		job.Cancel()
	}
}

func (l *listing) Done(outcome backend.Outcome) {
	defer l.request.Recover()
	var listed backend.Listing
	switch f := outcome.Failure; {
	case f == nil:
		if err := json.Unmarshal(outcome.Result, &listed); err != nil {
			l.request.Fail(jsonrpc.Exception(err.Error()))
			return
		}
	case f.Kind != backend.NotFound && f.Kind != backend.Forbidden: // else a reload has just removed or hidden it
		l.request.Fail(jsonrpc.Exception(f.Message))
		return
	}
	l.mu.Lock()
	l.found = append(l.found, listed.Resources...)
	l.mu.Unlock()
	l.next()
}

func (l *listing) Log(level backend.Level, message string) { l.request.log(level, message) }

func (*listing) Progress(backend.Progress) {}

// Ask is never called: the script side refuses a list's questions.
func (*listing) Ask([]backend.Question) {}
