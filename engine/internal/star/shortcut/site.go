// Package shortcut holds quicker ways for lowered code to do common things.
// The interpreter allocates to bind a method, to pass arguments and to make a
// tuple, but never for x[y]. So each shortcut is a mapping. Each gives the
// results and the errors of what it stands for.
package shortcut

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// mostArguments keeps a call small, since each run of a loop makes one for each site.
const mostArguments = 2

// A Site is one call in a loop. Before the loop, Sites gives it a variable, and
// x.get(key, 0) then runs as variable[x][key].
type Site struct {
	name     string
	args     [mostArguments]starlark.Value // the constants at the end
	count    int
	computed int // how many arguments come before those constants

	function  starlark.Callable // nil for a method
	attribute *pycore.Attribute // may be nil
	direct    directMethod
	fresh     func() starlark.Value // makes the default of a get or a setdefault; may be nil
}

func newSite(name string, computed int, constants []starlark.Value) *Site {
	s := &Site{name: name, computed: computed, count: computed + len(constants)}
	if s.count > mostArguments {
		return nil
	}
	copy(s.args[computed:], constants)
	return s
}

// Method returns the site of a method's call, or nil if it would gain nothing.
func Method(name string, computed int, constants []starlark.Value) *Site {
	direct := directMethodFor(name, computed+len(constants))
	if direct.run == nil && !keepsNoArguments(name) {
		return nil
	}
	s := newSite(name, computed, constants)
	if s != nil {
		s.attribute, s.direct = pycore.FindAttribute(name), direct
	}
	return s
}

// WithDefault returns the site of x.get(key, empty) or x.setdefault(key, empty),
// where empty is [] or {}. A dict that has the key spares making it.
func WithDefault(name string, isList bool) *Site {
	if directMethodFor(name, 2).of != ofDict {
		return nil
	}
	s := Method(name, 1, []starlark.Value{starlark.None})
	s.fresh = func() starlark.Value { return new(starlark.Dict) }
	if isList {
		s.fresh = func() starlark.Value { return new(starlark.List) }
	}
	s.args[1] = s.fresh() // for String
	return s
}

// Function returns the site of a builtin's call, or nil. The builtin must not keep its tuple of arguments.
func Function(builtin starlark.Callable, computed int, constants []starlark.Value) *Site {
	s := newSite(builtin.Name(), computed, constants)
	if s == nil || computed == 0 {
		return nil
	}
	s.function = builtin
	return s
}

// keepsNoArguments reports whether the library's methods of a name are done with
// their tuple of arguments when they return. A site uses it again.
func keepsNoArguments(method string) bool {
	switch method {
	case "split", "join", "format", "search", "match", "fullmatch", "findall", "sub", "group", "groups", "popleft":
		return true
	}
	return false
}

// String says all there is to know about s.
func (s *Site) String() string {
	text := s.name
	if s.function == nil {
		text = "." + text
	}
	for _, arg := range s.args[:s.count] {
		if arg == nil {
			text += " _"
		} else {
			text += " " + arg.String()
		}
	}
	return text
}

// Sites returns a function that gives a sequence of new values, one for each site's variable.
func Sites(sites []*Site) starlark.Value {
	return starlark.NewBuiltin("<sites>", func(t *starlark.Thread, _ *starlark.Builtin, _ starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		calls := make([]call, len(sites))
		for i, s := range sites {
			calls[i] = call{site: s, thread: t, args: s.args}
		}
		if len(calls) == 1 {
			return &calls[0], nil
		}
		return &callList{rest: calls}, nil
	})
}

type callList struct {
	unseen
	rest []call
}

func (l *callList) Iterate() starlark.Iterator { return l }
func (l *callList) Done()                      {}

func (l *callList) Next(p *starlark.Value) bool {
	if len(l.rest) == 0 {
		return false
	}
	*p, l.rest = &l.rest[0], l.rest[1:]
	return true
}

// A call is a site in one run of its function, so nothing else can be using it.
type call struct {
	unseen
	site   *Site
	thread *starlark.Thread
	args   [mostArguments]starlark.Value
	self   starlark.Value
	method starlark.Value // nil if it is direct, a native, or else self's attribute
}

// A native is a method of the library's that has not been bound.
type native struct{ *pyval.Func }

// Get takes the receiver of a method, or the first argument of a function.
func (c *call) Get(x starlark.Value) (_ starlark.Value, _ bool, err error) {
	s := c.site
	if s.function != nil {
		return (*firstArgument)(c).Get(x)
	}
	if c.self, c.method = x, nil; !s.direct.takes(x) {
		if f := s.nativeOf(x); f != nil {
			c.method = native{f}
		} else if c.method, err = s.bind(x); err != nil {
			return nil, false, err
		}
	}
	if s.computed > 0 {
		return (*firstArgument)(c), true, nil
	}
	v, err := c.run()
	return v, true, err
}

// These are a call that is waiting for an argument.
type (
	firstArgument  call
	secondArgument call
)

func (a *firstArgument) Get(x starlark.Value) (starlark.Value, bool, error) {
	if a.args[0] = x; a.site.computed > 1 {
		return (*secondArgument)(a), true, nil
	}
	v, err := (*call)(a).run()
	return v, true, err
}

func (a *secondArgument) Get(x starlark.Value) (starlark.Value, bool, error) {
	a.args[1] = x
	v, err := (*call)(a).run()
	return v, true, err
}

func (c *call) run() (_ starlark.Value, err error) {
	s := c.site
	args := c.args[:s.count:s.count]
	if s.fresh != nil {
		if d, ok := c.self.(*starlark.Dict); ok {
			if v, found, _ := d.Get(args[0]); found {
				return v, nil
			}
		}
		args[1] = s.fresh()
	}
	switch method := c.method.(type) {
	case native:
		return method.CallOn(c.thread, c.self, args)
	case nil:
		if s.function != nil {
			return s.function.CallInternal(c.thread, args, nil)
		}
		if v := s.direct.run(c.self, args); v != nil {
			return v, nil
		}
		if c.method, err = s.bind(c.self); err != nil {
			return nil, err
		}
	}
	return starlark.Call(c.thread, c.method, slices.Clone(args), nil)
}

func (s *Site) nativeOf(x starlark.Value) *pyval.Func {
	if s.attribute != nil {
		if f := s.attribute.Method(x); f != nil {
			return f
		}
	}
	if object, ok := x.(pyval.Object); ok {
		return object.Methods().Method(s.name)
	}
	return nil
}

// bind is x.name.
func (s *Site) bind(x starlark.Value) (starlark.Value, error) {
	if s.attribute != nil {
		v, _, err := s.attribute.Get(x)
		return v, err
	}
	if holder, ok := x.(starlark.HasAttrs); ok {
		if v, err := holder.Attr(s.name); v != nil && err == nil {
			return v, nil
		}
	}
	// Only the interpreter can word its own error, which has a hint.
	v, err := starlark.EvalOptions(new(syntax.FileOptions), new(starlark.Thread), "", "x."+s.name, starlark.StringDict{"x": x})
	return v, errors.Unwrap(err)
}

type unseen = pyval.Unseen
