package openapi

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Scheme is one way in which an API takes credentials.
type Scheme struct {
	Name string
	// Kind is "bearer", "basic", "oauth", or the place of an API key: "header",
	// "query" or "cookie". Any other is the document's own word.
	Kind      string
	Parameter string // of an API key
	TokenURL  string // of "oauth", which is the flow of client credentials
}

func (d *Document) readSchemes() (all []Scheme) {
	declared := members(d.root.Get("components")).Get("securitySchemes")
	if d.swagger {
		declared = d.root.Get("securityDefinitions")
	}
	for _, f := range members(declared) {
		spec, _, _ := d.resolve(f.Value) // a broken one has no kind
		s := Scheme{Name: f.Key, Kind: scalar(spec.Get("type"))}
		switch s.Kind {
		case "http":
			s.Kind = strings.ToLower(scalar(spec.Get("scheme")))
		case "apiKey":
			s.Kind, s.Parameter = scalar(spec.Get("in")), scalar(spec.Get("name"))
		case "oauth2", "openIdConnect":
			flow := members(members(spec.Get("flows")).Get("clientCredentials"))
			if scalar(spec.Get("flow")) == "application" {
				flow = spec
			}
			// Any other flow needs a person, who can bring its token.
			if s.Kind, s.TokenURL = "oauth", scalar(flow.Get("tokenUrl")); !IsURL(s.TokenURL) {
				s.Kind, s.TokenURL = "bearer", ""
			}
		}
		all = append(all, s)
	}
	return all
}

// Needed returns few schemes that between them open every operation.
func (d *Document) Needed() (needed []Scheme) {
	var names []string
	for _, o := range d.Operations() {
		ways := o.spec.Get("security")
		if ways == nil {
			ways = d.root.Get("security")
		}
		isOpen := func(way value.Value) bool {
			return len(members(way)) > 0 && !slices.ContainsFunc(members(way).Keys(), func(name string) bool { return !slices.Contains(names, name) })
		}
		closed := slices.DeleteFunc(slices.Clone(items(ways)), func(way value.Value) bool { return len(members(way)) == 0 })
		if len(closed) > 0 && !slices.ContainsFunc(closed, isOpen) {
			names = append(names, members(closed[0]).Keys()...)
		}
	}
	all := slices.Clone(d.schemes)
	if names == nil { // many declare a scheme and forget to require it
		return all[:min(len(all), 1)]
	}
	return slices.DeleteFunc(all, func(s Scheme) bool { return !slices.Contains(names, s.Name) })
}
