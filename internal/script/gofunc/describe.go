package gofunc

import (
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// notation writes s as the reference and the stubs do. outer are the shapes
// around it, where a type that contains itself is cut off.
func (s *shape) notation(outer ...*shape) string {
	if slices.Contains(outer, s) {
		return "any"
	}
	outer = append(outer, s)
	switch s.kind {
	case pointer:
		return s.elem.notation(outer...)
	case list:
		return "list[" + s.elem.notation(outer...) + "]"
	case dict:
		return "dict[str, " + s.elem.notation(outer...) + "]"
	}
	return [...]string{
		anything: "any", ownJSON: "any", ownText: "str", boolean: "bool", integer: "int", number: "float", text: "str",
		data: "bytes", record: "dict",
	}[s.kind]
}

// A direction is what a schema describes: a tool's arguments or its result.
type direction bool

const (
	input  direction = false
	output direction = true
)

// schema writes s as a JSON Schema that suits the strictest host: no $ref, no
// anyOf and, in the input, one type for each property.
func (d direction) schema(s *shape, outer ...*shape) value.Dict {
	repeated := slices.Contains(outer, s)
	outer = append(outer, s)
	switch {
	case repeated && s.pointee().kind == record:
		return objectSchema(value.Dict{}, value.Bool(true))
	case repeated && s.kind == list:
		return append(typed("array"), value.F("items", value.Dict{}))
	case repeated, s.kind == anything, s.kind == ownJSON, d == output && s.onlyReadsText:
		return value.Dict{}
	}
	switch s.kind {
	case pointer:
		return d.schema(s.elem, outer...)
	case list:
		return append(typed("array"), value.F("items", d.orNull(s.elem, d.schema(s.elem, outer...))))
	case dict:
		return objectSchema(value.Dict{}, d.orNull(s.elem, d.schema(s.elem, outer...)))
	case record:
		return d.recordSchema(s, outer)
	case data:
		return append(typed("string"), value.F("description", value.String("base64")))
	}
	return typed([...]string{ownText: "string", boolean: "boolean", integer: "integer", number: "number", text: "string"}[s.kind])
}

// orNull adds null to doc, the schema of s, if a result may have a nil pointer there.
func (d direction) orNull(s *shape, doc value.Dict) value.Dict {
	if name := doc.Get("type"); d == output && s.kind == pointer && name != nil {
		doc.Set("type", value.List{name, value.String("null")})
	}
	return doc
}

func (d direction) recordSchema(s *shape, outer []*shape) value.Dict {
	properties := value.Dict{}
	var required []string
	for _, f := range s.fields {
		property := d.schema(f.shape, outer...)
		if f.kind == pointer { // it is left out when nil, but may point to another
			property = d.orNull(f.elem, property)
		}
		if f.doc != "" && f.pointee().kind == data {
			property.Set("description", value.String(f.doc+" (base64)"))
		} else if f.doc != "" {
			property.Set("description", value.String(f.doc))
		}
		if f.def != nil {
			def, _ := value.Plain(f.def) // it was checked with the field
			property.Set("default", def)
		}
		if properties = append(properties, value.F(f.name, property)); !f.optional() {
			required = append(required, f.name)
		}
	}
	doc := objectSchema(properties, value.Bool(false))
	if required != nil {
		doc.Set("required", value.Strings(required))
	}
	return doc
}

func typed(name string) value.Dict { return value.Dict{value.F("type", value.String(name))} }

func objectSchema(properties value.Dict, additional value.Value) value.Dict {
	return append(typed("object"), value.F("properties", properties), value.F("additionalProperties", additional))
}
