package openapi

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A flattener rewrites a document's schemas in the few keywords that every host
// takes. Each $ref is written out, allOf is merged, and oneOf becomes anyOf. What
// is too deep, or inside itself, keeps only its type and description.
//
// A result never refuses what the original allows: the API has the last word.
type flattener struct {
	*Document
	depth int      // how many levels of properties and items may still open
	left  int      // how many more schemas may be visited
	open  []string // the $refs that lead here
	err   error    // the first
}

func (f *flattener) schema(v value.Value) value.Dict {
	given, ref, err := f.resolve(v)
	if f.left--; err != nil || f.left < 0 || len(f.open) > limits.OpenAPIDepth {
		f.err = cmp.Or(f.err, err)
		return value.Dict{}
	}
	cyclic := ref != "" && slices.Contains(f.open, ref)
	f.open = append(f.open, ref)
	defer func() { f.open = f.open[:len(f.open)-1] }()

	out := ownKeywords(given)
	if !cyclic {
		f.addChildren(&out, given)
		for _, part := range items(given.Get("allOf")) {
			merge(&out, f.schema(part))
		}
		choices := slices.Concat(items(given.Get("oneOf")), items(given.Get("anyOf")))
		f.addChoices(&out, choices)
		nameKinds(&out, members(given.Get("discriminator")), choices)
	} else {
		describe(&out, strings.TrimSpace(scalar(out.Get("description"))+" (A "+path.Base(ref)+", like the one that holds it.)"))
	}
	if isTrue(given.Get("nullable")) || isTrue(given.Get("x-nullable")) {
		allowNull(&out)
	}
	if hasType(out, "array") && out.Get("items") == nil { // some hosts insist
		out.Set("items", value.Dict{})
	}
	return out
}

// ownKeywords copies the keywords that hold no schema.
func ownKeywords(given value.Dict) value.Dict {
	out := value.Dict{}
	setTypes(&out, typesOf(given))
	description := cmp.Or(scalar(given.Get("description")), scalar(given.Get("title")))
	// As a keyword, a default would be sent, and overwrite what an update leaves out.
	if def := given.Get("default"); def != nil && def.Kind() != value.KindNull {
		description = withDefault(description, asJSON(def))
	}
	describe(&out, description)
	for _, f := range given {
		switch f.Key {
		case "enum":
			setEnum(&out, items(f.Value))
		case "const":
			setEnum(&out, value.List{f.Value})
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems":
			if value.IsNumber(plain(f.Value)) && asJSON(f.Value) != "" {
				out.Set(boundName(f.Key, given), plain(f.Value))
			}
		case "multipleOf": // a fraction would refuse what is only rounded
			if step, ok := plain(f.Value).(value.Int); ok && step > 0 {
				out.Set(f.Key, step)
			}
		case "pattern":
			if _, err := regexp.Compile(scalar(f.Value)); err == nil {
				out.Set(f.Key, value.String(scalar(f.Value)))
			}
		case "format":
			format := strings.Replace(scalar(f.Value), "url", "uri", 1)
			if slices.Contains([]string{"date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"}, format) {
				out.Set(f.Key, value.String(format))
			}
		case "readOnly":
			if isTrue(f.Value) {
				out.Set(f.Key, value.Bool(true))
			}
		}
	}
	if scalar(given.Get("format")) == "binary" || scalar(given.Get("type")) == "file" ||
		given.Get("contentMediaType") != nil && given.Get("contentEncoding") == nil && !IsText(scalar(given.Get("contentMediaType"))) {
		out.Set("type", value.String("string"))
		out.Set("contentEncoding", value.String("base64"))
		describe(&out, strings.TrimSpace(description+" (The bytes, in base64.)"))
	}
	return out
}

// boundName knows that before version 3.1 a bound was made exclusive by a flag beside it.
func boundName(name string, given value.Dict) string {
	if exclusive := "exclusiveM" + name[1:]; isTrue(given.Get(exclusive)) {
		return exclusive
	}
	return name
}

