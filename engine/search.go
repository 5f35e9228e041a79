package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/search"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

const (
	querySchema = `{"type":"object","properties":{"query":{"type":"string","description":"a few words for what you want to do, or a tool's name"}},` +
		`"required":["query"],"additionalProperties":false}`
	callSchema = `{"type":"object","properties":{"name":{"type":"string","description":"from search_tools"},` +
		`"arguments":{"type":"object","description":"by the tool's inputSchema","properties":{},"additionalProperties":true}},` +
		`"required":["name"],"additionalProperties":false}`
)

// A finder is the three tools of mcp.server(search=True), for one offer.
type finder struct {
	tools       []backend.Tool // all the others
	index       func() *search.Index
	query, call *schema.Schema
}

// addSearch puts the three tools in an offer that is otherwise complete.
func (e *Engine) addSearch(o *offer) (clashes []error) {
	f := &finder{tools: slices.Clip(o.catalog.Tools), query: compiled(querySchema), call: compiled(callSchema)}
	f.index = sync.OnceValue(func() *search.Index { return search.NewIndex(f.tools) })
	o.finder = f
	own := []backend.Tool{
		{Name: backend.SearchTools, InputSchema: f.query.JSON, ReadOnly: new(true), OpenWorld: new(false),
			Description: "Finds this server's other tools by words in their names and descriptions, and returns the best few with their schemas. " +
				"Search before you conclude that there is no tool for a job."},
		{Name: backend.CallReadTool, InputSchema: f.call.JSON, ReadOnly: new(true),
			Description: `Calls a tool that search_tools found and that has "readOnly": true. It refuses any other.`},
		{Name: backend.CallAnyTool, InputSchema: f.call.JSON,
			Description: "Calls any tool that search_tools found, including one that changes or deletes things. For a read-only tool, use call_read_tool."},
	}
	// They belong to no script, so a search waits for no Lua call and needs no setting.
	nobody := &builtin.Script{Stderr: e.stderr, Secrets: e.secrets}
	for _, tool := range own {
		k := key{backend.CallTool, tool.Name}
		if first, taken := o.index.entries[k]; taken {
			clashes = append(clashes, &builtin.Error{At: first.at, Message: fmt.Sprintf(
				"the tool %q has a name that search needs\nrename it, or give its mount a prefix", tool.Name)})
			f.tools = slices.DeleteFunc(slices.Clone(f.tools), func(other backend.Tool) bool { return other.Name == tool.Name })
		}
		o.index.entries[k] = entry{script: nobody, run: f.search} // unwrap takes the other two first
	}
	for i := range own {
		own[i].Listed = true
	}
	o.catalog.Tools = slices.Concat(own, f.tools)
	return clashes
}

func compiled(text string) *schema.Schema {
	doc, _ := builtin.AsDict(value.JSON(text)) // both are constants
	s, _ := schema.Compile(doc)
	return s
}

func isReadOnly(tool *backend.Tool) bool { return tool.ReadOnly != nil && *tool.ReadOnly }

func (f *finder) find(req *backend.Request, query string) []*backend.Tool {
	found := f.index().Find(query, func(tool *backend.Tool) bool { return req.Caller.Has(tool.Scopes) })
	return found[:min(len(found), limits.SearchResults)]
}

func (f *finder) search(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	args, err := f.query.Arguments(value.JSON(c.Request.Arguments))
	if err != nil {
		return backend.Outcome{}, &registry.ArgumentsError{Err: err}
	}
	tools := value.List{}
	for _, tool := range f.find(c.Request, string(args.Get("query").(value.String))) {
		tools = append(tools, value.Dict{
			value.F("name", value.String(tool.Name)), value.F("description", value.String(tool.Description)),
			value.F("readOnly", value.Bool(isReadOnly(tool))), value.F("inputSchema", value.JSON(tool.InputSchema)),
		})
	}
	result := value.Dict{value.F("tools", tools)}
	if len(tools) == 0 {
		result.Set("note", value.String("No tool has any of these words. Try others. "+f.examples(c.Request)))
	}
	// Only as text: a host may show a model both forms, and the schemas are long.
	blocks, err := e.Blocks(result)
	if err != nil {
		return backend.Outcome{}, err
	}
	encoded, err := e.Tool(content.Result{Blocks: blocks})
	return backend.Outcome{Result: encoded}, err
}

// examples gives a model that has guessed in vain an idea of what there is.
func (f *finder) examples(req *backend.Request) string {
	const most = 20
	var names, shown []string
	for i := range f.tools {
		if req.Caller.Has(f.tools[i].Scopes) {
			names = append(names, f.tools[i].Name)
		}
	}
	for i := range min(len(names), most) {
		shown = append(shown, names[i*len(names)/min(len(names), most)])
	}
	return fmt.Sprintf("There are %d, such as: %s", len(names), strings.Join(shown, ", "))
}

// unwrap turns a call of call_tool or call_read_tool into the call that it names,
// which then takes the path of any other. f may be nil.
func (f *finder) unwrap(req *backend.Request) (*backend.Request, *backend.Failure) {
	if f == nil || !backend.IsIndirect(req) {
		return req, nil
	}
	refuse := func(format string, args ...any) (*backend.Request, *backend.Failure) {
		return nil, &backend.Failure{Kind: backend.BadArguments, Message: fmt.Sprintf(format, args...)}
	}
	args, err := f.call.Arguments(value.JSON(req.Arguments))
	if err != nil {
		return refuse("invalid arguments for the %s:\n%v", subject(req), err)
	}
	inner := *req
	inner.Name, inner.Arguments = string(args.Get("name").(value.String)), nil
	if given := args.Get("arguments"); given != nil {
		if inner.Arguments, err = value.AppendJSON(nil, given); err != nil {
			return refuse("invalid arguments for the %s:\n%v", subject(req), err)
		}
	}
	i := slices.IndexFunc(f.tools, func(tool backend.Tool) bool { return tool.Name == inner.Name })
	switch {
	case i < 0:
		var near []string
		for _, tool := range f.find(req, inner.Name) {
			near = append(near, tool.Name)
		}
		return refuse("there is no %s%s\nfind one with %s", subject(&inner), suggest.Hint(inner.Name, near), backend.SearchTools)
	case !req.Caller.Has(f.tools[i].Scopes):
		return nil, backend.LacksScopes("tool", inner.Name, req.Caller, f.tools[i].Scopes)
	case req.Name == backend.CallReadTool && !isReadOnly(&f.tools[i]):
		return refuse("the %s is not read-only, so it was not called\nuse %s", subject(&inner), backend.CallAnyTool)
	}
	return &inner, nil
}
