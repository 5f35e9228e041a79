package record

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// An Instance is a value of a dataclass or a BaseModel.
type Instance struct {
	pyval.Mutable
	class  *Class
	values []starlark.Value
	unset  []bool // which fields of a BaseModel were left to their defaults
}

func (r *Instance) Type() string           { return r.class.name }
func (r *Instance) Truth() starlark.Bool   { return true }
func (r *Instance) Held() []starlark.Value { return append(slices.Clone(r.values), r.class) }
func (r *Instance) AttrNames() []string    { return r.class.fieldNames() }

// CopyWith is copy.copy and copy.deepcopy.
func (r *Instance) CopyWith(convert func(starlark.Value) starlark.Value) starlark.Value {
	values := make([]starlark.Value, len(r.values))
	for i, v := range r.values {
		values[i] = convert(v)
	}
	return &Instance{class: r.class, values: values, unset: slices.Clone(r.unset)}
}

func (r *Instance) String() string {
	return r.Print(func() string {
		texts := r.class.fieldNames()
		for i, v := range r.values {
			texts[i] += "=" + pyval.Repr(v)
		}
		return r.class.name + "(" + strings.Join(texts, ", ") + ")"
	})
}

func (r *Instance) Hash() (uint32, error) {
	if !r.class.frozen {
		return pyval.Unhashable(r)
	}
	return starlark.Tuple(r.values).Hash()
}

func (r *Instance) CompareSameType(op syntax.Token, y starlark.Value, depth int) (bool, error) {
	other, ok := y.(*Instance)
	if !ok || other.class != r.class || !r.class.ordered && op != syntax.EQL && op != syntax.NEQ {
		return pyval.Unlike(op, r, y)
	}
	return starlark.Tuple(r.values).CompareSameType(op, starlark.Tuple(other.values), depth)
}

func (r *Instance) Attr(name string) (_ starlark.Value, err error) {
	if i := r.class.fieldIndex(name); i >= 0 {
		return r.values[i], nil
	}
	if v := r.class.constants[name]; v != nil {
		return v, nil
	}
	if name == "__dict__" {
		return r.Export(), nil
	}
	if r.class.kind == model && modelMethods()[name] != nil {
		return modelMethods().Attr(r, name)
	}
	return nil, r.class.noField(name, pyerr.AttributeError)
}

func (r *Instance) SetField(name string, v starlark.Value) (err error) {
	defer pyval.Recover(&err)
	if r.Change(r.class.name); r.class.frozen {
		return pyerr.AttributeError.Errorf("cannot assign to the field %s: %s has frozen=True", name, r.class.name)
	}
	r.set(r.class.mustHave(name, pyerr.AttributeError), v)
	return nil
}

func (r *Instance) set(i int, v starlark.Value) {
	if r.values[i] = v; r.unset != nil {
		r.unset[i] = false
	}
}

// Export returns the fields as a dict.
func (r *Instance) Export() starlark.Value {
	d := starlark.NewDict(len(r.values))
	for i, v := range r.values {
		if v != nil {
			_ = d.SetKey(starlark.String(r.class.fields[i].name), v) // a new dict takes any string
		}
	}
	return d
}

// with returns a copy that has other values for some fields.
func (r *Instance) with(changes []starlark.Tuple) *Instance {
	changed := &Instance{class: r.class, values: slices.Clone(r.values), unset: slices.Clone(r.unset)}
	for _, pair := range changes {
		changed.set(r.class.mustHave(pyval.Str(pair[0]), pyerr.TypeError), pair[1])
	}
	return changed
}

func (c *Class) fieldNames() []string {
	names := make([]string, len(c.fields))
	for i, f := range c.fields {
		names[i] = f.name
	}
	return names
}

func (c *Class) noField(name string, exception *pyerr.Class) error {
	names := c.fieldNames()
	return exception.Errorf("%s has no field %q%s\nit has %s", c.name, name, suggest.Hint(name, names), strings.Join(names, ", "))
}

func (c *Class) mustHave(name string, exception *pyerr.Class) int {
	i := c.fieldIndex(name)
	if i < 0 {
		pyval.Check(c.noField(name, exception))
	}
	return i
}

// rebuild copies the lists, tuples and dicts in v, after passing each value through change.
func rebuild(v starlark.Value, change func(starlark.Value) starlark.Value) starlark.Value {
	var visit func(v starlark.Value, depth int) starlark.Value
	visit = func(v starlark.Value, depth int) starlark.Value {
		if depth > limits.StarlarkNesting {
			pyval.Raise(pyerr.RecursionError, "the value holds itself, or is nested more than %d deep", limits.StarlarkNesting)
		}
		switch v := change(v).(type) {
		case *starlark.Dict:
			d := starlark.NewDict(v.Len())
			for key, item := range v.Entries() {
				pyval.Check(d.SetKey(key, visit(item, depth+1)))
			}
			return d
		case *starlark.List, starlark.Tuple:
			var items []starlark.Value
			for item := range starlark.Elements(v.(starlark.Iterable)) {
				items = append(items, visit(item, depth+1))
			}
			if _, isTuple := v.(starlark.Tuple); isTuple {
				return starlark.Tuple(items)
			}
			return starlark.NewList(items)
		default:
			return v
		}
	}
	return visit(v, 0)
}

// asDicts turns every record in v into a dict.
func asDicts(v starlark.Value) starlark.Value {
	return rebuild(v, func(v starlark.Value) starlark.Value {
		if record, ok := v.(*Instance); ok {
			return record.Export()
		}
		return v
	})
}
