package engine

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/registry"
)

// An entry is what answers one kind of request for one name.
type entry struct {
	script *builtin.Script
	at     backend.Position
	scopes []string
	run    func(*builtin.Call, content.Encoder) (backend.Outcome, error)
}

type key struct {
	method backend.Method
	name   string
}

// index finds the entry for a request, across all scripts.
type index struct {
	entries   map[key]entry
	templates []*registry.Resource
}

// add enters one script's declarations in the index and the catalog.
func (x *index) add(catalog *backend.Catalog, s *builtin.Script, declared *registry.Declared) (failures []error) {
	if x.entries == nil {
		x.entries = map[key]entry{}
	}
	claim := func(k key, e entry) {
		if first, taken := x.entries[k]; taken {
			failures = append(failures, &builtin.Error{At: e.at, Message: fmt.Sprintf(
				"the %s %q is declared twice; the first is at %s\nrename one of them", backend.Noun(k.method), k.name, first.at)})
			return
		}
		x.entries[k] = e
	}
	for _, t := range declared.Tools {
		claim(key{backend.CallTool, t.Name}, entry{s, t.At, t.Scopes, t.Run})
		catalog.Tools = append(catalog.Tools, t.Tool)
	}
	for _, p := range declared.Prompts {
		claim(key{backend.GetPrompt, p.Name}, entry{s, p.At, p.Scopes, p.Run})
		x.entries[key{backend.CompletePrompt, p.Name}] = entry{s, p.At, p.Scopes, p.Complete}
		catalog.Prompts = append(catalog.Prompts, p.Prompt)
	}
	for _, r := range declared.Resources {
		claim(key{backend.ReadResource, r.URI}, entry{s, r.At, r.Scopes, r.Run})
		x.entries[key{backend.CompleteResource, r.URI}] = entry{s, r.At, r.Scopes, r.Complete}
		catalog.Resources = append(catalog.Resources, r.Resource)
		if r.Template != nil {
			x.templates = append(x.templates, r)
		}
		if r.Lister != nil {
			x.entries[key{backend.ListResources, r.URI}] = entry{s, r.At, r.Scopes, r.List}
		}
	}
	x.addTimers(catalog, s, declared)
	return failures
}

// find prefers a plain resource, then the first template that matches.
func (x *index) find(req *backend.Request) (entry, bool) {
	e, ok := x.entries[key{req.Method, req.Name}]
	if req.Method != backend.ReadResource {
		return e, ok
	}
	for _, r := range x.templates {
		ok = ok && r.URI != req.Name // a template's own text is not a resource
	}
	for i := 0; !ok && i < len(x.templates); i++ {
		if r := x.templates[i]; r.Matches(req.Name) {
			return x.entries[key{req.Method, r.URI}], true
		}
	}
	return e, ok
}
