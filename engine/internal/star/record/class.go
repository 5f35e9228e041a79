package record

import (
	"fmt"
	"slices"
	"sync/atomic"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// ClassAdvice says which classes there are.
const ClassAdvice = "a class is a TypedDict, a @dataclass, a BaseModel, an Enum or an exception; " +
	"keep the data in one of those, and write functions that take it"

type kind uint8

const (
	plainClass kind = iota // which @dataclass has yet to see
	typedDict
	dataclass
	model
	tuple
	enum
)

// A Class is a record or an enum.
type Class struct {
	pyval.Immutable
	name      string
	doc       pysrc.Doc
	kind      kind
	bases     []*Class
	fields    []field
	constants starlark.StringDict

	open            bool                    // a TypedDict's closed=False, or a BaseModel's extra="ignore"
	strict          bool                    // a BaseModel's extra="forbid"
	frozen, ordered bool                    // a dataclass's options
	checker         atomic.Pointer[checker] // a BaseModel's, once it has been called

	members []*member
	bare    string // "str" or "int", for an enum whose members are their values
}

type field struct {
	name, doc  string
	annotation *Type
	fallback   starlark.Value // nil if it has no default
	partial    bool           // its TypedDict has total=False
}

// NewClass is the class statement. Its arguments are the program's *Enums, the
// name, the docstring, a (name, type or None[, value]) for each member, and the bases.
func NewClass(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, options []starlark.Tuple) (_ starlark.Value, err error) {
	defer pyval.Recover(&err)
	c := &Class{name: pyval.Str(args[1]), doc: pysrc.ParseClassDoc(pyval.Str(args[2])), constants: starlark.StringDict{}}
	members := args[3].(starlark.Tuple)
	var exceptions []*pyerr.Class
	for _, base := range args[4:] {
		if exception, ok := base.(*pyerr.Class); ok {
			exceptions = append(exceptions, exception)
		} else {
			c.inherit(base)
		}
	}
	partial := false
	for _, option := range options {
		switch off := !bool(option[1].Truth()); {
		case c.kind == typedDict && option[0] == starlark.String("total"):
			partial = off
		case c.kind == typedDict && option[0] == starlark.String("closed"):
			c.open = off
		default:
			return nil, fmt.Errorf("class %s takes no option %s", c.name, option[0])
		}
	}
	switch {
	case exceptions != nil && len(members)+len(args[4:]) > len(exceptions):
		return nil, fmt.Errorf("an exception class holds nothing\nwrite pass, and give the details as arguments: raise %s(message, code)", c.name)
	case exceptions != nil:
		return pyerr.NewClass(c.name, exceptions...), nil
	case c.kind == enum:
		return c.enumerate(args[0].(*Enums), members), nil
	case c.bare != "":
		return nil, fmt.Errorf("class %s cannot extend %s\n%s", c.name, c.bare, ClassAdvice)
	}
	for _, m := range members {
		c.add(m.(starlark.Tuple), partial)
	}
	return c, nil
}

func (c *Class) inherit(base starlark.Value) {
	if enum, ok := base.(enumClass); ok {
		base = enum.Class
	}
	switch base := base.(type) {
	case *Class:
		if base.members == nil && (c.kind == plainClass || c.kind == base.kind) {
			c.kind, c.bases, c.frozen, c.open = base.kind, append(c.bases, base), base.frozen, c.open || base.open
			c.strict = c.strict || base.strict
			if base.bare != "" {
				c.bare = base.bare
			}
			for _, f := range base.fields {
				c.setField(f)
			}
			for name, v := range base.constants {
				c.constants[name] = v
			}
			return
		}
	case *pyval.Class:
		if base.Name() == "str" || base.Name() == "int" {
			c.bare = base.Name()
			return
		}
	}
	pyval.Raise(pyerr.TypeError, "class %s cannot extend %s\n%s", c.name, nameOf(base), ClassAdvice)
}

func nameOf(v starlark.Value) string {
	if class, ok := v.(starlark.Callable); ok {
		return class.Name()
	}
	return v.String()
}

func (c *Class) add(member starlark.Tuple, partial bool) {
	f := field{name: pyval.Str(member[0]), partial: partial}
	if f.doc = c.doc.Params[f.name]; len(member) > 2 {
		f.fallback = member[2]
	}
	switch f.annotation, _ = member[1].(*Type); {
	case c.kind == typedDict && f.fallback != nil:
		pyval.Raise(pyerr.TypeError, "%s.%s: a TypedDict has no defaults\nwrite %[2]s: NotRequired[T], or make %[1]s a @dataclass", c.name, f.name)
	case f.annotation != nil:
		c.setField(f)
	case c.kind == model && f.name == "model_config":
		c.configure(f.fallback)
	case c.kind == model:
		pyval.Raise(pyerr.TypeError, "%s.%s has no type\na BaseModel holds only fields, as in %[2]s: str", c.name, f.name)
	default:
		c.constants[f.name] = f.fallback
	}
}

func (c *Class) setField(f field) {
	if i := c.fieldIndex(f.name); i >= 0 {
		c.fields[i] = f
	} else {
		c.fields = append(c.fields, f)
	}
}

func (c *Class) fieldIndex(name string) int {
	return slices.IndexFunc(c.fields, func(f field) bool { return f.name == name })
}

func (c *Class) extends(base *Class) bool {
	return c == base || slices.ContainsFunc(c.bases, func(parent *Class) bool { return parent.extends(base) })
}

func (c *Class) Name() string          { return c.name }
func (c *Class) String() string        { return "<class '" + c.name + "'>" }
func (c *Class) Type() string          { return "type" }
func (c *Class) Hash() (uint32, error) { return starlark.String(c.name).Hash() }
func (c *Class) AttrNames() []string   { return c.constants.Keys() }

func (c *Class) Held() (held []starlark.Value) {
	for _, f := range c.fields {
		held = append(held, f.annotation, f.fallback)
	}
	for _, v := range c.constants {
		held = append(held, v)
	}
	for _, m := range c.members {
		held = append(held, m.value)
	}
	return held
}

func (c *Class) HasInstance(v starlark.Value) bool {
	switch v := v.(type) {
	case *Instance:
		return v.class.extends(c)
	case namedTuple:
		return v.class.extends(c)
	case *member:
		return v.class.extends(c)
	case *starlark.Dict:
		return c.kind == typedDict
	}
	return c.bare != "" && c.find(v) != nil
}

func (c *Class) Attr(name string) (starlark.Value, error) {
	if i := c.fieldIndex(name); i >= 0 && c.kind == dataclass {
		return c.fields[i].fallback, nil
	}
	if v := c.constants[name]; v != nil || c.kind != model {
		return v, nil
	}
	return modelStatics().Attr(c, name)
}

func (c *Class) CallInternal(t *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (_ starlark.Value, err error) {
	defer pyval.Recover(&err)
	switch {
	case c.kind == enum && len(args) == 1 && kwargs == nil:
		return c.memberFor(args[0]), nil
	case c.kind == enum:
		return nil, pyerr.TypeError.Errorf("%s takes one value\ndeclare an enum as class Color(Enum):", c.name)
	case c.kind == plainClass:
		return nil, pyerr.TypeError.Errorf("%s is no record\n%s", c.name, ClassAdvice)
	case c.kind != dataclass && c.bases == nil:
		return nil, pyerr.TypeError.Errorf("%s is not called\nwrite class Name(%[1]s):, with a line for each field", c.name)
	case c.kind == typedDict:
		return starlark.Call(t, starlark.Universe["dict"], args, kwargs)
	case c.kind == model && len(args) > 0:
		return nil, pyerr.TypeError.Errorf("%s takes its fields by name", c.name)
	case c.kind == model:
		return c.validate(t, pyval.Must(starlark.Call(t, starlark.Universe["dict"], nil, kwargs))), nil
	case len(args) > len(c.fields):
		return nil, pyerr.TypeError.Errorf("%s takes at most %d arguments, got %d", c.name, len(c.fields), len(args))
	}
	values := make([]starlark.Value, len(c.fields))
	copy(values, args)
	for _, pair := range kwargs {
		i := c.mustHave(pyval.Str(pair[0]), pyerr.TypeError)
		if values[i] != nil {
			return nil, pyerr.TypeError.Errorf("%s got two values for %s", c.name, pair[0])
		}
		values[i] = pair[1]
	}
	for i, f := range c.fields {
		if values[i] == nil {
			if values[i] = f.makeDefault(t); values[i] == nil {
				return nil, pyerr.TypeError.Errorf("%s is missing the argument %s", c.name, f.name)
			}
		}
	}
	return c.instance(values), nil
}

func (f field) makeDefault(t *starlark.Thread) starlark.Value {
	if declared, ok := f.fallback.(*Field); ok {
		return declared.make(t)
	}
	return (&Field{value: f.fallback}).make(t)
}

// instance makes a record of a value for each field. Only a TypedDict's may be nil.
func (c *Class) instance(values []starlark.Value) starlark.Value {
	record := &Instance{class: c, values: values}
	switch c.kind {
	case typedDict:
		return record.Export()
	case tuple:
		return namedTuple{record}
	}
	return record
}

// instanceFrom is instance, and notes which fields of a BaseModel were not given.
func (c *Class) instanceFrom(given *starlark.Dict, values []starlark.Value) starlark.Value {
	if c.kind != model {
		return c.instance(values)
	}
	record := &Instance{class: c, values: values, unset: make([]bool, len(values))}
	for i, f := range c.fields {
		_, found, _ := given.Get(starlark.String(f.name))
		record.unset[i] = !found
	}
	return record
}
