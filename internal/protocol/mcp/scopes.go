package mcp

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

// CodeMissingScope is our own error code, for a caller who lacks a scope. HTTP
// answers it with 403.
const CodeMissingScope = -31403

func missingScope(f *backend.Failure) *jsonrpc.Error {
	return &jsonrpc.Error{Code: CodeMissingScope, Message: f.Message, Data: object{}.text("scope", strings.Join(f.Scopes, " ")).end()}
}

// NeededScopes returns the scopes that an answer with CodeMissingScope asks for,
// with spaces between them.
func NeededScopes(answer []byte) string {
	scopes, _ := jsonrpc.String(jsonrpc.Member(jsonrpc.Member(jsonrpc.Member(answer, "error"), "data"), "scope"))
	return scopes
}

// Directory finds what is served now.
func (s *Server) Directory() *backend.Directory { return s.view().directory() }

// visibleTo returns the items that a caller has the scopes for.
func visibleTo[T any](caller *backend.Caller, items []T, scopes func(*T) []string) []T {
	if caller == nil {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !caller.Has(scopes(&item)) })
}

// listKind keeps a list out of shared caches if it can differ by caller.
func (r *request) listKind() kind {
	v := r.session.server.view()
	return cached(backend.Cache{TTL: v.About.ListTTL, Public: r.sender.Caller == nil || len(v.directory().Scopes) == 0})
}

// checkWatching refuses a caller who may not read a resource, and so may not
// learn when it changes.
func (s *Server) checkWatching(caller *backend.Caller, uri string) *jsonrpc.Error {
	return s.checkScopes(&backend.Request{Method: backend.ReadResource, Name: uri, Sender: backend.Sender{Caller: caller}})
}

// checkScopes is for the routes that do not reach the scripts' own check, such as
// going on with a call after its caller has lost a scope.
func (s *Server) checkScopes(job *backend.Request) *jsonrpc.Error {
	v, name := s.view(), job.Name
	if job.Caller == nil || len(v.directory().Scopes) == 0 {
		return nil
	}
	if v.Search && backend.IsIndirect(job) {
		name = backend.NamedTool(job)
	}
	if needed := v.directory().ScopesOf(job.Method, name); !job.Caller.Has(needed) {
		return missingScope(backend.LacksScopes(backend.Noun(job.Method), name, job.Caller, needed))
	}
	return nil
}

// Identify says who has the Session now. A caller's scopes can change, and then
// their lists do too.
func (s *Session) Identify(caller *backend.Caller) {
	before := s.caller.Swap(caller)
	if before == nil || caller == nil || before.Has(caller.Scopes) && caller.Has(before.Scopes) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for w := range s.watchers {
		for _, t := range topicNames {
			if w.topics&t.topic != 0 {
				s.tell(w, t.name)
			}
		}
	}
}

// pretend takes the caller from a test's request.
func (r *request) pretend(claimed []byte) {
	if caller := new(backend.Caller); r.session.server.options.UnderTest && json.Unmarshal(claimed, caller) == nil {
		r.sender.Caller = caller
	}
}
