package schema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A Schema is a JSON Schema, ready to check values.
//
// The common keywords are checked here, since that pass also converts values and
// words errors for a model to act on. The library checks the others.
type Schema struct {
	JSON    []byte
	root    *node
	library *libraryCheck // nil when root says it all
}

// A node is the part of a schema that this package checks. A nil node allows anything.
type node struct {
	never      bool
	types      []string
	enum       value.List
	def        value.Value
	doc, title string
	ref        *node
	bounds     []bound
	pattern    *regexp.Regexp
	items      *node
	properties []property
	required   []string
	additional *node

	takesAny  bool // as an argument, though hosts are told of a string
	keepsNull bool // as an argument, though hosts are not told: some refuse a second type
}

type property struct {
	name string
	*node
}

// Compile prepares doc, which is plain and must describe an object.
func Compile(doc value.Dict) (*Schema, error) {
	if doc.Get("type") != value.String("object") {
		return nil, errors.New("the schema must have the type \"object\"\n" +
			`write it like {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}`)
	}
	return compile(doc)
}

// CompileResult is Compile for a result, which may be of any type that doc names.
func CompileResult(doc value.Dict) (*Schema, error) {
	if slices.ContainsFunc([]string{"type", "enum", "const", "anyOf", "oneOf"}, func(key string) bool { return doc.Get(key) != nil }) {
		return compile(doc)
	}
	return Compile(doc) // which says what is missing
}

// IsObject reports whether the schema's type is "object", as older revisions require.
func (s *Schema) IsObject() bool { return slices.Equal(s.root.types, []string{"object"}) }

func compile(doc value.Dict) (*Schema, error) {
	var n normalizer
	doc = n.schema(doc).(value.Dict)
	encoded, err := value.AppendJSON(nil, doc)
	if err != nil {
		return nil, err
	}
	s := &Schema{JSON: encoded}
	c := compiler{root: doc, refs: map[string]*node{}}
	if s.root, err = c.node(doc); err != nil {
		return nil, err
	}
	if err := c.checkRefs(); err != nil {
		return nil, err
	}
	if n.needsLibrary {
		s.library, err = compileLibrary(encoded)
	}
	return s, err
}

// A Property is one field of the object that a Schema describes.
type Property struct {
	Name, Type, Title, Description string
	Required                       bool
	Enum                           value.List
}

// Properties lists the fields in order.
func (s *Schema) Properties() []Property {
	list := make([]Property, len(s.root.properties))
	for i, p := range s.root.properties {
		list[i] = Property{p.name, strings.Join(p.resolved().types, " or "), p.title, p.doc, slices.Contains(s.root.required, p.name), p.enum}
	}
	return list
}

type compiler struct {
	root value.Dict
	refs map[string]*node
}

func (c *compiler) node(v value.Value) (*node, error) {
	if allowed, ok := v.(value.Bool); ok {
		return &node{never: !bool(allowed)}, nil
	}
	doc, ok := v.(value.Dict)
	if !ok {
		return nil, builtin.Mismatch(`a schema, such as {"type": "string"}`, v)
	}
	n := &node{}
	for _, f := range doc {
		if err := c.keyword(n, f.Key, f.Value); err != nil {
			return nil, value.AtKey(err, f.Key)
		}
	}
	// These keywords change which members the plain ones apply to.
	if doc.Get("patternProperties") != nil {
		n.additional = nil
	}
	if doc.Get("prefixItems") != nil {
		n.items = nil
	}
	return n, nil
}

func (c *compiler) keyword(n *node, name string, v value.Value) (err error) {
	switch name {
	case "type":
		n.types, err = typeNames(v)
	case "enum":
		n.enum, err = builtin.AsList(v)
	case "default":
		n.def = v
	case "description":
		n.doc, err = builtin.AsString(v)
	case "title":
		n.title, _ = builtin.AsString(v) // it is only passed on
	case "required":
		n.required, err = builtin.AsStrings(v)
	case "pattern":
		n.pattern, err = compilePattern(v)
	case "items":
		if v.Kind() != value.KindList {
			n.items, err = c.node(v)
		}
	case "additionalProperties":
		n.additional, err = c.node(v)
	case "properties":
		n.properties, err = c.properties(v)
	case "$ref":
		n.ref, err = c.follow(v)
	default:
		if b, ok := boundFor(name); ok {
			if !value.IsNumber(v) {
				return builtin.Mismatch("a number", v)
			}
			b.limit = v
			n.bounds = append(n.bounds, b)
		}
	}
	return err
}

func (c *compiler) properties(v value.Value) ([]property, error) {
	members, ok := v.(value.Dict)
	if !ok {
		return nil, builtin.Mismatch("a dict of schemas", v)
	}
	list := make([]property, len(members))
	for i, f := range members {
		n, err := c.node(f.Value)
		if err != nil {
			return nil, value.AtKey(err, f.Key)
		}
		list[i] = property{f.Key, n}
	}
	return list, nil
}

// follow compiles the target of a plain local $ref, so that values under it are
// converted too. It leaves any other reference to the library.
func (c *compiler) follow(v value.Value) (*node, error) {
	ref, err := builtin.AsString(v)
	steps := strings.Split(ref, "/")
	if known, ok := c.refs[ref]; ok || err != nil || steps[0] != "#" {
		return known, err
	}
	var target value.Value = c.root
	for _, step := range steps[1:] {
		parent, _ := target.(value.Dict)
		if target = parent.Get(step); target == nil {
			return nil, nil
		}
	}
	link := &node{}
	c.refs[ref] = link
	link.ref, err = c.node(target)
	return link, err
}

func (c *compiler) checkRefs() error {
	for ref, n := range c.refs {
		for steps := 0; n != nil; n, steps = n.ref, steps+1 {
			if steps > 2*len(c.refs) {
				return fmt.Errorf("the $ref %q leads back to itself", ref)
			}
		}
	}
	return nil
}

func typeNames(v value.Value) ([]string, error) {
	if v.Kind() == value.KindString {
		v = value.List{v}
	}
	names, err := builtin.AsStrings(v)
	known := []string{"string", "integer", "number", "boolean", "array", "object", "null"}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown type %q%s\nJSON Schema has %s", name, suggest.Hint(name, known), strings.Join(known, ", "))
		}
	}
	return names, err
}

func compilePattern(v value.Value) (*regexp.Regexp, error) {
	text, err := builtin.AsString(v)
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("%w\npatterns are RE2, which has no lookaround and no backreference", err)
	}
	return pattern, nil
}
