package record

import (
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A member belongs to an enum, and equals only itself.
type member struct {
	pyval.Immutable
	class *Class
	name  string
	value starlark.Value
}

func (m *member) Str() string            { return m.class.name + "." + m.name }
func (m *member) String() string         { return "<" + m.Str() + ": " + pyval.Repr(m.value) + ">" }
func (m *member) Type() string           { return m.class.name }
func (m *member) Hash() (uint32, error)  { return starlark.String(m.name).Hash() }
func (m *member) Held() []starlark.Value { return []starlark.Value{m.class} }
func (m *member) Export() starlark.Value { return m.value }
func (m *member) AttrNames() []string    { return []string{"name", "value"} }

func (m *member) Attr(name string) (starlark.Value, error) {
	switch name {
	case "name":
		return starlark.String(m.name), nil
	case "value":
		return m.value, nil
	}
	return nil, nil
}

// seen returns what a script holds for m.
func (m *member) seen() starlark.Value {
	if m.class.bare != "" {
		return m.value
	}
	return m
}

// An enumClass is an enum as a script holds it, with the operators that a record's class lacks.
type enumClass struct{ *Class }

func (c *Class) enumerate(enums *Enums, declared starlark.Tuple) starlark.Value {
	var last starlark.Value = starlark.MakeInt(0)
	for _, line := range declared {
		parts := line.(starlark.Tuple)
		m := &member{class: c, name: pyval.Str(parts[0])}
		if len(parts) < 3 {
			pyval.Raise(pyerr.TypeError, "%s.%s has no value\nwrite %[2]s = %[3]q", c.name, m.name, strings.ToLower(m.name))
		}
		if m.value = parts[2]; m.value == automatic {
			if n, counts := last.(starlark.Int); counts && c.bare != "str" {
				m.value = n.Add(starlark.MakeInt(1))
			} else {
				m.value = starlark.String(strings.ToLower(m.name))
			}
		}
		if last = m.value; c.bare != "" && jsonTypeOf(m.value) != scalarOf(c.bare) {
			pyval.Raise(pyerr.TypeError, "%s.%s: want %s, got %s", c.name, m.name, c.bare, m.value.Type())
		}
		if earlier := c.find(m.value); earlier != nil {
			c.constants[m.name] = earlier.seen()
			continue
		}
		if c.members, c.constants[m.name] = append(c.members, m), m.seen(); c.bare != "" {
			enums.add(m)
		}
	}
	return enumClass{c}
}

func (c *Class) find(v starlark.Value) *member {
	i := slices.IndexFunc(c.members, func(m *member) bool {
		same, _ := starlark.Equal(m.value, v)
		return same || v == starlark.Value(m)
	})
	if i < 0 {
		return nil
	}
	return c.members[i]
}

func (c *Class) memberFor(v starlark.Value) starlark.Value {
	m := c.find(v)
	if m == nil {
		pyval.Raise(pyerr.ValueError, "%s is not a valid %s", pyval.Repr(v), c.name)
	}
	return m.seen()
}

func (c enumClass) Len() int                           { return len(c.members) }
func (c enumClass) Has(v starlark.Value) (bool, error) { return c.find(v) != nil, nil }

func (c enumClass) Iterate() starlark.Iterator {
	items := make(starlark.Tuple, len(c.members))
	for i, m := range c.members {
		items[i] = m.seen()
	}
	return items.Iterate()
}

func (c enumClass) Get(key starlark.Value) (starlark.Value, bool, error) {
	if v := c.constants[pyval.Str(key)]; v != nil {
		return v, true, nil
	}
	return nil, false, pyerr.KeyError.New(key)
}

// Enums knows the members of a program's enums of str and int. Such a member
// must equal its value, so it is that value, and x.name is lowered to enums.name[x].
type Enums struct {
	pyval.Immutable
	names sync.Map // by a value's repr; "" if two members that have it differ in name
}

func (e *Enums) add(m *member) {
	if earlier, known := e.names.LoadOrStore(m.value.String(), m.name); known && earlier != m.name {
		e.names.Store(m.value.String(), "")
	}
}

func (e *Enums) String() string        { return "<enums>" }
func (e *Enums) Type() string          { return "enums" }
func (e *Enums) Hash() (uint32, error) { return 0, nil }
func (e *Enums) AttrNames() []string   { return nil }

func (e *Enums) Attr(name string) (starlark.Value, error) {
	if name == "name" {
		return nameLookup{e}, nil
	}
	return valueLookup{e}, nil
}

type (
	nameLookup  struct{ *Enums }
	valueLookup struct{ *Enums }
)

func (e *Enums) nameOf(x starlark.Value) (name string, isMember bool) {
	if jsonTypeOf(x) == "" {
		return "", false
	}
	found, _ := e.names.Load(x.String())
	name, isMember = found.(string)
	return name, isMember
}

func (l nameLookup) Get(x starlark.Value) (starlark.Value, bool, error) {
	switch name, isMember := l.nameOf(x); {
	case !isMember:
		v, err := pycore.GetAttr(x, "name")
		return v, true, err
	case name == "":
		return nil, false, pyerr.AttributeError.Errorf("%s has two names, in two enums of str or int\nmake one of them a plain Enum", x)
	default:
		return starlark.String(name), true, nil
	}
}

func (l valueLookup) Get(x starlark.Value) (starlark.Value, bool, error) {
	if _, isMember := l.nameOf(x); isMember {
		return x, true, nil
	}
	v, err := pycore.GetAttr(x, "value")
	return v, true, err
}
