// Package schema infers JSON Schemas from a function's signature, and checks
// arguments and results against schemas.
package schema

import (
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// Infer returns the schema of a function's arguments. extra holds, by
// parameter, keywords to merge in.
//
// The schema suits the strictest host: each property has one type, each array
// has items, each object has properties, and there is no $ref or anyOf.
func Infer(sig builtin.Signature, extra value.Dict) (*Schema, error) {
	params, err := withExtraParams(sig, extra)
	if err != nil {
		return nil, err
	}
	doc, err := input.object(params, extra)
	if err != nil {
		return nil, err
	}
	if !sig.Open {
		doc.Set("additionalProperties", value.Bool(false))
	}
	s, err := Compile(doc)
	if err == nil {
		s.root.leaveToRecords(&builtin.Annotation{Fields: params})
		s.root.widen(params, extra)
	}
	return s, err
}

// widen lets a parameter of any type take one, unless extra has settled its type.
// It stays listed as a string, since some hosts refuse a property with no type.
func (n *node) widen(params []builtin.ScriptParam, extra value.Dict) {
	for _, p := range params {
		var keywords value.Dict
		if given := extra.Get(p.Name); given != nil {
			keywords, _ = builtin.AsDict(given) // property has checked it
		}
		if property := n.property(p.Name); p.TakesAny && keywords.Get("type") == nil && slices.Equal(property.types, []string{"string"}) {
			property.takesAny = true
		}
	}
}

// leaveToRecords carries out OwnsFields for each record in a, which n was compiled from.
func (n *node) leaveToRecords(a *builtin.Annotation) {
	if n == nil || a == nil {
		return
	}
	n.items.leaveToRecords(a.Elem)
	n.additional.leaveToRecords(a.Elem)
	for _, f := range a.Fields {
		field := n.property(f.Name)
		if field != nil && a.OwnsFields {
			field.def, field.keepsNull = nil, f.Type != nil && f.Type.Nullable
		}
		field.leaveToRecords(f.Type)
	}
}

// Output returns the schema of a result that is a record.
func Output(record *builtin.Annotation) (*Schema, error) {
	doc, err := output.schema(record)
	if err != nil {
		return nil, err
	}
	return Compile(doc)
}

// A direction is whether a schema describes arguments or a result.
type direction bool

const (
	input  direction = false
	output direction = true
)

func (d direction) object(members []builtin.ScriptParam, extra value.Dict) (value.Dict, error) {
	properties, required := value.Dict{}, value.List{}
	for _, p := range members {
		property, err := d.property(p, extra.Get(p.Name))
		if err != nil {
			return nil, err
		}
		properties = append(properties, value.F(p.Name, property))
		if !p.Optional && property.Get("default") == nil {
			required = append(required, value.String(p.Name))
		}
	}
	doc := value.Dict{value.F("type", value.String("object")), value.F("properties", properties)}
	if len(required) > 0 {
		doc.Set("required", required)
	}
	return doc, nil
}

// withExtraParams adds the parameters that only extra names, which **kwargs receives.
func withExtraParams(sig builtin.Signature, extra value.Dict) ([]builtin.ScriptParam, error) {
	params := slices.Clone(sig.Params)
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	for _, name := range extra.Keys() {
		if slices.Contains(names, name) {
			continue
		}
		if !sig.Open {
			return nil, fmt.Errorf("params: the function has no parameter %q%s", name, suggest.Hint(name, names))
		}
		params = append(params, builtin.ScriptParam{Name: name, Optional: true})
	}
	return params, nil
}

func (d direction) property(p builtin.ScriptParam, extra value.Value) (value.Dict, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	keywords := value.Dict{}
	if extra != nil {
		var err error
		if keywords, err = builtin.AsDict(extra); err != nil {
			return nil, fmt.Errorf("params.%s: %w\nit holds JSON Schema keywords, such as minimum or description", p.Name, err)
		}
	}
	def := keywords.Get("default")
	if def == nil {
		def = advertisedDefault(p.Default)
	}
	annotation := p.Type
	if annotation == nil {
		annotation = impliedType(keywords, def)
	}
	property, err := d.schema(annotation)
	if err != nil {
		return nil, err
	}
	if p.Doc != "" {
		property.Set("description", value.String(p.Doc))
	}
	if def != nil {
		property.Set("default", def)
	}
	for _, keyword := range keywords {
		property.Set(keyword.Key, keyword.Value)
	}
	return property, nil
}

// advertisedDefault returns a default that JSON can carry, or nil. The function
// applies any other default itself.
func advertisedDefault(def value.Value) value.Value {
	if def == nil || def.Kind() == value.KindNull || def.Kind() == value.KindBytes {
		return nil
	}
	if _, err := value.AppendJSON(nil, def); err != nil {
		return nil
	}
	plain, _ := value.Plain(def) // it has just been walked without error
	return plain
}

// impliedType is the type of a parameter that has no annotation.
func impliedType(keywords value.Dict, def value.Value) *builtin.Annotation {
	if name, ok := keywords.Get("type").(value.String); ok {
		return &builtin.Annotation{JSON: string(name)}
	}
	if enum, ok := keywords.Get("enum").(value.List); ok && def == nil {
		if common := commonType(enum); common != nil {
			return common
		}
	}
	if def == nil || def.Kind() == value.KindNull {
		return &builtin.Annotation{JSON: "string"}
	}
	items, _ := def.(value.List)
	return &builtin.Annotation{JSON: typeOf(def), Elem: commonType(items)}
}

func commonType(items value.List) *builtin.Annotation {
	if len(items) == 0 || slices.ContainsFunc(items, func(v value.Value) bool { return v.Kind() != items[0].Kind() }) {
		return nil
	}
	return &builtin.Annotation{JSON: typeOf(items[0])}
}

func (d direction) schema(a *builtin.Annotation) (value.Dict, error) {
	if a == nil {
		return value.Dict{}, nil
	}
	doc, err := d.shape(a)
	if err != nil {
		return nil, err
	}
	if a.Nullable && d == output && a.JSON != "" {
		doc.Set("type", value.Strings([]string{a.JSON, "null"}))
		if a.Enum != nil {
			doc.Set("enum", append(value.List(slices.Clone(a.Enum)), value.Null{}))
		}
	}
	for _, keyword := range a.Keywords {
		doc.Set(keyword.Key, keyword.Value)
	}
	return doc, nil
}

// shape spells out a type and what it holds. A record is written in place each time, with no $ref.
func (d direction) shape(a *builtin.Annotation) (value.Dict, error) {
	if a.Fields != nil {
		doc, err := d.object(a.Fields, nil)
		return append(doc, value.F("additionalProperties", value.Bool(false))), err
	}
	if a.JSON == "" {
		return value.Dict{}, nil
	}
	doc := value.Dict{value.F("type", value.String(a.JSON))}
	if a.Enum != nil {
		doc.Set("enum", value.List(a.Enum))
	}
	elem, err := d.schema(a.Elem)
	switch a.JSON {
	case "array":
		doc.Set("items", elem)
	case "object":
		doc.Set("properties", value.Dict{})
		if a.Elem != nil {
			doc.Set("additionalProperties", elem)
		} else {
			doc.Set("additionalProperties", value.Bool(true))
		}
	}
	return doc, err
}

// typeOf returns the JSON Schema type of a plain value.
func typeOf(v value.Value) string {
	return [...]string{
		value.KindNull: "null", value.KindBool: "boolean", value.KindInt: "integer", value.KindFloat: "number",
		value.KindString: "string", value.KindBytes: "string", value.KindEmpty: "array", value.KindList: "array",
		value.KindDict: "object", value.KindHandle: "",
	}[v.Kind()]
}
