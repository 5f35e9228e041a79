package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Tool is an operation that is ready to call. It holds nothing of its Document,
// and is safe for concurrent use.
type Tool struct {
	InputSchema []byte // for hosts

	rules        []byte
	accept       string // if the document has a header for it
	method, path string
	arguments    []argument
	mediaType    string // of the body; "" when there is none
	needsBody    bool
}

// Rules returns the schema that arguments are checked against. It also has the
// alternatives that some hosts would refuse to see.
func (t *Tool) Rules() value.Dict { return keepIntegers(members(plain(value.JSON(t.rules)))) }

// keepIntegers stops the check from turning a number such as 10 into 10.0.
func keepIntegers(schema value.Dict) value.Dict {
	if hasType(schema, "number") {
		setTypes(&schema, append(typesOf(schema), "integer"))
	}
	return withChildren(schema, keepIntegers)
}

// The places of an argument, besides those of parameters: "path", "query", "header" and "cookie".
const (
	inField = "field" // a property of the body
	inBody  = "body"  // all of it
)

// An argument is one input of a tool, and how it is sent.
type argument struct {
	name      string // for the model
	wireName  string // for the API
	in        string
	style     string
	explode   bool
	mediaType string // of a parameter that is sent as content, or of a part
	binary    bool   // it comes in base64
}

// A Supplied reports whether the script's client sends a parameter itself, so
// that the model must not.
type Supplied func(in, name string) bool

// Tool prepares the operation, or says why it cannot be served.
func (o *Operation) Tool(supplied Supplied) (*Tool, error) {
	if o.Err != nil {
		return nil, o.Err
	}
	for depth := limits.OpenAPISchemaDepth; ; depth-- {
		b := &builder{Operation: o, supplied: supplied, properties: value.Dict{}, taken: map[string]bool{}}
		b.flattener = flattener{Document: o.doc, depth: depth, left: limits.OpenAPISchemas}
		if err := b.build(); err != nil {
			return nil, err
		}
		switch {
		case b.left >= 0 && (len(b.tool.InputSchema) <= limits.OpenAPISchemaBytes || depth == 1):
			return new(b.tool), nil // a copy, which lets go of the builder
		case depth == 1:
			return nil, fmt.Errorf("its arguments are made of more than %d schemas", limits.OpenAPISchemas)
		}
	}
}

type builder struct {
	*Operation
	flattener
	supplied   Supplied
	tool       Tool
	properties value.Dict
	required   []string
	taken      map[string]bool
	note       string // about the arguments together
}

func (b *builder) build() (err error) {
	b.tool = Tool{method: b.Method}
	b.tool.path, _, _ = strings.Cut(b.Path, "#") // which tells apart two operations of one path
	if !strings.HasPrefix(b.tool.path, "/") {
		return errors.New("its path does not begin with /")
	}
	parameters, err := b.parameters()
	if err != nil {
		return err
	}
	for _, in := range []string{"path", "query", "header", "cookie"} {
		for _, p := range parameters {
			if scalar(p.Get("in")) == in {
				err = cmp.Or(err, b.addParameter(p))
			}
		}
		if in == "path" {
			b.addUndeclared()
		}
	}
	if b.swagger {
		b.addSwaggerBody(parameters)
	} else {
		err = cmp.Or(err, b.addRequestBody())
	}
	if err = cmp.Or(err, b.err); err != nil {
		return err
	}
	input := value.Dict{value.F("type", value.String("object")), value.F("properties", b.properties)}
	if b.required != nil {
		input.Set("required", value.Strings(b.required))
	}
	input.Set("additionalProperties", value.Bool(false))
	describe(&input, b.note)
	if b.tool.rules, err = value.AppendJSON(nil, input); err != nil {
		return err
	}
	b.tool.InputSchema, err = value.AppendJSON(nil, forHosts(input))
	if bytes.Equal(b.tool.rules, b.tool.InputSchema) {
		b.tool.rules = b.tool.InputSchema // to keep one copy
	}
	return err
}

// parameters returns the path's and the operation's, of which the latter win.
func (b *builder) parameters() (all []value.Dict, err error) {
	for _, given := range slices.Concat(items(b.item.Get("parameters")), items(b.spec.Get("parameters"))) {
		p, _, err := b.resolve(given)
		if err != nil {
			return nil, err
		}
		in, name := scalar(p.Get("in")), scalar(p.Get("name"))
		if !slices.Contains([]string{"path", "query", "header", "cookie"}, in) && (!b.swagger || in != "body" && in != "formData") {
			return nil, fmt.Errorf("the parameter %q is in %q, which is no place in this version of OpenAPI", name, in)
		}
		all = slices.DeleteFunc(all, func(other value.Dict) bool { return scalar(other.Get("in")) == in && scalar(other.Get("name")) == name })
		all = append(all, p)
	}
	return all, nil
}

