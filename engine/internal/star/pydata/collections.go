// Package pydata holds Python's modules for containers and functions:
// collections, itertools, functools, heapq, bisect, operator and copy.
package pydata

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Collections returns the module collections.
func Collections() *pyval.Module {
	return pyval.NewModule("collections", nil, pyval.Defs{"namedtuple(typename, field_names, *, defaults=)": newTupleClass}).With(
		dictClass(counter, newCounter),
		dictClass(defaultDict, newDefaultDict),
		dictClass(orderedDict, func(a pyval.Args) starlark.Value {
			return &specialDict{Dict: pycore.NewDict(a, a.Positional), kind: orderedDict}
		}),
		pyval.NewClass[*deque]("deque(iterable=, maxlen=)", newDeque))
}

// A tupleClass is what namedtuple makes.
type tupleClass struct {
	name   string
	fields []string
}

// A NamedTuple is a tuple whose items are also fields.
type NamedTuple struct {
	starlark.Tuple
	class *tupleClass
}

func newTupleClass(a pyval.Args) starlark.Value {
	c := &tupleClass{name: a.Str(0)}
	if text, ok := a.Get(1).(starlark.String); ok {
		c.fields = strings.Fields(strings.ReplaceAll(string(text), ",", " "))
	} else {
		for _, field := range a.Items(1) {
			c.fields = append(c.fields, pyval.Str(field))
		}
	}
	var defaults starlark.Tuple
	if a.Given(2) != nil {
		defaults = a.Items(2)
	}
	required := len(c.fields) - len(defaults)
	if required < 0 {
		a.Raise(pyerr.TypeError, "there are more defaults than fields")
	}
	params := slices.Clone(c.fields)
	for i, name := range append(slices.Clone(c.fields), c.name) {
		if !pycore.IsIdentifier(name) || i < len(params) && slices.Index(c.fields, name) < i {
			a.Raise(pyerr.ValueError, "%q is not a name, or is given twice", name)
		} else if i >= required && i < len(params) {
			params[i] += "="
		}
	}
	class := pyval.NewClass[NamedTuple](c.name+"("+strings.Join(params, ", ")+")", func(a pyval.Args) starlark.Value {
		items := make(starlark.Tuple, len(params))
		for i := range items {
			if items[i] = a.Get(i); items[i] == nil {
				items[i] = defaults[i-required]
			}
		}
		return NamedTuple{items, c}
	})
	class.Is = func(v starlark.Value) bool {
		t, ok := v.(NamedTuple)
		return ok && t.class == c
	}
	class.Statics["_fields"], class.Kept = c.fieldNames(), defaults
	class.Statics["_make"] = pyval.NewFunc("_make(iterable)", func(a pyval.Args) starlark.Value { return a.Call(class, a.Items(0)...) })
	return class
}

func (c *tupleClass) fieldNames() starlark.Tuple {
	return slices.Collect(pyval.Strings(c.fields).Elements())
}

func (t NamedTuple) Type() string           { return t.class.name }
func (t NamedTuple) Plain() starlark.Value  { return t.Tuple }
func (t NamedTuple) Freeze()                {}
func (t NamedTuple) Held() []starlark.Value { return t.Tuple }

func (t NamedTuple) String() string {
	texts := make([]string, t.Len())
	for i, item := range t.Tuple {
		texts[i] = t.class.fields[i] + "=" + pyval.Repr(item)
	}
	return t.class.name + "(" + strings.Join(texts, ", ") + ")"
}

func (t NamedTuple) CompareSameType(op syntax.Token, y starlark.Value, depth int) (bool, error) {
	if other, ok := pyval.Plain(y).(starlark.Tuple); ok {
		return t.Tuple.CompareSameType(op, other, depth)
	}
	return pyval.Unlike(op, t, y)
}

func (t NamedTuple) Binary(op syntax.Token, y starlark.Value, side starlark.Side) (starlark.Value, error) {
	if side == starlark.Right {
		return starlark.Binary(op, y, t.Tuple)
	}
	return starlark.Binary(op, t.Tuple, y)
}

var tupleMembers pyval.Lazy[pyval.Table]

func (t NamedTuple) members() pyval.Table {
	return tupleMembers.Get(func() pyval.Table {
		return pyval.NewTable(pyval.Defs{
			"count(value)": pycore.Count, "index(value, start=, stop=)": pycore.Index,
			"_replace(**fields)": func(a pyval.Args) starlark.Value { return a.Self.(NamedTuple).Replace(a) },
			"_fields":            func(a pyval.Args) starlark.Value { return a.Self.(NamedTuple).class.fieldNames() },
			"_asdict()": func(a pyval.Args) starlark.Value {
				t, d := a.Self.(NamedTuple), new(starlark.Dict)
				for i, name := range t.class.fields {
					pyval.Check(d.SetKey(starlark.String(name), t.Tuple[i]))
				}
				return d
			},
		})
	})
}

func (t NamedTuple) AttrNames() []string { return append(t.members().Names(), t.class.fields...) }

func (t NamedTuple) Attr(name string) (starlark.Value, error) {
	if i := slices.Index(t.class.fields, name); i >= 0 {
		return t.Tuple[i], nil
	}
	return t.members().Attr(t, name)
}

// Replace is the method _replace.
func (t NamedTuple) Replace(a pyval.Args) NamedTuple {
	t.Tuple = slices.Clone(t.Tuple)
	for _, pair := range a.Named {
		i := slices.Index(t.class.fields, pyval.Str(pair[0]))
		if i < 0 {
			a.Raise(pyerr.ValueError, "%s has no field %s", t.Type(), pair[0])
		}
		t.Tuple[i] = pair[1]
	}
	return t
}

// NewNamedTuple makes one of the library's own results. Spaces separate the names of the fields.
func NewNamedTuple(name, fields string, items ...starlark.Value) NamedTuple {
	return NamedTuple{items, &tupleClass{name, strings.Fields(fields)}}
}
