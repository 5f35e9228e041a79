package pyval

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A Class is a function that makes values, and that isinstance knows.
type Class struct {
	*Func
	Is      func(starlark.Value) bool
	Statics starlark.StringDict
	// Method, if set, finds a method that takes the instance first, as in str.lower.
	Method func(name string) starlark.Value
	// Kept is what the class holds of a script's values.
	Kept []starlark.Value
}

func (c *Class) Held() []starlark.Value { return c.Kept }

// NewClass declares the class of the values that are a T.
func NewClass[T starlark.Value](signature string, construct Native, statics ...Defs) *Class {
	is := func(v starlark.Value) bool {
		_, ok := v.(T)
		return ok
	}
	return &Class{Func: NewFunc(signature, construct), Is: is, Statics: NewTable(statics...).Values()}
}

// Values returns the table's functions as a namespace.
func (t Table) Values() starlark.StringDict {
	values := make(starlark.StringDict, len(t))
	for name, f := range t {
		values[name] = f
	}
	return values
}

func (c *Class) HasInstance(v starlark.Value) bool { return c.Is(v) }
func (c *Class) AttrNames() []string               { return c.Statics.Keys() }

func (c *Class) Attr(name string) (starlark.Value, error) {
	if v := c.Statics[name]; v != nil || c.Method == nil {
		return v, nil
	}
	return c.Method(name), nil
}

// Get is list[int], which at run time is just the class.
func (c *Class) Get(starlark.Value) (starlark.Value, bool, error) { return c, true, nil }

// Binary is int | float, for isinstance.
func (c *Class) Binary(op syntax.Token, other starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if op != syntax.PIPE {
		return nil, nil
	}
	if several, ok := other.(starlark.Tuple); ok {
		return append(slices.Clone(several), c), nil
	}
	return starlark.Tuple{c, other}, nil
}

// A Module is what an import gives.
type Module struct {
	Name    string
	Members starlark.StringDict
	Ours    starlark.HasAttrs // our module of the same name, for what Members lacks; or nil
}

// NewModule makes a module of functions and other values.
func NewModule(name string, values starlark.StringDict, groups ...Defs) *Module {
	m := &Module{Name: name, Members: NewTable(groups...).Values()}
	for name, v := range values {
		m.Members[name] = v
	}
	return m
}

// With adds classes to m.
func (m *Module) With(classes ...*Class) *Module {
	for _, c := range classes {
		m.Members[c.name] = c
	}
	return m
}

func (m *Module) String() string        { return "<module " + m.Name + ">" }
func (m *Module) Type() string          { return "module" }
func (m *Module) Freeze()               {}
func (m *Module) Truth() starlark.Bool  { return true }
func (m *Module) Hash() (uint32, error) { return starlark.String(m.Name).Hash() }
func (m *Module) AttrNames() []string   { return m.Members.Keys() }

func (m *Module) Attr(name string) (starlark.Value, error) {
	if v := m.Members[name]; v != nil {
		return v, nil
	}
	if m.Ours != nil {
		if v, err := m.Ours.Attr(name); v != nil && err == nil {
			return v, nil
		}
	}
	return nil, NoMember(m.Name, name, m.AttrNames())
}
