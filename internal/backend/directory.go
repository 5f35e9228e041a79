package backend

import (
	"slices"

	"github.com/mcpscript/mcpscript/internal/text/uripattern"
)

// A Directory finds the declarations of a Catalog by what a request names.
type Directory struct {
	// Scopes is every scope that some declaration needs, sorted.
	Scopes []string

	tools     map[string]*Tool
	prompts   map[string]*Prompt
	plain     map[string]*Resource
	templates []templateEntry
}

type templateEntry struct {
	*Resource
	pattern *uripattern.Template
}

// NewDirectory returns the Directory of c.
func NewDirectory(c *Catalog) *Directory {
	d := &Directory{tools: map[string]*Tool{}, prompts: map[string]*Prompt{}, plain: map[string]*Resource{}}
	for i, t := range c.Tools {
		d.tools[t.Name], d.Scopes = &c.Tools[i], append(d.Scopes, t.Scopes...)
	}
	for i, p := range c.Prompts {
		d.prompts[p.Name], d.Scopes = &c.Prompts[i], append(d.Scopes, p.Scopes...)
	}
	for i, r := range c.Resources {
		if d.Scopes = append(d.Scopes, r.Scopes...); len(r.Variables) == 0 {
			d.plain[r.URI] = &c.Resources[i]
		} else {
			d.templates = append(d.templates, templateEntry{&c.Resources[i], uripattern.New(r.URI, r.Variables)})
		}
	}
	slices.Sort(d.Scopes)
	d.Scopes = slices.Compact(d.Scopes)
	return d
}

// Tool returns the tool of that name, or nil.
func (d *Directory) Tool(name string) *Tool { return d.tools[name] }

// Prompt returns the prompt of that name, or nil.
func (d *Directory) Prompt(name string) *Prompt { return d.prompts[name] }

// Resource returns the resource at uri, else the first template that matches, or nil.
func (d *Directory) Resource(uri string) *Resource {
	if r := d.plain[uri]; r != nil {
		return r
	}
	for _, t := range d.templates {
		if t.pattern.Match(uri) != nil {
			return t.Resource
		}
	}
	return nil
}

// ScopesOf returns the scopes that calling a tool, getting a prompt or reading a resource needs.
func (d *Directory) ScopesOf(method Method, name string) []string {
	switch method {
	case CallTool:
		if t := d.Tool(name); t != nil {
			return t.Scopes
		}
	case GetPrompt:
		if p := d.Prompt(name); p != nil {
			return p.Scopes
		}
	case ReadResource:
		if r := d.Resource(name); r != nil {
			return r.Scopes
		}
	default:
	}
	return nil
}
