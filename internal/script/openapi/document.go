// Package openapi turns the operations of an OpenAPI document, of version 2.0,
// 3.0 or 3.1, into tools, and a tool's arguments into an HTTP request.
//
// Most of a large document describes replies, which no tool needs. So JSON is
// decoded only as far as it is read.
package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// A Reader gets the files of a document.
type Reader struct {
	// Read returns what is at a path or a URL.
	Read func(location string) ([]byte, error)
	// YAML decodes what is not JSON.
	YAML func(text string) (value.Value, error)
}

// A Document is one API's description. It is not safe for concurrent use.
type Document struct {
	reader   Reader
	location string
	root     value.Dict
	swagger  bool // version 2.0
	schemes  []Scheme
	files    map[string]value.Value // those that a $ref names, by location
	targets  map[string]value.Dict  // by $ref
}

// Open reads the document at a path or a URL.
func (r Reader) Open(location string) (*Document, error) {
	root, err := r.parse(location)
	if err != nil {
		return nil, err
	}
	d := &Document{reader: r, location: location, root: members(root), targets: map[string]value.Dict{}}
	d.files = map[string]value.Value{"": d.root}
	version := cmp.Or(scalar(d.root.Get("openapi")), scalar(d.root.Get("swagger")))
	switch major, _, _ := strings.Cut(version, "."); major {
	case "2", "3":
		d.swagger = major == "2"
		d.schemes = d.readSchemes()
		return d, nil
	case "":
		return nil, fmt.Errorf("%s is not an OpenAPI document: it has no member \"openapi\" or \"swagger\"\n"+
			"give the JSON or YAML file itself, which a page of API docs usually links to", Shown(location))
	}
	return nil, fmt.Errorf("%s is of version %.20s, and only OpenAPI 2.0, 3.0 and 3.1 are known", Shown(location), version)
}

func (r Reader) parse(location string) (value.Value, error) {
	data, err := r.Read(location)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) || textfile.Mark(string(data[:min(len(data), 4)])) != "" || bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0 {
		data = []byte(textfile.Decode(data))
	}
	s := rawjson.Scan(data)
	switch s.Peek() {
	case '<':
		return nil, fmt.Errorf("%s is a web page or XML, not JSON or YAML\ngive the document itself, which the page usually links to", Shown(location))
	case '{':
		const operationDepth = 4 // paths, a path, a method, and its members
		root, err := outline(&s, operationDepth)
		if err == nil {
			err = s.End()
		}
		if syntax, ok := errors.AsType[*rawjson.SyntaxError](err); ok {
			if root, err := r.YAML(string(data)); err == nil { // which may begin with a brace too
				return root, nil
			}
			line, column := textfile.Position(string(data), syntax.Offset)
			return nil, fmt.Errorf("%s:%d:%d: %s", Shown(location), line, column, syntax.Reason)
		}
		return root, err
	}
	root, err := r.YAML(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Shown(location), err)
	}
	return root, nil
}

// outline decodes objects down to a depth, and leaves the rest as JSON.
func outline(s *rawjson.Scanner, depth int) (value.Value, error) {
	if depth == 0 || s.Peek() != '{' {
		raw, err := s.Skip()
		return value.JSON(raw), err
	}
	object := value.Dict{}
	err := s.Object(func(key []byte) error {
		name := string(key)
		member, err := outline(s, depth-1)
		object = append(object, value.F(name, member))
		return err
	})
	return object, err
}

// IsURL reports whether a location is on the web.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(location), "://")
	return found && (scheme == "http" || scheme == "https")
}

// Shown returns a location without the parts of a URL that may be secret.
func Shown(location string) string {
	if u, err := url.Parse(location); err == nil && IsURL(location) {
		return u.Scheme + "://" + u.Host + u.Path
	}
	return location
}

// Title returns the API's name.
func (d *Document) Title() string { return scalar(members(d.root.Get("info")).Get("title")) }

// resolve returns the members of an object, or of what its $ref leads to. The
// members beside a $ref win. target is the last $ref, if there was one.
func (d *Document) resolve(v value.Value) (object value.Dict, target string, err error) {
	object = members(v)
	for range limits.OpenAPIDepth {
		ref := scalar(object.Get("$ref"))
		if ref == "" {
			return object, target, nil
		}
		found, err := d.lookUp(ref)
		if err != nil {
			return nil, "", err
		}
		beside := object
		if object, target = found, ref; len(beside) > 1 {
			object = slices.Clone(found)
			for _, f := range beside {
				if f.Key != "$ref" {
					object.Set(f.Key, f.Value)
				}
			}
		}
	}
	return nil, "", fmt.Errorf("the $ref %q leads back to itself", target)
}

func (d *Document) lookUp(ref string) (value.Dict, error) {
	if found, ok := d.targets[ref]; ok {
		return found, nil
	}
	file, pointer, _ := strings.Cut(ref, "#")
	at, err := d.file(file)
	if err != nil {
		return nil, err
	}
	if plain, err := url.PathUnescape(pointer); err == nil {
		pointer = plain
	}
	if pointer != "" && pointer[0] != '/' {
		return nil, fmt.Errorf("the $ref %q names an anchor, and only paths such as #/components/schemas/Pet are followed", ref)
	}
	for _, step := range strings.Split(pointer, "/")[1:] {
		step = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		if i, err := strconv.Atoi(step); err == nil && at.Kind() == value.KindList && i >= 0 && i < len(items(at)) {
			at = items(at)[i]
		} else if at = members(at).Get(step); at == nil {
			return nil, fmt.Errorf("the $ref %q leads nowhere", ref)
		}
	}
	d.targets[ref] = members(at)
	return d.targets[ref], nil
}

// file returns a file by its place relative to the document.
func (d *Document) file(name string) (value.Value, error) {
	if root, ok := d.files[name]; ok {
		return root, nil
	}
	if len(d.files) > limits.OpenAPIFiles {
		return nil, fmt.Errorf("the document refers to more than %d other files", limits.OpenAPIFiles)
	}
	root, err := d.reader.parse(beside(d.location, name))
	if err == nil {
		root, err = value.Plain(root)
	}
	if err != nil {
		return nil, err
	}
	rebase(root, name)
	d.files[name] = root
	return root, nil
}
