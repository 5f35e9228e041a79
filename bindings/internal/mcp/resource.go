package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

type resourceArgs struct {
	URI         string      `arg:"uri" doc:"a URI, or a template with {variables}; {+path} may hold slashes"`
	Source      value.Value `arg:"fn_or_text" type:"function | str | bytes" doc:"the content, or a function of the variables that returns it, or None for not found"`
	Name        string      `arg:"name,optional" doc:"by default the function's name, else the URI"`
	Description string      `arg:"description,optional" doc:"by default the function's docstring or doc comment"`
	MIMEType    string      `arg:"mime_type,optional" doc:"by default text/plain, application/json for a dict or list, and sniffed for binary data"`
	Complete    value.Dict  `arg:"complete,optional" doc:"by variable, a function from a prefix to a list of options, or the list itself"`
	Title       string      `arg:"title,optional" doc:"a name for people to read"`
	access
	List   builtin.Function `arg:"list,optional" doc:"returns the resources behind a template, each as a URI, a dict of its variables, or an mcp.link"`
	TTL    float64          `arg:"ttl,optional" doc:"seconds that a client may keep what it has read"`
	Public bool             `arg:"public" default:"false" doc:"it is the same for everyone, so a shared cache may keep it too"`
	Size   *int             `arg:"size,optional" doc:"the content's size in bytes"`
	annotationsArg
	iconsArg
	metaArg
}

func resourceFunc() *builtin.Func {
	return builtin.Define("resource", "None", "Declares a resource, or a template when the URI has {variables}.",
		declareResource).Only(builtin.WhileLoading)
}

func declareResource(c *builtin.Call, a resourceArgs) (value.Value, error) {
	if err := a.checkScopes(); err != nil {
		return nil, err
	}
	r := &registry.Resource{Resource: backend.Resource{
		URI: a.URI, Name: a.Name, Title: a.Title, Description: a.Description, MIMEType: a.MIMEType, Scopes: a.Scopes, At: c.Thread.Caller(),
	}}
	err := checkURI(a.URI)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(a.URI, "{}") {
		if r.Template, err = uritemplate.New(a.URI); err != nil {
			return nil, fmt.Errorf("uri: %q is not a URI template: %w", a.URI, err)
		}
		r.Variables = r.Template.Varnames()
	}
	if err := a.addDetails(c, r); err != nil {
		return nil, err
	}
	if fn, ok := a.Source.(builtin.Function); ok {
		err = bindFunction(r, fn, a.Complete)
	} else {
		err = bindContent(r, a.Source, a.Complete)
	}
	if err != nil {
		return nil, err
	}
	r.Name = cmp.Or(r.Name, a.URI)
	d := registry.Of(c.Script)
	d.Resources = append(d.Resources, r)
	return nil, nil
}

func (a resourceArgs) addDetails(c *builtin.Call, r *registry.Resource) (err error) {
	switch {
	case a.List != nil && r.Template == nil:
		return errors.New("list is for a template, and this URI has no {variables}")
	case a.List != nil && slices.ContainsFunc(a.List.Signature().Params, func(p builtin.ScriptParam) bool { return !p.Optional }):
		return errors.New("list: the function gets no arguments, so it can have no required parameter")
	case a.Size != nil && r.Template != nil:
		return errors.New("a template has no size\ngive one to each mcp.link that its list returns")
	case a.Public && len(a.Scopes) > 0:
		return errors.New("public would let a cache give it to callers who lack its scopes\nkeep one of them")
	}
	r.Lister, r.Lists, r.Size, r.Cache.Public = a.List, a.List != nil, a.Size, a.Public
	if r.Cache.TTL, err = ttlOf(a.TTL); err != nil {
		return err
	}
	r.Details, err = detailsOf(c, a.Meta, a.Icons, a.Annotations)
	return cmp.Or(err, checkSize(a.Size))
}

func checkURI(uri string) error {
	if scheme, _, ok := strings.Cut(uri, ":"); !ok || scheme == "" || strings.Contains(scheme, "/") {
		return fmt.Errorf("uri: %q has no scheme\nwrite it like file:///notes.txt or notes://today", uri)
	}
	return nil
}

func bindContent(r *registry.Resource, fixed value.Value, complete value.Dict) (err error) {
	if r.Template != nil || complete != nil {
		return errors.New("a template needs a function, which gets the URI's variables by name")
	}
	if r.Fixed, err = value.Plain(fixed); err != nil {
		return value.AtKey(err, "fn_or_text")
	}
	if _, err := (content.Encoder{}).Resource(r.URI, &r.Resource, r.Fixed); err != nil {
		return value.AtKey(err, "fn_or_text")
	}
	if block, err := (content.Encoder{}).Contents(r.URI, r.Fixed, r.MIMEType); err == nil {
		r.MIMEType = block.MIMEType
	}
	return nil
}

func bindFunction(r *registry.Resource, fn builtin.Function, complete value.Dict) (err error) {
	sig := fn.Signature()
	r.Function, r.Name, r.Description = fn, cmp.Or(r.Name, sig.Name), cmp.Or(r.Description, sig.Doc)
	r.Source = sig.Source
	var forKwargs value.Dict
	if sig.Open {
		for _, name := range r.Variables {
			forKwargs.Set(name, value.Dict{})
		}
	}
	if r.Input, err = schema.Infer(sig, forKwargs); err != nil {
		return err
	}
	for _, p := range r.Input.Properties() {
		if p.Required && !slices.Contains(r.Variables, p.Name) {
			return fmt.Errorf("the function needs %q, which is not a {variable} of %s%s", p.Name, r.URI, suggest.Hint(p.Name, r.Variables))
		}
	}
	r.Completions, err = registry.NewCompletions(complete, r.Input)
	r.Completes = len(r.Completions) > 0
	return err
}
