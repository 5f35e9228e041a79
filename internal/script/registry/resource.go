package registry

import (
	"slices"
	"strings"
	"sync"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/uripattern"
)

// A Resource is a declared resource or template, with its function or its fixed content.
type Resource struct {
	backend.Resource
	Handler     Handler               // when set, it answers in place of a Function
	Template    *uritemplate.Template // nil for a plain resource
	Fixed       value.Value           // plain; nil when there is a Function
	Page        func() string         // makes a view's page, in place of either
	Function    builtin.Function
	Lister      builtin.Function // of a template; may be nil
	Input       *schema.Schema
	Completions Completions

	compile sync.Once
	pattern *uripattern.Template
}

// Matches reports whether uri fits the resource's template.
func (r *Resource) Matches(uri string) bool {
	return r.Template != nil && r.match(uri) != nil
}

func (r *Resource) match(uri string) map[string][]string {
	r.compile.Do(func() { r.pattern = uripattern.New(r.Template.Raw(), r.Template.Varnames()) })
	return r.pattern.Match(uri)
}

// Run reads the request's URI.
func (r *Resource) Run(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	if r.Handler != nil {
		return r.Handler(c, e)
	}
	uri, returned := c.Request.Name, r.Fixed
	if r.Page != nil {
		returned = value.String(r.Page())
	} else if r.Function != nil {
		var err error
		if returned, err = callWith(c, r.Function, r.Input, r.variables(uri)); err != nil {
			return backend.Outcome{}, err
		}
	}
	if returned.Kind() == value.KindNull {
		return backend.Outcome{}, ErrNotFound
	}
	encoded, err := e.Resource(uri, &r.Resource, returned)
	warnOfBrokenText(c, returned, encoded)
	return backend.Outcome{Result: encoded, Cache: r.Cache}, inResult(err)
}

// variables returns those of the URI's variables that the function takes.
func (r *Resource) variables(uri string) value.Dict {
	args := value.Dict{}
	if r.Template == nil {
		return args
	}
	matched, taken := r.match(uri), r.Input.Properties()
	for _, name := range r.Variables {
		found := matched[name]
		i := slices.IndexFunc(taken, func(p schema.Property) bool { return p.Name == name })
		switch {
		case found == nil || i < 0:
		case taken[i].Type == "array":
			args.Set(name, value.Strings(found))
		case taken[i].Type == "integer" && len(found) == 1:
			args.Set(name, value.String(unpadded(found[0])))
		default:
			args.Set(name, value.String(strings.Join(found, r.pattern.Separator(name))))
		}
	}
	return args
}

// unpadded drops the zeros that a URI puts before a number, as in 2026/02.
func unpadded(number string) string {
	for len(number) > 1 && number[0] == '0' && '0' <= number[1] && number[1] <= '9' {
		number = number[1:]
	}
	return number
}
