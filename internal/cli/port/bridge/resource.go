package bridge

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"
)

type template struct {
	item    Item
	pattern *uritemplate.Template
}

// AddResource is the SDK's, but also takes a URI that url.Parse refuses.
func (s *Server) AddResource(resource *mcp.Resource, handler mcp.ResourceHandler) {
	uri := resource.URI
	s.items = append(s.items, Item{Resource, uri})
	if _, err := url.Parse(uri); err != nil {
		// The SDK finds it by the URI that it has now, and lists the one it has later.
		resource.URI = "alias:" + url.QueryEscape(uri)
		s.aliases[uri] = resource.URI
		defer func() { resource.URI = uri }()
	}
	s.Server.AddResource(resource, func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		req.Params.URI = uri
		result, err := handler(ctx, req)
		if result != nil {
			for _, contents := range result.Contents {
				contents.URI = cmp.Or(contents.URI, uri)
			}
		}
		return result, err
	})
}

func (s *Server) resolveAliases(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if read, ok := req.(*mcp.ReadResourceRequest); ok {
			read.Params.URI = cmp.Or(s.aliases[read.Params.URI], read.Params.URI)
		}
		return next(ctx, method, req)
	}
}

// AddResourceTemplate is the SDK's.
func (s *Server) AddResourceTemplate(resource *mcp.ResourceTemplate, handler mcp.ResourceHandler) {
	s.Server.AddResourceTemplate(resource, handler)
	item := Item{Resource, resource.URITemplate}
	s.items = append(s.items, item)
	s.templates = append(s.templates, template{item, uritemplate.MustNew(item.Name)})
	slices.SortFunc(s.templates, func(a, b template) int { return cmp.Compare(a.item.Name, b.item.Name) }) // as the SDK tries them
}

func (s *Server) resourceFor(uri string) (found Item) {
	if item := (Item{Resource, uri}); slices.Contains(s.items, item) {
		return item
	}
	for _, t := range s.templates {
		// Of several that match, the script knows which is meant.
		if t.pattern.Match(uri) != nil && (found == Item{} || s.IsForwarded(t.item)) {
			found = t.item
		}
	}
	return found
}

// Variables returns the values that uri gives to a template's {variables}. The
// items of a list are joined with commas.
func Variables(template, uri string) map[string]string {
	variables := map[string]string{}
	for name, value := range uritemplate.MustNew(template).Match(uri) {
		variables[name] = strings.Join(value.V, ",")
	}
	return variables
}
