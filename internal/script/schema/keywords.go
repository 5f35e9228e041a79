package schema

import (
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// What a keyword's value holds.
type holding uint8

const (
	holdsData holding = iota
	holdsSchema
	holdsSchemaList
	holdsSchemaMap
	holdsMap
)

// keyword says what a keyword holds, and whether only the library can check it.
// Annotations and unknown keywords assert nothing, so they need no check.
func keyword(name string) (holds holding, needsLibrary bool) {
	switch name {
	case "properties", "$defs", "definitions":
		return holdsSchemaMap, false
	case "items", "additionalProperties":
		return holdsSchema, false
	case "patternProperties", "dependentSchemas":
		return holdsSchemaMap, true
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return holdsSchemaList, true
	case "not", "if", "then", "else", "contains", "propertyNames", "additionalItems", "unevaluatedItems", "unevaluatedProperties":
		return holdsSchema, true
	case "dependentRequired", "dependencies":
		return holdsMap, true
	case "$ref", "$dynamicRef", "const", "multipleOf", "uniqueItems", "minProperties", "maxProperties":
		return holdsData, true
	}
	return holdsData, false
}

// normalizer settles what Lua's empty tables stand for in a schema, where
// `properties = {}` is an object and `required = {}` is an array.
type normalizer struct {
	needsLibrary bool
}

func (n *normalizer) schema(v value.Value) value.Value {
	if list, ok := v.(value.List); ok { // draft 7 allows a list of schemas in items
		n.needsLibrary = true
		return n.list(list)
	}
	doc, ok := objectOf(v).(value.Dict)
	if !ok {
		return v
	}
	out := make(value.Dict, len(doc))
	for i, f := range doc {
		holds, needsLibrary := keyword(f.Key)
		n.needsLibrary = n.needsLibrary || needsLibrary
		switch {
		case holds == holdsSchema:
			f.Value = n.schema(f.Value)
		case holds == holdsSchemaList:
			f.Value = n.list(f.Value)
		case holds == holdsSchemaMap:
			f.Value = n.members(f.Value)
		case holds == holdsMap, f.Key == "default" && doc.Get("type") == value.String("object"):
			f.Value = objectOf(f.Value)
		}
		out[i] = f
	}
	return out
}

func (n *normalizer) list(v value.Value) value.Value {
	list, ok := v.(value.List)
	if !ok {
		return v
	}
	out := make(value.List, len(list))
	for i, item := range list {
		out[i] = n.schema(item)
	}
	return out
}

func (n *normalizer) members(v value.Value) value.Value {
	members, ok := objectOf(v).(value.Dict)
	if !ok {
		return v
	}
	out := make(value.Dict, len(members))
	for i, f := range members {
		out[i] = value.F(f.Key, n.schema(f.Value))
	}
	return out
}

func objectOf(v value.Value) value.Value {
	if v.Kind() == value.KindEmpty {
		return value.Dict{}
	}
	return v
}