func (b *builder) addParameter(p value.Dict) error {
	a := argument{wireName: scalar(p.Get("name")), in: scalar(p.Get("in"))}
	switch {
	case a.in == "header" && strings.EqualFold(a.wireName, "accept"):
		options := append(scalars(p.Get("enum")), scalars(b.schema(p.Get("schema")).Get("enum"))...)
		if options != nil && httpguts.ValidHeaderFieldValue(easiest(options)) {
			b.tool.accept = easiest(options)
		}
		return nil
	case b.isReserved(a.in, a.wireName), a.in == "path" && !strings.Contains(b.tool.path, "{"+a.wireName+"}"):
		return nil
	case a.wireName == "", (a.in == "header" || a.in == "cookie") && !httpguts.ValidHeaderFieldName(a.wireName):
		return fmt.Errorf("%q cannot be the name of a %s parameter", a.wireName, a.in)
	}
	given := p.Get("schema")
	if content := members(p.Get("content")); len(content) > 0 {
		a.mediaType, given = content[0].Key, members(content[0].Value).Get("schema")
	}
	if a.style, a.explode = b.styleOf(p, a.in); b.swagger && given == nil {
		given = without(p, "required")
	}
	b.add(a, described(b.schema(given), p), a.in == "path" || isTrue(p.Get("required")))
	return nil
}

// described lets what holds a schema describe it.
func described(schema, holder value.Dict) value.Dict {
	if description := scalar(holder.Get("description")); description != "" && holder.Get("type") == nil {
		own := scalar(schema.Get("description"))
		if i := strings.LastIndex(own, "(Default: "); i >= 0 && strings.HasSuffix(own, ")") {
			description = withDefault(description, own[i+len("(Default: "):len(own)-1])
		} else if schema.Get("contentEncoding") != nil {
			description += " (The bytes, in base64.)"
		}
		describe(&schema, description)
	}
	return schema
}

// isReserved reports whether a parameter is a credential, or belongs to HTTP itself.
func (b *builder) isReserved(in, name string) bool {
	ofHTTP := []string{"accept-encoding", "authorization", "connection", "content-length", "content-type", "cookie", "host", "proxy-authorization", "transfer-encoding", "upgrade"}
	return in == "header" && slices.Contains(ofHTTP, strings.ToLower(name)) || b.supplied(in, name) ||
		slices.ContainsFunc(b.schemes, func(s Scheme) bool { return s.Kind == in && strings.EqualFold(s.Parameter, name) })
}

// styleOf gives a collectionFormat of version 2.0 as the style that took its place.
func (b *builder) styleOf(p value.Dict, in string) (style string, explode bool) {
	if style = "form"; in == "path" || in == "header" {
		style = "simple"
	}
	if b.swagger {
		format := scalar(p.Get("collectionFormat"))
		return cmp.Or(map[string]string{"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}[format], style), format == "multi"
	}
	style = cmp.Or(scalar(p.Get("style")), style)
	return style, isTrue(p.Get("explode")) || p.Get("explode") == nil && style == "form"
}

// addUndeclared adds the {variables} of the path that the document forgot to declare.
func (b *builder) addUndeclared() {
	for _, piece := range strings.Split(b.tool.path, "{")[1:] {
		name, _, closed := strings.Cut(piece, "}")
		if closed && !slices.ContainsFunc(b.tool.arguments, func(a argument) bool { return a.wireName == name }) {
			b.add(argument{wireName: name, in: "path", style: "simple"}, value.Dict{value.F("type", value.String("string"))}, true)
		}
	}
}

// add gives an argument its own name if that is free, and else one that says its place.
func (b *builder) add(a argument, schema value.Dict, required bool) {
	name := cmp.Or(Identifier(a.wireName, ".-"), a.in)
	if place := strings.Replace(a.in, inField, inBody, 1); b.taken[name] {
		name = place + "_" + name
	}
	a.name = claim(b.taken, name)
	a.binary = schema.Get("contentEncoding") != nil || members(schema.Get("items")).Get("contentEncoding") != nil
	b.tool.arguments = append(b.tool.arguments, a)
	b.properties = append(b.properties, value.F(a.name, tidy(schema)))
	if required {
		b.required = append(b.required, a.name)
	}
}
