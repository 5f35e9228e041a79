package elsewhere

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type mountArgs struct {
	Upstream value.Value `arg:"upstream" type:"mcp.Upstream" doc:"from mcp.connect"`
	choice
}

func mountFunc() *builtin.Func {
	return builtin.Define("mount", "None",
		"Serves another server's tools, resources and prompts as this one's, and follows their changes. "+
			"A filter is a name, or a resource's URI. URIs get no prefix.",
		func(c *builtin.Call, args mountArgs) (value.Value, error) {
			u, ok := builtin.As[*upstream](args.Upstream)
			if !ok {
				return nil, value.AtKey(builtin.Mismatch("the result of mcp.connect", args.Upstream), "upstream")
			}
			if err := args.check(); err != nil {
				return nil, err
			}
			m := &mount{upstream: u, choice: args.choice, at: c.Thread.Caller()}
			u.watcher.mounts = append(u.watcher.mounts, m)
			declared := registry.Of(c.Script)
			declared.Sources = append(declared.Sources, m)
			return nil, nil
		}).Only(builtin.WhileLoading)
}

// A mount is the registry.Source of one mcp.mount.
type mount struct {
	upstream *upstream
	choice
	at backend.Position

	mu       sync.Mutex
	madeFrom *backend.Catalog
	declared *registry.Declared
	unused   error // about a filter that matches nothing in madeFrom
}

// Settle starts the server, now that the script has made all its grants.
func (m *mount) Settle(ctx context.Context) (warnings []string, err error) {
	u := m.upstream
	if err := u.checkGrant(); err != nil {
		return nil, m.loadError(err)
	}
	first := make(chan error, 1)
	go m.reach(first)
	select {
	case err = <-first:
	case <-ctx.Done():
		err = fmt.Errorf("%s: %w", u.label, context.Cause(ctx))
	}
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return []string{fmt.Sprintf("%s: a mounted server is down, and is served once it answers: %s", m.at, cause)}, nil
	}
	if _, err := m.choose(); err != nil {
		return nil, m.loadError(err)
	}
	return nil, nil
}

func (m *mount) loadError(err error) error {
	return &builtin.Error{At: m.at, Message: "mcp.mount: " + err.Error()}
}

// reach tries until the server has listed what it has, since no call can name any of that before.
func (m *mount) reach(first chan<- error) {
	u, isFirst := m.upstream, true
	retry(u.life, func() (again bool) {
		err := u.watcher.begin()
		if isFirst {
			first <- err
		} else if _, unused := m.choose(); unused != nil {
			u.print("warning: " + m.loadError(unused).Error())
		}
		isFirst = false
		return err != nil
	})
}

// Declared implements registry.Source.
func (m *mount) Declared() *registry.Declared {
	declared, _ := m.choose() // once the script has loaded, the server may drop what a filter names
	return declared
}

func (m *mount) serves(uri string) bool {
	return slices.ContainsFunc(m.Declared().Resources, func(r *registry.Resource) bool { return r.URI == uri || r.Matches(uri) })
}

func (m *mount) choose() (_ *registry.Declared, unused error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch lists := m.upstream.watcher.lists.Load(); lists {
	case nil:
		return &registry.Declared{}, nil
	case m.madeFrom:
	default:
		chooser := m.chooser()
		m.madeFrom, m.declared = lists, m.declare(lists, chooser)
		m.unused = chooser.unused(fmt.Sprintf("%s has %.600s", m.upstream.label, strings.Join(chooser.names, ", ")))
	}
	return m.declared, m.unused
}

func (m *mount) declare(lists *backend.Catalog, chooser *chooser) *registry.Declared {
	d, seen := &registry.Declared{}, map[[2]string]bool{}
	takes := func(kind, name, otherName string) bool {
		if name == "" || seen[[2]string{kind, name}] {
			return false
		}
		seen[[2]string{kind, name}] = true
		return chooser.takes(name, func(filter string) bool { return matchPattern(filter, name) || matchPattern(filter, otherName) })
	}
	for _, tool := range lists.Tools {
		if name := tool.Name; takes("tool", name, name) {
			tool.Name, tool.Scopes, tool.At = m.Prefix+name, m.Scopes, m.at
			output := usableOutput(tool.OutputSchema)
			tool.InputSchema = schema.ListedInput(tool.InputSchema)
			if tool.OutputSchema = schema.ListedOutput(tool.OutputSchema); output == nil {
				tool.OutputSchema = nil
			}
			d.Tools = append(d.Tools, &registry.Tool{Tool: tool, Handler: m.handler(name, tool.InputSchema, output)})
		}
	}
	for _, prompt := range lists.Prompts {
		if name := prompt.Name; takes("prompt", name, name) {
			prompt.Name, prompt.Scopes, prompt.At = m.Prefix+name, m.Scopes, m.at
			d.Prompts = append(d.Prompts, &registry.Prompt{Prompt: prompt, Handler: m.handler(name, nil, nil)})
		}
	}
	for _, resource := range lists.Resources {
		if takes("resource", resource.URI, resource.Name) {
			resource.Name, resource.Scopes, resource.At = m.Prefix+resource.Name, m.Scopes, m.at
			r := &registry.Resource{Resource: resource, Handler: m.handler(resource.URI, nil, nil)}
			if len(resource.Variables) > 0 {
				r.Template, _ = uritemplate.New(resource.URI) // that is where the variables came from
			}
			d.Resources = append(d.Resources, r)
		}
	}
	// A tool's view comes with it, though the server need not list it, nor a filter name it.
	for _, tool := range d.Tools {
		if uri := client.ViewOf(tool.Tool); uri != "" && !slices.ContainsFunc(d.Resources, func(r *registry.Resource) bool { return r.URI == uri }) {
			page := backend.Resource{URI: uri, Name: tool.Name + " view", Scopes: m.Scopes, Unlisted: true, At: m.at}
			d.Resources = append(d.Resources, &registry.Resource{Resource: page, Handler: m.handler(uri, nil, nil)})
		}
	}
	return d
}

// usableOutput returns nil for an output schema that a client could not compile.
func usableOutput(encoded []byte) *schema.Schema {
	doc, err := builtin.AsDict(value.JSON(schema.ListedOutput(encoded)))
	if err != nil {
		return nil
	}
	output, err := schema.CompileResult(doc)
	if err != nil {
		return nil
	}
	return output
}

// handler forwards the requests for what the server knows by name. Only a tool has schemas.
func (m *mount) handler(name string, inputSchema []byte, output *schema.Schema) registry.Handler {
	return func(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
		method, params := forwarded(c.Request, name)
		if inputSchema != nil {
			params["arguments"] = schema.ForwardedArguments(inputSchema, params["arguments"])
		}
		result, err := m.upstream.request(c, method, params)
		if err != nil {
			return failed(c.Request, err)
		}
		return relayed(c.Request, result, output, e)
	}
}
