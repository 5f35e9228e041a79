// Package paramheader finds the parameters that a tool's schema marks with
// x-mcp-header, which HTTP clients repeat in headers for proxies to route by.
package paramheader

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const keyword = "x-mcp-header"

// A Param is one marked parameter.
type Param struct {
	Path   []string // its name, after those of the objects that hold it
	Header string   // what follows Mcp-Param-
}

// Params returns the marked parameters of an input schema. Clients hide a tool
// with a mark that breaks the protocol's rules, so such a mark is an error.
func Params(schema []byte) ([]Param, error) {
	if !bytes.Contains(schema, []byte(keyword)) {
		return nil, nil
	}
	var root map[string]any
	if err := json.Unmarshal(schema, &root); err != nil {
		return nil, err
	}
	var f finder
	err := f.walk(root, nil, true)
	return f.found, err
}

type finder struct{ found []Param }

// walk visits a schema, which is direct when only "properties" lead to it.
func (f *finder) walk(schema map[string]any, path []string, direct bool) error {
	for _, key := range slices.Sorted(maps.Keys(schema)) {
		var err error
		switch value := schema[key]; key {
		case keyword:
			err = f.add(schema, path, direct)
		case "default", "const", "enum", "examples": // data, not schemas
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			err = f.walkNamed(value, path, direct && key == "properties")
		default:
			err = f.walkAny(value, path, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) walkNamed(value any, path []string, direct bool) error {
	schemas, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		if err := f.walkAny(schemas[name], append(slices.Clip(path), name), direct); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) walkAny(value any, path []string, direct bool) error {
	if schema, ok := value.(map[string]any); ok {
		return f.walk(schema, path, direct)
	}
	items, _ := value.([]any)
	for _, item := range items {
		if err := f.walkAny(item, path, false); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) add(schema map[string]any, path []string, direct bool) error {
	name, _ := schema[keyword].(string)
	kind, _ := schema["type"].(string)
	var why string
	switch {
	case !direct || len(path) == 0:
		why = `it belongs on a parameter that "properties" alone lead to`
	case !httpguts.ValidHeaderFieldName(name):
		why = `it must be a header's name, such as "Region"`
	case kind != "string" && kind != "integer" && kind != "boolean":
		why = "only a string, an integer or a boolean can go in a header"
	case slices.ContainsFunc(f.found, func(p Param) bool { return strings.EqualFold(p.Header, name) }):
		why = fmt.Sprintf("another parameter has the header %q already", name)
	default:
		f.found = append(f.found, Param{path, name})
		return nil
	}
	return fmt.Errorf("%s of %s: %s", keyword, strings.Join(append([]string{"arguments"}, path...), "."), why)
}
