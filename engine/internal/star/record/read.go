package record

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

const typeAdvice = `a parameter's type is str, int, float, bool, list[T], dict[str, T], Literal["a", "b"], T | None, a record or an Enum`

// A Reader turns annotations into schemas.
type Reader struct {
	Thread *starlark.Thread // computes holes; nil if no code may run
	Export func(starlark.Value) value.Value

	loose   bool     // a type that no schema can say takes any value, and is no error
	shallow bool     // a dataclass or a BaseModel within is not written out
	open    []*Class // the records being read, outermost first
	count   int
}

// A term is a part of an annotation, or the value that a hole turned out to have.
type term struct {
	in    *Type
	x     syntax.Expr
	name  string
	args  []syntax.Expr
	class *Class
}

func (t term) fail(cause, advice string) error {
	pos := syntax.Start(t.x)
	return &builtin.Error{Message: cause + "\n" + advice, At: backend.Position{File: pos.Filename(), Line: int(pos.Line), Col: int(pos.Col)}}
}

// Parameter reads a parameter or a field. Its type and its default may each be nil.
func (r *Reader) Parameter(name string, t *Type, fallback starlark.Value) (builtin.ScriptParam, *Shape) {
	param, s := builtin.ScriptParam{Name: name}, new(Shape)
	if t != nil {
		param.Err = r.read(s, t, t.Source.Expr)
	}
	if field, ok := fallback.(*Field); ok {
		r.apply(s, field)
	} else if fallback != nil {
		s.fallback = &Field{value: fallback}
	}
	param.Optional = s.Nullable || s.mayBeAbsent || s.fallback != nil
	if s.fallback != nil && s.fallback.value != nil {
		param.Default, s.Nullable = r.Export(s.fallback.value), s.Nullable || s.fallback.value == starlark.None
	}
	if param.Err == nil && t != nil && s.JSON == "" && r.open == nil && !r.loose {
		t, param.TakesAny = nil, true // Any is listed as a parameter with no annotation is
	}
	if t == nil && s.Keywords != nil && s.JSON == "" {
		s.JSON = "string"
		if param.Default != nil && jsonTypeOf(s.fallback.value) != "" {
			s.JSON = jsonTypeOf(s.fallback.value)
		}
	}
	if param.Err == nil && (t != nil || s.Keywords != nil) {
		param.Type = s.annotation()
	}
	if param.Type != nil && r.open == nil {
		param.Type.Nullable = false // only results hold null
	}
	return param, s
}

// Result returns the record that t names, or nil.
func (r Reader) Result(t *Type) *builtin.Annotation {
	var s Shape
	if r.loose = true; t.fillers == nil || r.read(&s, t, t.Source.Expr) != nil || s.Fields == nil || s.Nullable {
		return nil
	}
	return s.annotation()
}

// ResultOf is Result for a class.
func (r Reader) ResultOf(c *Class) *builtin.Annotation {
	var s Shape
	if r.loose = true; c.kind == enum || c.kind == plainClass || r.class(&s, term{class: c}) != nil {
		return nil
	}
	return s.annotation()
}

// read fills in s from x, which is a part of in.
func (r *Reader) read(s *Shape, in *Type, x syntax.Expr) error {
	terms, err := r.choices(s, in, x)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(terms, func(t term) bool { return t.name == "float" }) { // it takes any number
		terms = slices.DeleteFunc(terms, func(t term) bool { return t.name == "int" })
	}
	switch {
	case len(terms) == 1:
		err = r.one(s, terms[0])
	case len(terms) > 1 && !slices.ContainsFunc(terms, func(t term) bool { return t.name != "Literal" }):
		for _, t := range terms {
			if err = r.literal(s, t); err != nil {
				break
			}
		}
	default:
		at := term{x: x}
		if len(terms) > 1 {
			at = terms[len(terms)-1]
		}
		err = &choiceError{at}
	}
	if err != nil && r.loose && !s.isUnknown && (s.item == nil || !s.item.isUnknown) && r.count <= limits.StarlarkTypeParts {
		s.Annotation, s.Nullable, err = builtin.Annotation{Keywords: s.Keywords}, true, nil
	}
	if choice, ok := err.(*choiceError); ok && !s.isItem {
		return choice.at.fail("a parameter has one type, because some hosts refuse a choice", "choose one, or give mcp.tool an input_schema")
	}
	return err
}

type choiceError struct{ at term }

func (*choiceError) Error() string { return "a choice of types" }

