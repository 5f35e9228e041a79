package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// A schema checks JSON without rounding its integers. A nil one allows anything.
type schema struct {
	root     *jsonschema.Schema
	resolved *jsonschema.Resolved
}

func compile(declared any) (_ *schema, err error) {
	if declared == nil {
		return nil, nil
	}
	s := &schema{}
	text, err := json.Marshal(declared)
	if err == nil {
		err = json.Unmarshal(text, &s.root)
	}
	if err == nil {
		s.root.Schema = "" // the library refuses the name of any draft but two
		s.resolved, err = s.root.Resolve(nil)
	}
	if err != nil {
		return nil, fmt.Errorf("the tool's schema: %w", err)
	}
	return s, nil
}

func (s *schema) check(text json.RawMessage) error {
	if s == nil {
		return nil
	}
	var v any
	if err := decode(text, &v); err != nil {
		return err
	}
	if err := s.resolved.Validate(withGoNumbers(v)); err != nil {
		return errors.New(strings.ReplaceAll(strings.TrimPrefix(err.Error(), "validating root: "), "validating /properties/", ""))
	}
	return nil
}

// arguments returns what a client sent, converted, checked and with its defaults.
func (s *schema) arguments(sent json.RawMessage) (json.RawMessage, error) {
	var given map[string]any
	if len(sent) > 0 {
		if err := decode(sent, &given); err != nil {
			return nil, err
		}
	}
	if given == nil {
		given = map[string]any{}
	}
	s.dropHostArguments(given)
	// As in a script, a default need not fit the schema, so it comes after the check.
	converted, err := encode(s.mend(s.root, given, false))
	if err == nil {
		err = s.check(converted)
	}
	if err != nil {
		return nil, err
	}
	return encode(s.mend(s.root, given, true))
}

// dropHostArguments removes what a host added for itself, if the schema would refuse it.
func (s *schema) dropHostArguments(given map[string]any) {
	if extra := s.root.AdditionalProperties; extra == nil || extra.Not == nil {
		return
	}
	added := []string{"toolCallId", "wait_for_previous"} // n8n's and Gemini CLI's
	if given["toolCallId"] != nil {
		added = append(added, "sessionId", "chatInput", "action", "tool")
	}
	for name := range given {
		meant, isPrivate := strings.CutPrefix(name, "_")
		isMisspelt := s.root.Properties[meant] != nil && given[meant] == nil
		if s.root.Properties[name] == nil && (slices.Contains(added, name) || isPrivate && !isMisspelt) {
			delete(given, name)
		}
	}
}

// meansNothing reports whether v is a null, "" or "null" that node cannot take.
func (s *schema) meansNothing(node *jsonschema.Schema, v any) bool {
	if v == nil {
		return !slices.Contains(typesOf(node), "null")
	}
	if node = s.follow(node); node == nil || v != "" && v != "null" {
		return false
	}
	if node.Enum != nil {
		return !slices.Contains(node.Enum, v)
	}
	types := typesOf(node)
	return len(types) > 0 && !slices.Contains(types, "string") && (v == "" || !slices.Contains(types, "null"))
}

// mend converts v, in place where it can, to what node asks for if nothing is lost.
func (s *schema) mend(node *jsonschema.Schema, v any, defaults bool) any {
	if node = s.follow(node); node == nil {
		return v
	}
	v = convert(v, typesOf(node))
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			v[i] = s.mend(node.Items, item, defaults)
		}
	case map[string]any:
		s.mendObject(node, v, defaults)
	}
	return v
}

func (s *schema) mendObject(node *jsonschema.Schema, object map[string]any, defaults bool) {
	for name, member := range object {
		property, declared := node.Properties[name]
		if !declared {
			property = node.AdditionalProperties
		} else if !slices.Contains(node.Required, name) && s.meansNothing(property, member) {
			delete(object, name)
			continue
		}
		object[name] = s.mend(property, member, defaults)
	}
	for name, property := range node.Properties {
		var preset any
		if _, given := object[name]; given || property.Default == nil || decode(property.Default, &preset) != nil {
			continue
		}
		if preset != nil && (defaults || slices.Contains(node.Required, name)) {
			object[name] = convert(preset, typesOf(property))
		}
	}
}

// follow returns the definition that node refers to, or else node.
func (s *schema) follow(node *jsonschema.Schema) *jsonschema.Schema {
	if node == nil {
		return nil
	}
	if name, ok := strings.CutPrefix(node.Ref, "#/$defs/"); ok {
		return s.root.Defs[name]
	}
	if name, ok := strings.CutPrefix(node.Ref, "#/definitions/"); ok {
		return s.root.Definitions[name]
	}
	if node.Ref == "#" {
		return s.root
	}
	return node
}

func typesOf(node *jsonschema.Schema) []string {
	if node.Type != "" {
		return []string{node.Type}
	}
	return node.Types
}

// convert reads the "5", "true", 5.0 and "[1,2]" that models send.
func convert(v any, types []string) any {
	switch given := v.(type) {
	case json.Number:
		// A larger float may have been rounded on its way here.
		if f, err := given.Float64(); err == nil && slices.Contains(types, "integer") && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			return json.Number(strconv.FormatInt(int64(f), 10))
		}
	case string:
		if given == "True" || given == "False" {
			given = strings.ToLower(given)
		}
		var parsed any
		if types == nil || slices.Contains(types, "string") || !json.Valid([]byte(given)) || decode([]byte(given), &parsed) != nil {
			return v
		}
		if _, quoted := parsed.(string); !quoted {
			return convert(parsed, types)
		}
	}
	return v
}

// withGoNumbers replaces each json.Number, which the library takes for a string.
func withGoNumbers(v any) any {
	switch v := v.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		f, _ := v.Float64()
		return max(-math.MaxFloat64, min(f, math.MaxFloat64))
	case []any:
		for i, item := range v {
			v[i] = withGoNumbers(item)
		}
	case map[string]any:
		for name, member := range v {
			v[name] = withGoNumbers(member)
		}
	}
	return v
}
