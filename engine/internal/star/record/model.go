package record

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Host is a thread that can pass values to Go and back.
type Host interface {
	Export(starlark.Value) value.Value
	Import(value.Value) (starlark.Value, error)
}

var validationError pyval.Lazy[*pyerr.Class]

func invalid() *pyerr.Class {
	return validationError.Get(func() *pyerr.Class { return pyerr.NewClass("ValidationError", pyerr.ValueError) })
}

// A checker holds a schema for each field of a BaseModel, so that its values are checked as a tool's arguments are.
type checker []struct {
	shape  *Shape
	schema *schema.Schema // nil for a field that takes anything
}

func (c *Class) newChecker(t *starlark.Thread) *checker {
	check := make(checker, len(c.fields))
	for i, f := range c.fields {
		r := Reader{Thread: t, Export: pyval.HostOf(t).(Host).Export, loose: true, shallow: true, open: []*Class{c}}
		param, shape := r.field(f)
		pyval.Check(param.Err)
		if check[i].shape = shape; shape.JSON != "" && !shape.checksItself() {
			if shape.item != nil && !shape.item.isScalar() {
				param.Type.Elem = nil
			}
			param.Default, param.Optional = nil, false
			check[i].schema = pyval.Must(schema.Infer(builtin.Signature{Params: []builtin.ScriptParam{param}}, nil))
		}
	}
	return &check
}

func (s *Shape) checksItself() bool {
	return s.class != nil && (s.class.kind == model || s.class.kind == dataclass)
}

func (s *Shape) isScalar() bool { return s.JSON != "array" && s.JSON != "object" && !s.Nullable }

// configure reads a BaseModel's model_config.
func (c *Class) configure(config starlark.Value) {
	const advice = `write model_config = ConfigDict(…), with frozen=True, extra="ignore" or extra="forbid"`
	options, ok := config.(*starlark.Dict)
	if !ok {
		pyval.Raise(pyerr.TypeError, "%s.model_config is no dict\n%s", c.name, advice)
	}
	for key, v := range options.Entries() {
		switch name, text := pyval.Str(key), pyval.Str(v); {
		case name == "frozen":
			c.frozen = bool(v.Truth())
		case name == "extra" && (text == "ignore" || text == "forbid"):
			c.open, c.strict = text == "ignore", text == "forbid"
		default:
			pyval.Raise(pyerr.TypeError, "%s.model_config: there is no %s=%s here\n%s", c.name, name, pyval.Repr(v), advice)
		}
	}
}

// validate makes an instance of a BaseModel from a dict.
func (c *Class) validate(t *starlark.Thread, data starlark.Value) starlark.Value {
	record, err := pyval.Try(func() starlark.Value { return c.build(t, data, 0) })
	if err != nil && pyval.HostOf(t).Running().Catchable(err) {
		err = invalid().Errorf("%s: %v", c.name, err)
	}
	return pyval.Must(record, err)
}

// build fails with the path to a wrong value.
func (c *Class) build(t *starlark.Thread, data starlark.Value, depth int) starlark.Value {
	if depth > limits.StarlarkNesting {
		pyval.Check(fmt.Errorf("nested more than %d deep", limits.StarlarkNesting))
	}
	if c.HasInstance(data) {
		return data
	}
	given, ok := pyval.Plain(data).(*starlark.Dict)
	if !ok {
		pyval.Check(fmt.Errorf("want a dict, got %s", data.Type()))
	}
	if c.strict {
		for _, key := range given.Keys() {
			c.mustHave(pyval.Str(key), pyerr.ValueError)
		}
	}
	if c.checker.Load() == nil {
		c.checker.Store(c.newChecker(t))
	}
	values := make([]starlark.Value, len(c.fields))
	for i, check := range *c.checker.Load() {
		name := c.fields[i].name
		v, found, _ := given.Get(starlark.String(name))
		switch {
		case !found && check.shape.fallback == nil && !check.shape.Nullable:
			pyval.Check(value.AtKey(errors.New("is missing"), name))
		case !found:
			v = nil
		case check.schema != nil && (v != starlark.None || !check.shape.Nullable):
			v = pyval.Must(conform(t, check.schema, check.shape, name, v))
		}
		var err error
		if values[i], err = pyval.Try(func() starlark.Value { return check.shape.validate(t, v, depth) }); err != nil {
			pyval.Check(value.AtKey(err, name))
		}
	}
	return c.instanceFrom(given, values)
}

// conform checks v, and reads "5" as 5 where a number is wanted.
func conform(t *starlark.Thread, s *schema.Schema, shape *Shape, name string, v starlark.Value) (starlark.Value, error) {
	host := pyval.HostOf(t).(Host)
	checked, err := s.Arguments(value.Dict{value.F(name, host.Export(v))})
	if _, isObject := v.(pyval.Exporter); err != nil || isObject || !shape.isPlainData() {
		return v, err
	}
	if checked.Get(name) == nil {
		return v, nil
	}
	return host.Import(checked.Get(name))
}

