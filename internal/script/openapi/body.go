package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	bytesType     = "application/octet-stream"
)

func essence(mediaType string) string {
	name, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// IsJSON reports whether a media type is JSON or a kind of it.
func IsJSON(mediaType string) bool {
	name := essence(mediaType)
	return strings.HasSuffix(name, "/json") || strings.HasSuffix(name, "+json")
}

func isMultipart(mediaType string) bool { return strings.HasPrefix(essence(mediaType), "multipart/") }

func hasFields(mediaType string) bool {
	return IsJSON(mediaType) || essence(mediaType) == formType || isMultipart(mediaType)
}

// IsText reports whether a media type is one of text.
func IsText(mediaType string) bool {
	name := essence(mediaType)
	return strings.HasPrefix(name, "text/") || slices.ContainsFunc([]string{"json", "xml", "yaml", "jsonl", "graphql", "sql"}, func(end string) bool {
		return strings.HasSuffix(name, end)
	})
}

// easiest returns the media type that a model can best write for, of at least one.
func easiest(mediaTypes []string) string {
	rank := func(mediaType string) int {
		name := essence(mediaType)
		return slices.Index([]bool{name == jsonType, IsJSON(name), name == formType, isMultipart(name), IsText(name), true}, true)
	}
	return slices.MinFunc(mediaTypes, func(a, b string) int { return rank(a) - rank(b) })
}

func (b *builder) addRequestBody() error {
	body, _, err := b.resolve(b.spec.Get("requestBody"))
	content := members(body.Get("content"))
	if err != nil || len(content) == 0 {
		return err
	}
	mediaType := easiest(content.Keys())
	media := members(content.Get(mediaType))
	b.addBody(mediaType, body, b.schema(media.Get("schema")), members(media.Get("encoding")))
	return nil
}

func (b *builder) addSwaggerBody(parameters []value.Dict) {
	consumes := scalars(b.spec.Get("consumes"))
	if consumes == nil {
		consumes = scalars(b.root.Get("consumes"))
	}
	for _, p := range parameters {
		switch scalar(p.Get("in")) {
		case "body":
			if consumes == nil {
				consumes = []string{jsonType}
			}
			b.addBody(easiest(consumes), p, b.schema(p.Get("schema")), nil)
			return
		case "formData":
			a := argument{wireName: scalar(p.Get("name")), in: inField}
			a.style, a.explode = b.styleOf(p, inField)
			b.add(a, b.schema(without(p, "required")), isTrue(p.Get("required")))
			onlyMultipart := slices.ContainsFunc(consumes, isMultipart) && !slices.Contains(consumes, formType)
			if b.tool.mediaType = cmp.Or(b.tool.mediaType, formType); onlyMultipart || scalar(p.Get("type")) == "file" {
				b.tool.mediaType = multipartType
			}
		}
	}
}

// addBody makes an argument of each property of the body, or else one of all of it.
func (b *builder) addBody(mediaType string, body, schema, encodings value.Dict) {
	if strings.Contains(mediaType, "*") { // any will do
		if mediaType = bytesType; schema.Get("contentEncoding") == nil && len(schema) > 0 {
			mediaType = jsonType
		}
	}
	properties, required, isObject := asObject(schema)
	// Many documents forget to require a body whose properties they do require.
	b.tool.mediaType = mediaType
	b.tool.needsBody = isTrue(body.Get("required")) || len(required) > 0 && b.Method != http.MethodGet && b.Method != http.MethodDelete && body.Get("required") == nil
	if isObject && hasFields(mediaType) {
		if note := sets(alternatives(schema)); note != "" {
			b.note = "The body has several forms. " + note
		}
		for _, p := range properties {
			encoding := members(encodings.Get(p.Key))
			a := argument{wireName: p.Key, in: inField}
			a.mediaType, _, _ = strings.Cut(scalar(encoding.Get("contentType")), ",")
			if a.style, a.explode = b.styleOf(encoding, inField); encoding.Get("style") == nil && hasType(members(p.Value), "object") {
				a.style = ""
			}
			b.add(a, members(p.Value), b.tool.needsBody && slices.Contains(required, p.Key))
		}
		return
	}
	switch {
	case IsJSON(mediaType):
	case hasFields(mediaType):
		schema = merged(value.Dict{value.F("type", value.String("object"))}, without(schema, "contentEncoding", "items"))
	case IsText(mediaType):
		text := "The body, as " + essence(mediaType) + "."
		if isObject {
			text += " Its fields: " + strings.Join(properties.Keys(), ", ") + "."
		}
		schema = value.Dict{value.F("type", value.String("string"))}
		describe(&schema, strings.TrimSpace(scalar(body.Get("description"))+" "+text))
		body = nil
	default:
		schema = ownKeywords(value.Dict{value.F("format", value.String("binary")), value.F("title", value.String(essence(mediaType)))})
	}
	b.add(argument{wireName: inBody, in: inBody}, described(schema, body), b.tool.needsBody)
}
