package port

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A typer declares the Go types for one schema.
type typer struct {
	*scope
	root value.Dict
	// defaults says that an omitted member gets its default, as in arguments.
	defaults bool
	byRef    map[string]goType
	decls    []string
}

type goType struct {
	name     string
	nilable  bool
	isStruct bool
}

func anyType() goType { return goType{name: "any", nilable: true} }

func (t goType) orNil() goType {
	if t.nilable {
		return t
	}
	return goType{name: "*" + t.name, nilable: true}
}

func parseSchema(schema []byte) value.Dict {
	plain, _ := value.Plain(value.JSON(schema)) // no schema reads as an empty one
	return dict(plain)
}

func dict(v value.Value) value.Dict {
	d, _ := v.(value.Dict)
	return d
}

func list(v value.Value) value.List {
	l, _ := v.(value.List)
	return l
}

func text(v value.Value) string {
	s, _ := v.(value.String)
	return string(s)
}

func jsonText(v value.Value) string {
	encoded, _ := value.AppendJSON(nil, v) // it came from JSON
	return string(encoded)
}

func isRequired(object value.Dict, name string) bool {
	return slices.ContainsFunc(list(object.Get("required")), func(v value.Value) bool { return text(v) == name })
}

// declareTypes returns the name of schema's type, and the declarations it needs.
func declareTypes(s *scope, schema []byte, name, doc string, defaults bool) (typeName, decls string) {
	t := &typer{scope: s, root: parseSchema(schema), defaults: defaults, byRef: map[string]goType{}}
	top := t.object(t.root, name, doc, "#")
	if !top.isStruct {
		name = s.claim(name)
		t.decls = slices.Insert(t.decls, 0, fmt.Sprintf("%stype %s %s\n", comment(name+" "+doc), name, top.name))
		top.name = name
	}
	return top.name, strings.Join(t.decls, "\n")
}

// typeOf returns the type for schema. name and doc serve if it must be declared,
// and ref is how other schemas refer to it, if they do.
func (t *typer) typeOf(schema value.Dict, name, doc, ref string) goType {
	if target := text(schema.Get("$ref")); target != "" {
		return t.follow(target, name)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		options := slices.DeleteFunc(slices.Clone(list(schema.Get(keyword))), func(v value.Value) bool { return text(dict(v).Get("type")) == "null" })
		if len(options) == 1 && schema.Get("type") == nil {
			return t.typeOf(dict(options[0]), name, doc, "").orNil()
		}
	}
	kinds := list(schema.Get("type"))
	if kinds == nil {
		return t.ofKind(text(schema.Get("type")), schema, name, doc, ref)
	}
	if kinds = slices.DeleteFunc(slices.Clone(kinds), func(v value.Value) bool { return text(v) == "null" }); len(kinds) == 1 {
		return t.ofKind(text(kinds[0]), schema, name, doc, ref).orNil()
	}
	return anyType()
}

func (t *typer) ofKind(kind string, schema value.Dict, name, doc, ref string) goType {
	switch kind {
	case "string":
		return t.enum(schema, "string", name, doc)
	case "integer":
		return t.enum(schema, "int64", name, doc)
	case "number":
		return goType{name: "float64"}
	case "boolean":
		return goType{name: "bool"}
	case "array":
		item := anyType()
		if schema.Get("prefixItems") == nil {
			item = t.typeOf(dict(schema.Get("items")), name+"Item", "is an item of a list.", "")
		}
		return goType{name: "[]" + item.name, nilable: true}
	case "object":
		return t.object(schema, name, doc, ref)
	}
	return anyType()
}

// follow points to a struct that is referred to, since it may hold itself.
func (t *typer) follow(ref, name string) goType {
	found, known := t.byRef[ref]
	if !known {
		t.byRef[ref] = anyType()
		if steps := strings.Split(ref, "/"); len(steps) == 3 && steps[0] == "#" {
			target := dict(dict(t.root.Get(steps[1])).Get(steps[2]))
			t.byRef[ref] = t.typeOf(target, exported(cmp.Or(camel(steps[2]), name)), "is the schema's "+ref+".", ref)
		}
		found = t.byRef[ref]
	}
	if found.isStruct {
		return found.orNil()
	}
	return found
}

