package pyval

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
)

// A Native is the body of a Func. It returns nil for None, and fails through
// Raise or Check, which unwind no further than the call of its Func.
type Native func(a Args) starlark.Value

// A Func is a function, a method or a property of the library.
type Func struct {
	name, signature      string
	params               []string // without *rest and **named
	required, positional int
	rest, named          bool
	property             bool
	run                  Native
}

// NewFunc declares a function by a signature such as "max(first, *rest, key=)",
// where = marks what is optional. A name alone declares a property.
func NewFunc(signature string, run Native) *Func {
	name, list, isFunc := strings.Cut(signature, "(")
	f := &Func{name: name, signature: signature, property: !isFunc, run: run}
	byName := false
	for param := range strings.SplitSeq(strings.TrimSuffix(list, ")"), ", ") {
		switch {
		case param == "":
		case strings.HasPrefix(param, "**"):
			f.named = true
		case param[0] == '*':
			f.rest, byName = param != "*", true
		default:
			name, optional := strings.CutSuffix(param, "=")
			if f.params = append(f.params, name); !optional {
				f.required++
			}
			if !byName {
				f.positional++
			}
		}
	}
	return f
}

func (f *Func) Name() string          { return f.name }
func (f *Func) Signature() string     { return f.signature }
func (f *Func) String() string        { return "<built-in function " + f.name + ">" }
func (f *Func) Type() string          { return "builtin_function_or_method" }
func (f *Func) Freeze()               {}
func (f *Func) Truth() starlark.Bool  { return true }
func (f *Func) Hash() (uint32, error) { return starlark.String(f.name).Hash() }

func (f *Func) CallInternal(t *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return f.call(t, nil, args, kwargs)
}

func (f *Func) call(t *starlark.Thread, self starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) (result starlark.Value, err error) {
	defer Recover(&err)
	a := Args{t, self, args, kwargs, f}
	if len(kwargs) > 0 || len(args) < f.required || len(args) > f.positional && !f.rest {
		a.check()
	}
	if result = f.run(a); result == nil {
		return starlark.None, nil
	}
	return result, nil
}

// CallOn calls f as a method of self, which costs less than binding it first.
func (f *Func) CallOn(t *starlark.Thread, self starlark.Value, args starlark.Tuple) (starlark.Value, error) {
	return f.call(t, self, args, nil)
}

// Bind returns f as a method of self, or the value of a property.
func (f *Func) Bind(self starlark.Value) (starlark.Value, error) {
	if f.property {
		return f.call(nil, self, nil, nil)
	}
	return &method{f, self}, nil
}

type method struct {
	*Func
	self starlark.Value
}

func (m *method) Held() []starlark.Value { return []starlark.Value{m.self} }

func (m *method) String() string {
	return "<built-in method " + m.name + " of " + m.self.Type() + " value>"
}

func (m *method) CallInternal(t *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return m.call(t, m.self, args, kwargs)
}

// Closure returns a function that keeps values, which freeze with it.
func Closure(signature string, run Native, held ...starlark.Value) starlark.Callable {
	return &method{NewFunc(signature, run), starlark.Tuple(held)}
}

// Wrapped is a function that stands for another, as after functools.wraps.
type Wrapped struct {
	starlark.Callable
	Original starlark.Value
}

func (w Wrapped) Name() string {
	if original, ok := w.Original.(starlark.Callable); ok {
		return original.Name()
	}
	return w.Callable.Name()
}

// Freeze leaves the functions to whoever follows Held.
func (w Wrapped) Freeze()                {}
func (w Wrapped) Held() []starlark.Value { return []starlark.Value{w.Callable, w.Original} }

func (w Wrapped) Attr(name string) (starlark.Value, error) {
	if name == "__wrapped__" {
		return w.Original, nil
	}
	if inner, ok := w.Callable.(starlark.HasAttrs); ok {
		return inner.Attr(name)
	}
	return nil, nil
}

func (w Wrapped) AttrNames() []string { return []string{"__wrapped__"} }

// Defs declares Funcs, by their signatures.
type Defs map[string]Native

// A Table holds Funcs by name.
type Table map[string]*Func

// NewTable joins declarations. A later one replaces an earlier one of its name.
func NewTable(groups ...Defs) Table {
	table := Table{}
	for _, defs := range groups {
		for signature, run := range defs {
			f := NewFunc(signature, run)
			table[f.name] = f
		}
	}
	return table
}

// An Object is a value whose members are all in one Table.
type Object interface{ Methods() Table }

// Method returns nil for a property, and for a name that the table lacks.
func (t Table) Method(name string) *Func {
	if f := t[name]; f != nil && !f.property {
		return f
	}
	return nil
}

// Attr is the Attr method of self, whose members the table holds.
func (t Table) Attr(self starlark.Value, name string) (starlark.Value, error) {
	if f := t[name]; f != nil {
		return f.Bind(self)
	}
	return nil, nil
}

// Names is the matching AttrNames.
func (t Table) Names() []string { return slices.Sorted(maps.Keys(t)) }

// A Lazy is made on first use. Unlike sync.OnceValue, what makes it may refer to it.
type Lazy[T any] struct {
	once  sync.Once
	value T
}

// Get returns what the first call's build returned.
func (l *Lazy[T]) Get(build func() T) T {
	l.once.Do(func() { l.value = build() })
	return l.value
}

// Check fails the running Native if err is not nil.
func Check(err error) {
	if err != nil {
		panic(escape{err})
	}
}

// Must returns v, after Check.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Raise fails the running Native with an exception.
func Raise(class *pyerr.Class, format string, args ...any) { Check(class.Errorf(format, args...)) }

// Try runs code that may Raise, for a caller that is not a Native.
func Try[T any](run func() T) (result T, err error) {
	defer Recover(&err)
	return run(), nil
}