func plain(v value.Value) value.Value {
	if decoded, err := value.Plain(v); err == nil {
		return decoded
	}
	return value.Null{}
}

func withDefault(description, def string) string {
	if def == "" || len(def) > 100 {
		return description
	}
	return strings.TrimSpace(shorten(description, limits.OpenAPIArgumentTextBytes-120) + " (Default: " + def + ")")
}

func describe(out *value.Dict, description string) {
	if description = shorten(description, limits.OpenAPIArgumentTextBytes); description != "" {
		out.Set("description", value.String(description))
	}
}

func typesOf(given value.Dict) []string {
	names := append(scalars(given.Get("type")), scalar(given.Get("type")))
	for i := range names {
		names[i] = strings.ToLower(names[i])
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object", "null"}, name)
	})
	switch {
	case len(names) > 0:
		return names
	case given.Get("properties") != nil:
		return []string{"object"}
	case given.Get("items") != nil:
		return []string{"array"}
	}
	return nil
}

func hasType(schema value.Dict, name string) bool { return slices.Contains(typesOf(schema), name) }

func setTypes(out *value.Dict, names []string) {
	if names = unique(names); len(names) == 1 {
		out.Set("type", value.String(names[0]))
	} else if len(names) > 1 {
		out.Set("type", value.Strings(names))
	}
}

// setEnum mends the common slip of YAML's `enum: [1, 2]` for strings.
func setEnum(out *value.Dict, options value.List) {
	kept := value.List{}
	for _, option := range options {
		if option = plain(option); out.Get("type") == value.String("string") && scalar(option) != "" {
			option = value.String(scalar(option))
		}
		isStray := option.Kind() == value.KindString && out.Get("type") != nil && !hasType(*out, "string")
		if asJSON(option) != "" && !isStray {
			kept = append(kept, option)
		}
	}
	if len(kept) > 0 && len(kept) <= limits.OpenAPIOptions && !hasType(*out, "array") {
		out.Set("enum", kept)
	}
}

func allowNull(out *value.Dict) {
	if types := typesOf(*out); types != nil {
		setTypes(out, append(types, "null"))
	}
	isNull := func(v value.Value) bool { return v.Kind() == value.KindNull }
	if options := items(out.Get("enum")); options != nil && !slices.ContainsFunc(options, isNull) {
		out.Set("enum", append(slices.Clip(options), value.Null{}))
	}
	if choices := items(out.Get("anyOf")); choices != nil {
		out.Set("anyOf", append(slices.Clip(choices), value.Dict{value.F("type", value.String("null"))}))
	}
}

func (f *flattener) addChildren(out *value.Dict, given value.Dict) {
	if f.depth == 0 {
		return
	}
	f.depth--
	defer func() { f.depth++ }()
	if element := given.Get("items"); element != nil && given.Get("prefixItems") == nil && hasType(*out, "array") {
		out.Set("items", without(f.schema(element), "readOnly"))
	}
	properties, required := value.Dict{}, unique(scalars(given.Get("required")))
	for _, p := range members(given.Get("properties")) {
		if property := f.schema(p.Value); property.Get("readOnly") == nil {
			properties.Set(p.Key, property)
		} else {
			required = slices.DeleteFunc(required, func(name string) bool { return name == p.Key })
		}
	}
	if len(properties) > 0 {
		out.Set("properties", properties)
	}
	if len(required) > 0 {
		out.Set("required", value.Strings(required))
	}
	if more := given.Get("additionalProperties"); more != nil && given.Get("patternProperties") == nil && (isTrue(more) || more.Kind() == value.KindDict) {
		out.Set("additionalProperties", without(f.schema(more), "readOnly"))
	}
}

func without(schema value.Dict, keys ...string) value.Dict {
	return slices.DeleteFunc(append(value.Dict{}, schema...), func(f value.Field) bool { return slices.Contains(keys, f.Key) })
}

func unique(names []string) (kept []string) {
	for _, name := range names {
		if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}
