package schema

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// ListedInput returns a tool's input schema as clients are to see it. The
// official TypeScript clients give up on a whole server for one schema that they
// cannot read, so such parts are respelt. Values are still checked against the original.
func ListedInput(encoded []byte) []byte { return input.listed(encoded) }

// ListedOutput is ListedInput for an output schema, which those clients also
// compile, and check each result against.
func ListedOutput(encoded []byte) []byte { return output.listed(encoded) }

func (d direction) listed(encoded []byte) []byte {
	plain, _ := value.Plain(value.JSON(encoded))
	original, ok := plain.(value.Dict)
	if !ok {
		return encoded
	}
	doc := slices.Clone(original)
	dialect, _ := doc.Get("$schema").(value.String)
	m := mender{direction: d, draft7: strings.Contains(string(dialect), "/draft-0")}
	if d == output {
		doc = m.top(doc, string(dialect), string(encoded))
	}
	mended := m.schema(doc)
	if value.Equal(mended, original) {
		return encoded
	}
	text, err := value.AppendJSON(nil, mended)
	if err != nil {
		return encoded
	}
	return text
}

type mender struct {
	direction
	draft7 bool
}

// top mends how an output schema names itself and its dialect.
func (m mender) top(doc value.Dict, dialect, encoded string) value.Dict {
	switch dialect = strings.TrimSuffix(dialect, "#"); {
	case m.draft7 && !strings.HasSuffix(dialect, "://json-schema.org/draft-07/schema"):
		doc.Set("$schema", value.String("http://json-schema.org/draft-07/schema#"))
	case !m.draft7 && !strings.HasSuffix(dialect, "://json-schema.org/draft/2020-12/schema"):
		doc = without(doc, "$schema")
	}
	// A client that knows an $id from another tool checks results against that tool's schema.
	if strings.Count(encoded, `"$ref":`) == strings.Count(encoded, `"$ref":"#`) {
		doc = without(doc, "$id")
	}
	return doc
}

func (m mender) schema(v value.Value) value.Value {
	if list, ok := v.(value.List); ok {
		list = slices.Clone(list)
		for i := range list {
			list[i] = m.schema(list[i])
		}
		return list
	}
	doc, ok := v.(value.Dict)
	if !ok {
		return v
	}
	doc = m.arrays(slices.Clone(doc))
	if required := doc.Get("required"); required != nil && required.Kind() != value.KindList {
		doc = without(doc, "required") // another server's null, or draft 3's true
	}
	if m.direction == output {
		doc = withoutFormat(patterns(keywords(doc)))
	}
	for i, f := range doc {
		switch holds, _ := keyword(f.Key); holds {
		case holdsSchema, holdsSchemaList:
			doc[i].Value = m.schema(f.Value)
		case holdsSchemaMap:
			members, _ := f.Value.(value.Dict)
			mended := make(value.Dict, len(members))
			for j, member := range members {
				if f.Key == "properties" {
					member.Value = asObject(member.Value)
				}
				mended[j] = value.F(member.Key, m.schema(member.Value))
			}
			doc[i].Value = mended
		}
	}
	return doc
}

// asObject spells out the schemas true and false.
func asObject(v value.Value) value.Value {
	if _, ok := v.(value.Dict); ok {
		return v
	}
	if v == value.Bool(false) {
		return value.Dict{value.F("not", value.Dict{})}
	}
	return value.Dict{}
}

// keywords removes those that assert nothing here, and that a client's validator stops at.
func keywords(doc value.Dict) value.Dict {
	if options, ok := doc.Get("enum").(value.List); ok && len(options) == 0 {
		doc = without(doc, "enum")
		doc.Set("not", value.Dict{})
	}
	hasType := doc.Get("type") != nil
	return slices.DeleteFunc(doc, func(f value.Field) bool {
		return f.Key == "id" || f.Key == "$async" || f.Key == "nullable" && (!hasType || f.Value != value.Bool(true))
	})
}

func patterns(doc value.Dict) value.Dict {
	if pattern, ok := doc.Get("pattern").(value.String); ok {
		if portable, ok := portablePattern(string(pattern)); ok {
			doc.Set("pattern", value.String(portable))
		} else {
			doc = described(without(doc, "pattern"), "Matches "+string(pattern))
		}
	}
	members, ok := doc.Get("patternProperties").(value.Dict)
	if !ok {
		return doc
	}
	members = slices.Clone(members)
	for i := range members {
		if members[i].Key, ok = portablePattern(members[i].Key); !ok {
			return without(doc, "patternProperties", "additionalProperties", "unevaluatedProperties")
		}
	}
	doc.Set("patternProperties", members)
	return doc
}

// arrays writes a tuple so that validators of both dialects allow it.
func (m mender) arrays(doc value.Dict) value.Dict {
	if tuple, ok := doc.Get("items").(value.List); ok && !m.draft7 {
		doc = without(doc, "additionalItems")
		doc.Set("prefixItems", tuple)
		doc.Set("items", value.Dict{})
	}
	if m.direction == output && doc.Get("prefixItems") != nil {
		return without(doc, "items") // which draft 7 applies to the first items too
	}
	return doc
}

// withoutFormat makes a remark of a format. It is one here, as JSON Schema has
// it, but clients throw away a result that does not fit it.
func withoutFormat(doc value.Dict) value.Dict {
	format, ok := doc.Get("format").(value.String)
	if doc = without(doc, "format"); !ok {
		return doc
	}
	return described(doc, "Format: "+string(format))
}

func described(doc value.Dict, remark string) value.Dict {
	if text, _ := doc.Get("description").(value.String); text != "" {
		remark = string(text) + "\n" + remark
	}
	doc.Set("description", value.String(remark))
	return doc
}

// without changes doc in place.
func without(doc value.Dict, keys ...string) value.Dict {
	return slices.DeleteFunc(doc, func(f value.Field) bool { return slices.Contains(keys, f.Key) })
}
