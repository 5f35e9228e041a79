package mcp

import (
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
)

func (r *request) listTools() *jsonrpc.Error {
	v := r.session.server.view()
	listed := visibleTo(r.sender.Caller, backend.ListedTools(v.Catalog), func(t *backend.Tool) []string { return t.Scopes })
	return replyPage(r, v.everHad&tools != 0, "tools", listed, r.rev.tool, r.listKind())
}

func (r *request) listPrompts() *jsonrpc.Error {
	v := r.session.server.view()
	listed := visibleTo(r.sender.Caller, v.Prompts, func(p *backend.Prompt) []string { return p.Scopes })
	return replyPage(r, v.everHad&prompts != 0, "prompts", listed, r.rev.prompt, r.listKind())
}

func (r *request) listResources() *jsonrpc.Error {
	v := r.session.server.view()
	plain := slices.DeleteFunc(r.visibleResources(v), func(res backend.Resource) bool { return isTemplate(res) || res.Unlisted })
	if listing := slices.DeleteFunc(r.visibleResources(v), func(res backend.Resource) bool { return !res.Lists }); len(listing) > 0 {
		r.startListing(plain, listing)
		return nil
	}
	return replyPage(r, v.everHad&resources != 0, "resources", plain, r.rev.resource, r.listKind())
}

func (r *request) listTemplates() *jsonrpc.Error {
	v := r.session.server.view()
	templates := slices.DeleteFunc(r.visibleResources(v), func(res backend.Resource) bool { return !isTemplate(res) })
	return replyPage(r, v.everHad&resources != 0, "resourceTemplates", templates, r.rev.resource, r.listKind())
}

func (r *request) visibleResources(v *view) []backend.Resource {
	return slices.Clone(visibleTo(r.sender.Caller, v.Resources, func(res *backend.Resource) []string { return res.Scopes }))
}

func isTemplate(res backend.Resource) bool { return len(res.Variables) > 0 }

func replyPage[T any](r *request, offered bool, member string, items []T, encode func(object, *T) object, k kind) *jsonrpc.Error {
	// Hosts on the older revisions ask for every list, whatever the capabilities say.
	if !offered && r.rev.has(stateless) {
		return unknownMethod("this server declares nothing for %s", r.Method)
	}
	start := 0
	if cursor := r.Param("cursor"); cursor != nil {
		var ok bool
		if start, ok = parseCursor(member, cursor); !ok {
			return jsonrpc.InvalidParams(`"cursor" is not one that %s gave: leave it out to start again`, r.Method)
		}
	}
	var page array
	var item object
	next := start
	for ; next < len(items) && next-start < limits.PageItems && len(page) < limits.LineBytes/2; next++ {
		item = encode(item[:0], &items[next])
		page = page.add(item.end())
	}
	result := object{}.raw(member, page.end())
	if next < len(items) {
		result = result.text("nextCursor", base64.RawURLEncoding.EncodeToString([]byte(member+strconv.Itoa(next))))
	}
	return r.reply(result.end(), k)
}

// parseCursor takes an empty cursor as the start, since some clients send one.
func parseCursor(member string, cursor []byte) (start int, ok bool) {
	text, ok := jsonrpc.String(cursor)
	if text == "" {
		return 0, ok
	}
	plain, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(plain) < len(member) || string(plain[:len(member)]) != member {
		return 0, false
	}
	start, err = strconv.Atoi(string(plain[len(member):]))
	return start, err == nil && start > 0
}

func (rev *revision) tool(o object, t *backend.Tool) object {
	o = o.text("name", t.Name).textIf(rev.has(titles), "title", t.Title).
		optional("description", t.Description).raw("inputSchema", t.InputSchema)
	if t.OutputSchema != nil && rev.content.Takes(string(jsonrpc.Member(t.OutputSchema, "type")) == `"object"`) {
		o = o.raw("outputSchema", t.OutputSchema)
	}
	hints := object{}.textIf(!rev.has(titles), "title", t.Title).
		flag("readOnlyHint", t.ReadOnly).flag("destructiveHint", t.Destructive).
		flag("idempotentHint", t.Idempotent).flag("openWorldHint", t.OpenWorld)
	if len(hints) > 0 && rev.has(toolAnnotations) {
		o = o.raw("annotations", hints.end())
	}
	return t.AppendTo(o, rev.content)
}

func (rev *revision) prompt(o object, p *backend.Prompt) object {
	o = o.text("name", p.Name).textIf(rev.has(titles), "title", p.Title).optional("description", p.Description)
	var arguments array
	for _, a := range p.Arguments {
		argument := object{}.text("name", a.Name).textIf(rev.has(titles), "title", a.Title).
			optional("description", a.Description).flag("required", &a.Required)
		arguments = arguments.add(argument.end())
	}
	if len(arguments) > 0 {
		o = o.raw("arguments", arguments.end())
	}
	return p.AppendTo(o, rev.content)
}

func (rev *revision) resource(o object, res *backend.Resource) object {
	member := "uri"
	if isTemplate(*res) {
		member = "uriTemplate"
	}
	o = o.text(member, res.URI).text("name", res.Name).textIf(rev.has(titles), "title", res.Title).
		optional("description", res.Description).optional("mimeType", res.MIMEType)
	if res.Size != nil {
		o = strconv.AppendInt(o.key("size"), int64(*res.Size), 10)
	}
	return res.AppendTo(o, rev.content)
}