// choices flattens unions and aliases, and notes in s what wraps a type.
func (r *Reader) choices(s *Shape, in *Type, x syntax.Expr) ([]term, error) {
	t := term{in: in, x: x, name: NameOf(x, in.Source.Imports)}
	if r.count++; r.count > limits.StarlarkTypeParts {
		return nil, t.fail(fmt.Sprintf("this type has more than %d parts once its records are written out", limits.StarlarkTypeParts),
			"take a dict where the detail does not help the model")
	}
	var parts []syntax.Expr
	switch x := x.(type) {
	case *pysrc.BadType:
		return nil, t.fail(x.Raw+" is not a type", typeAdvice)
	case *syntax.ParenExpr:
		parts = []syntax.Expr{x.X}
	case *syntax.BinaryExpr:
		if x.Op == syntax.PIPE {
			parts = []syntax.Expr{x.X, x.Y}
		}
	case *syntax.IndexExpr:
		switch t.name, t.args = NameOf(x.X, in.Source.Imports), Arguments(x); t.name {
		case "Union", "Optional", "Required", "NotRequired":
			parts = t.args
			s.Nullable, s.mayBeAbsent = s.Nullable || t.name == "Optional", t.name == "NotRequired" || s.mayBeAbsent && t.name != "Required"
		case "Annotated":
			parts = t.args[:1]
			if err := r.notes(s, t); err != nil {
				return nil, err
			}
		}
	case *Hole:
		v, err := r.fill(t, x)
		if err != nil {
			return nil, err
		}
		switch t.name = x.Name; v := v.(type) {
		case *Type:
			return r.choices(s, v, v.Source.Expr)
		case *Class:
			t.class = v
		case enumClass:
			t.class = v.Class
		case *pyval.Class:
			t.name = v.Name()
		case marker:
			t.name = string(v)
		}
	}
	if t.name == "None" {
		s.Nullable = true
		return nil, nil
	}
	if parts == nil {
		return []term{t}, nil
	}
	var all []term
	for _, part := range parts {
		more, err := r.choices(s, in, part)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

func (r *Reader) fill(t term, hole *Hole) (starlark.Value, error) {
	if r.Thread == nil || t.in.fillers == nil {
		return nil, t.fail("this type is not known here", "declare the tool at the top level")
	}
	v, err := pyval.Call(r.Thread, t.in.fillers[hole.index], nil, nil)
	if err != nil && strings.HasSuffix(err.Error(), "referenced before assignment") {
		return nil, term{x: hole}.fail(hole.Name+" is not defined yet", "move it above the function that uses it")
	} else if err != nil {
		return nil, term{x: hole}.fail(err.Error(), "this is part of a type")
	}
	return v, nil
}

// notes reads what follows the type in Annotated[…].
func (r *Reader) notes(s *Shape, t term) error {
	for _, arg := range t.args[1:] {
		v, err := r.constant(t, arg)
		switch v := v.(type) {
		case starlark.String:
			s.Keywords.Set("description", value.String(v))
		case *Field:
			r.apply(s, v)
		default:
			if err == nil {
				err = term{x: arg}.fail("Annotated takes a description or a Field", `write Annotated[int, "how many"] or Annotated[int, Field(ge=1)]`)
			}
			return err
		}
	}
	return nil
}

func (r *Reader) apply(s *Shape, f *Field) {
	for _, keyword := range f.keywords {
		v := r.Export(keyword[1])
		if plain, err := value.Plain(v); err == nil { // else the schema refuses it
			v = plain
		}
		s.Keywords.Set(string(keyword[0].(starlark.String)), v)
	}
	if f.value != nil || f.factory != nil {
		s.fallback = f
	}
}

func (r *Reader) one(s *Shape, t term) error {
	switch container := containerOf(t.name); {
	case t.class != nil:
		return r.class(s, t)
	case t.name == "Literal":
		return r.literal(s, t)
	case container != "":
		return r.container(s, t, container)
	case t.name == "" || t.args != nil && scalarOf(t.name) != "":
		return t.fail("this is not a type", typeAdvice)
	case scalarOf(t.name) != "":
		s.JSON = scalarOf(t.name)
	case t.name == "datetime.date" || t.name == "datetime.datetime":
		s.JSON, s.becomes = "string", strings.TrimPrefix(t.name, "datetime.")
		if !r.loose { // a result may lack the offset that the format asks for
			s.Keywords.Set("format", value.String(strings.Replace(s.becomes, "datetime", "date-time", 1)))
		}
	case t.name == "uuid.UUID":
		s.JSON, s.becomes = "string", "UUID"
	case t.name != "Any":
		s.isUnknown = !strings.Contains(t.name, ".") && !slices.Contains([]string{"bytes", "object", "frozenset"}, t.name)
		return unknown(t)
	}
	return nil
}

func unknown(t term) error {
	if t.name == "Context" {
		return t.fail("a tool takes no Context", "remove this parameter, and call log.info, mcp.progress, mcp.elicit or mcp.sample")
	}
	return t.fail(fmt.Sprintf("unknown type %q%s", t.name, typeHint(t.name)), typeAdvice)
}

func typeHint(name string) string {
	switch strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]) {
	case "string", "text", "bytes", "path":
		name = "str"
	case "integer":
		name = "int"
	case "number", "double":
		name = "float"
	case "boolean":
		name = "bool"
	case "array":
		name = "list"
	case "object", "map", "table":
		name = "dict"
	case "optional", "union":
		return ""
	}
	// The names are so short that Point is near int: keep to the first letter.
	known := []string{"str", "int", "float", "bool", "list", "dict", "Literal", "Optional"}
	return suggest.Hint(name, slices.DeleteFunc(known, func(k string) bool { return !strings.EqualFold(k[:1], name[:1]) }))
}