func (t *typer) enum(schema value.Dict, base, name, doc string) goType {
	options := list(schema.Get("enum"))
	if len(options) == 0 {
		return goType{name: base}
	}
	name = t.claim(name)
	var constants strings.Builder
	for _, option := range options {
		if s, ok := option.(value.String); ok && base == "string" {
			fmt.Fprintf(&constants, "%s %s = %q\n", t.claim(name+cmp.Or(camel(string(s)), "Value")), name, string(s))
		} else if n, ok := option.(value.Int); ok && base == "int64" {
			digits := strconv.FormatInt(int64(n), 10)
			fmt.Fprintf(&constants, "%s %s = %s\n", t.claim(name+strings.Replace(digits, "-", "Minus", 1)), name, digits)
		}
	}
	t.decls = append(t.decls, fmt.Sprintf("%stype %s %s\n\n// The values of %[2]s.\nconst (\n%[4]s)\n", comment(name+" "+doc), name, base, &constants))
	return goType{name: name}
}

func (t *typer) object(schema value.Dict, name, doc, ref string) goType {
	properties, others := dict(schema.Get("properties")), schema.Get("additionalProperties")
	if len(properties) == 0 && others != value.Bool(false) {
		return goType{name: "map[string]" + t.typeOf(dict(others), name+"Value", "is a value of a map.", "").name, nilable: true}
	}
	self := goType{name: t.claim(name), isStruct: true}
	t.byRef[ref] = self
	slot := len(t.decls) // before the types of its fields
	t.decls = append(t.decls, "")
	tagged := !slices.ContainsFunc(properties.Keys(), breaksTag)
	taken := map[string]bool{"MarshalJSON": true, "UnmarshalJSON": true}
	var body, table strings.Builder
	for _, p := range properties {
		field := unique(exported(camel(p.Key)), func(name string) bool { return taken[name] })
		taken[field] = true
		property := dict(p.Value)
		kind := t.typeOf(property, strings.TrimSuffix(self.name, "Input")+field, fmt.Sprintf("is the type of %s.%s.", self.name, field), "")
		preset := property.Get("default")
		optional := !isRequired(schema, p.Key) && (!t.defaults || preset == nil || preset.Kind() == value.KindNull)
		tag := p.Key
		if optional {
			kind, tag = kind.orNil(), tag+",omitzero"
		}
		fmt.Fprintf(&body, "%s%s %s", comment(fieldDoc(property, optional)), field, kind.name)
		if tagged {
			fmt.Fprintf(&body, " `json:%q`", tag)
		}
		body.WriteString("\n")
		fmt.Fprintf(&table, "{Name: %q, Pointer: &v.%s, Optional: %t},\n", p.Key, field, optional)
	}
	fields := "{}"
	if len(properties) > 0 {
		fields = " {\n" + body.String() + "}"
	}
	t.decls[slot] = fmt.Sprintf("%stype %s struct%s\n", comment(self.name+" "+doc), self.name, fields)
	if !tagged {
		t.decls[slot] += fmt.Sprintf(methodsInPlaceOfTags, self.name, &table)
	}
	return self
}

const methodsInPlaceOfTags = `
// fields stands in for struct tags, which cannot hold these names.
func (v *%[1]s) fields() bridge.Fields {
	return bridge.Fields{
%[2]s}
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *%[1]s) UnmarshalJSON(data []byte) error { return v.fields().Decode(data) }

// MarshalJSON implements json.Marshaler.
func (v %[1]s) MarshalJSON() ([]byte, error) { return v.fields().Encode() }
`

func breaksTag(name string) bool {
	return name == "" || name == "-" || strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.$@/", r)
	})
}

func fieldDoc(property value.Dict, optional bool) string {
	doc := strings.TrimSpace(text(property.Get("description")))
	if preset := property.Get("default"); optional {
		doc += " (optional)"
	} else if preset != nil {
		doc += " (default " + jsonText(preset) + ")"
	}
	return strings.TrimSpace(doc)
}