// isPlainData reports whether a value loses nothing on its way through JSON.
func (s *Shape) isPlainData() bool {
	return s.JSON != "array" && s.JSON != "object" || s.item != nil && s.item.JSON != "" && s.item.isScalar()
}

// validate is make for a value whose records are not checked yet.
func (s *Shape) validate(t *starlark.Thread, v starlark.Value, depth int) starlark.Value {
	list, isList := v.(*starlark.List)
	dict, isDict := v.(*starlark.Dict)
	switch {
	case v == nil || v == starlark.None && s.Nullable:
	case s.checksItself():
		return s.class.build(t, v, depth+1)
	case s.item == nil || s.item.IsPlain():
	case isDict:
		made := starlark.NewDict(dict.Len())
		for key, item := range dict.Entries() {
			item, err := pyval.Try(func() starlark.Value { return s.item.validate(t, item, depth) })
			if err != nil {
				pyval.Check(value.AtKey(err, pyval.Str(key)))
			}
			pyval.Check(made.SetKey(key, item))
		}
		return made
	case isList:
		items := pyval.Must(pyval.Items(t, list))
		for i, item := range items {
			var err error
			if items[i], err = pyval.Try(func() starlark.Value { return s.item.validate(t, item, depth) }); err != nil {
				pyval.Check(value.AtIndex(err, i))
			}
		}
		return s.collect(t, items)
	}
	return s.make(t, v)
}

var statics, methods pyval.Lazy[pyval.Table]

func modelStatics() pyval.Table {
	return statics.Get(func() pyval.Table {
		return pyval.NewTable(pyval.Defs{
			"model_validate(data)": func(a pyval.Args) starlark.Value { return a.Self.(*Class).validate(a.T, a.Get(0)) },
			"model_validate_json(text)": func(a pyval.Args) starlark.Value {
				data, err := a.Ours("json", "decode", a.Get(0))
				if err != nil && a.Catchable(err) {
					err = invalid().Wrap(err)
				}
				return a.Self.(*Class).validate(a.T, pyval.Must(data, err))
			},
		})
	})
}

// dumpOptions are the first parameters of each method that calls dump.
const dumpOptions = "*, exclude_none=, exclude_unset=, include=, exclude="

// dump returns the fields of the BaseModel a.Self, and of the records in it, as dicts.
func dump(a pyval.Args, forJSON bool) starlark.Value {
	dropsNone, dropsUnset := a.Flag(0, false), a.Flag(1, false)
	top := a.Self.(*Instance).with(nil)
	for option, keeps := range map[int]bool{2: true, 3: false} {
		if a.Given(option) == nil {
			continue
		}
		if _, isNested := a.Get(option).(*starlark.Dict); isNested {
			a.Mismatch(option, "set of the model's own fields")
		}
		names := a.Items(option)
		for i, f := range top.class.fields {
			if slices.Contains(names, starlark.Value(starlark.String(f.name))) != keeps {
				top.values[i] = nil
			}
		}
	}
	return rebuild(top, func(v starlark.Value) starlark.Value {
		record, isRecord := v.(*Instance)
		if other, ok := v.(pyval.Exporter); ok && !isRecord && forJSON {
			return other.Export()
		} else if !isRecord {
			return v
		}
		kept := record.with(nil)
		for i, v := range kept.values {
			if dropsNone && v == starlark.None || dropsUnset && kept.unset != nil && kept.unset[i] {
				kept.values[i] = nil
			}
		}
		return kept.Export()
	})
}

func modelMethods() pyval.Table {
	return methods.Get(func() pyval.Table {
		return pyval.NewTable(pyval.Defs{
			"model_dump(" + dumpOptions + ", mode=)": func(a pyval.Args) starlark.Value { return dump(a, a.StrOr(4, "") == "json") },
			"dict(" + dumpOptions + ")":              func(a pyval.Args) starlark.Value { return dump(a, false) },
			"model_dump_json(" + dumpOptions + ", indent=)": func(a pyval.Args) starlark.Value {
				var named []starlark.Tuple
				if indent := a.Given(4); indent != nil {
					named = []starlark.Tuple{{starlark.String("indent"), indent}}
				}
				return pyval.Must(a.OursWith("json", "encode", starlark.Tuple{dump(a, false)}, named))
			},
			"model_copy(*, update=)": func(a pyval.Args) starlark.Value {
				if a.Given(0) == nil {
					return a.Self.(*Instance).with(nil)
				}
				return a.Self.(*Instance).with(pyval.As[*starlark.Dict](a, 0, "dict").Items())
			},
		})
	})
}