func (r *Reader) container(s *Shape, t term, kind string) error {
	items := t.args
	switch s.JSON = "array"; {
	case kind == "dict":
		if s.JSON = "object"; items != nil {
			if len(items) != 2 || NameOf(items[0], nil) != "str" {
				return t.fail("a dict's keys are strings in JSON", "write dict[str, T], or just dict")
			}
			items = items[1:]
		}
	case kind == "tuple" && len(items) == 2 && NameOf(items[1], nil) == pysrc.Ellipsis:
		items = items[:1]
	case kind == "tuple" && items != nil:
		first := NameOf(items[0], nil)
		if len(items) > 1 && (first == "" || slices.ContainsFunc(items, func(x syntax.Expr) bool { return NameOf(x, nil) != first })) {
			return t.fail("a tuple has one type of item, because some hosts refuse more", "write a record, with a name for each item")
		}
		s.Keywords.Set("minItems", value.Int(len(items)))
		s.Keywords.Set("maxItems", value.Int(len(items)))
	case len(items) > 1:
		return t.fail("a "+kind+" has one type of item", "write "+kind+"[str], or just "+kind)
	}
	if kind == "set" || kind == "tuple" {
		s.becomes = kind
	}
	if items == nil {
		return nil
	}
	s.item = &Shape{isItem: true}
	err := r.read(s.item, t.in, items[0])
	if _, isChoice := err.(*choiceError); isChoice || err == nil && s.item.Nullable && !r.loose {
		return term{x: items[0]}.fail("items have one type, because some hosts refuse a choice", "write just list or dict to take items of any type")
	}
	if s.item.JSON != "" {
		s.Elem = s.item.annotation()
	}
	return err
}

func (r *Reader) class(s *Shape, t term) error {
	c := t.class
	switch {
	case c.kind == enum:
		s.class = c
		for _, member := range c.members {
			if !r.allow(s, member.value) {
				return t.fail("the values of "+c.name+" are not all strings, or all numbers of one type", "a parameter's Enum has values of one such type")
			}
		}
		if c.members == nil {
			return t.fail(c.name+" has no members", `add one, as in RED = "red"`)
		}
	case c.kind == plainClass:
		return t.fail(c.name+" is no record", ClassAdvice)
	case r.shallow && c.kind != typedDict:
		s.JSON, s.class = "object", c
	case slices.Contains(r.open, c):
		return t.fail(c.name+" holds itself, and some hosts refuse such a schema", "make this field a dict or a list of them")
	default:
		r.open = append(r.open, c)
		s.JSON, s.class, s.Fields = "object", c, make([]builtin.ScriptParam, len(c.fields))
		s.OwnsFields = true
		for i, f := range c.fields {
			var shape *Shape
			s.Fields[i], shape = r.field(f)
			s.fields = append(s.fields, shape)
		}
		if r.open = r.open[:len(r.open)-1]; len(r.open) == 0 {
			r.open = nil
		}
		if c.open {
			s.Keywords.Set("additionalProperties", value.Bool(true))
		}
	}
	if c.doc.Description != "" && s.Keywords.Get("description") == nil {
		s.Keywords.Set("description", value.String(c.doc.Description))
	}
	return nil
}

func (r *Reader) field(f field) (builtin.ScriptParam, *Shape) {
	param, s := r.Parameter(f.name, f.annotation, f.fallback)
	param.Doc = f.doc
	if f.partial && !isRequired(f.annotation) {
		param.Optional, s.mayBeAbsent = true, true
	}
	return param, s
}

func isRequired(t *Type) bool {
	x, ok := t.Source.Expr.(*syntax.IndexExpr)
	return ok && NameOf(x.X, t.Source.Imports) == "Required"
}
