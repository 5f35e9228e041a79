package registry

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// List lists the resources behind a template.
func (r *Resource) List(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	returned, err := r.Lister.Call(c)
	if err != nil {
		return backend.Outcome{}, err
	}
	items, ok := value.Items(returned)
	if !ok && returned.Kind() != value.KindEmpty {
		return backend.Outcome{}, inResult(builtin.Mismatch("a list", returned))
	}
	if len(items) > limits.ListedResources {
		return backend.Outcome{}, fmt.Errorf("list returned %d resources, and the limit is %d\nlist the most useful: the others can still be read",
			len(items), limits.ListedResources)
	}
	found := make([]backend.Resource, len(items))
	for i, item := range items {
		if found[i], err = r.listed(item); err != nil {
			return backend.Outcome{}, inResult(value.AtIndex(err, i))
		}
	}
	encoded, err := json.Marshal(backend.Listing{Resources: found})
	if e.MaxBytes > 0 && len(encoded) > e.MaxBytes {
		return backend.Outcome{}, value.ErrTooLarge
	}
	return backend.Outcome{Result: encoded}, err
}

// listed reads a link, a URI, or a dict of the template's variables.
func (r *Resource) listed(item value.Value) (backend.Resource, error) {
	link, isBlock := builtin.As[content.Block](item)
	var err error
	switch {
	case isBlock && link.Type == content.Link:
	case item.Kind() == value.KindString:
		link.URI, err = builtin.AsString(item)
	case item.Kind() == value.KindDict:
		link.URI, err = r.expand(item)
	default:
		err = builtin.Mismatch("a URI, a dict of the template's variables, or an mcp.link", item)
	}
	if err == nil && !r.Matches(link.URI) {
		err = fmt.Errorf("%.200q does not fit the template\nreturn a dict of its variables, and the URI is made for you", link.URI)
	}
	found := backend.Resource{URI: link.URI, Name: cmp.Or(link.Name, link.URI), Description: link.Description, MIMEType: cmp.Or(link.MIMEType, r.MIMEType)}
	if more := link.More; more != nil {
		found.Title, found.Size, found.Details = more.Title, more.Size, more.Details
	}
	return found, err
}

// expand ignores a key that is not a variable, so that a row of a database will do.
func (r *Resource) expand(item value.Value) (string, error) {
	given, err := builtin.AsDict(item)
	if err != nil {
		return "", err
	}
	variables := uritemplate.Values{}
	for _, name := range r.Variables {
		v := given.Get(name)
		if v == nil || v.Kind() == value.KindNull {
			if slices.ContainsFunc(r.Input.Properties(), func(p schema.Property) bool { return p.Name == name && p.Required }) {
				return "", fmt.Errorf("it has no %q, which is a variable of the template", name)
			}
		} else if list, err := builtin.AsStrings(v); err == nil {
			variables.Set(name, uritemplate.List(list...))
		} else if text, err := builtin.AsText(v); err == nil {
			variables.Set(name, uritemplate.String(text))
		} else {
			return "", value.AtKey(err, name)
		}
	}
	return r.Template.Expand(variables)
}
