package mcp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// checkForm refuses a form that clients would reject, or show with a field
// missing. The form has compiled as a schema.
func checkForm(form value.Dict) error {
	fields, _ := form.Get("properties").(value.Dict)
	for _, f := range fields {
		field, _ := f.Value.(value.Dict)
		kind, _ := field.Get("type").(value.String)
		if !slices.Contains([]value.String{"string", "number", "integer", "boolean", "array"}, kind) {
			return fmt.Errorf(`the field %q needs one "type": "string", "number", "integer", "boolean", or "array" for a list of choices`+
				"\na form is flat, and a field that is not in \"required\" is optional", f.Key)
		}
		if err := checkField(field, string(kind)); err != nil {
			return value.AtKey(value.AtKey(err, f.Key), "properties")
		}
	}
	return nil
}

func checkField(field value.Dict, kind string) error {
	for _, f := range field {
		var err error
		switch f.Key {
		case "title":
			_, err = builtin.AsString(f.Value)
		case "default":
			err = checkDefault(f.Value, kind)
		case "format":
			if format, _ := f.Value.(value.String); kind == "string" && !slices.Contains([]value.String{"email", "uri", "date", "date-time"}, format) {
				err = errors.New(`a form has only "email", "uri", "date" and "date-time"` + "\nsay what you want in the field's description")
			}
		}
		if err != nil {
			return value.AtKey(err, f.Key)
		}
	}
	if items, _ := field.Get("items").(value.Dict); kind == "array" && !areChoices(items) {
		return errors.New("a list in a form is a choice of several strings\n" + `give it "items": {"type": "string", "enum": ["a", "b"]}`)
	}
	return nil
}

func checkDefault(v value.Value, kind string) error {
	fits, want := value.IsNumber(v), "a number"
	switch kind {
	case "string":
		fits, want = v.Kind() == value.KindString, "a string"
	case "boolean":
		fits, want = v.Kind() == value.KindBool, "a boolean"
	case "array":
		fits, want = areStrings(v), "a list of strings"
	}
	if !fits {
		return fmt.Errorf("%w\nfor a field with no default, leave \"default\" out", builtin.Mismatch(want, v))
	}
	return nil
}

// areChoices reports whether items lists strings, plain or each with a title.
func areChoices(items value.Dict) bool {
	if options := items.Get("enum"); options != nil && items.Get("type") == value.String("string") {
		return areStrings(options)
	}
	options, ok := items.Get("anyOf").(value.List)
	return ok && !slices.ContainsFunc(options, func(v value.Value) bool {
		option, _ := v.(value.Dict)
		_, hasValue := option.Get("const").(value.String)
		_, hasTitle := option.Get("title").(value.String)
		return !hasValue || !hasTitle
	})
}

func areStrings(v value.Value) bool {
	list, ok := v.(value.List)
	return v.Kind() == value.KindEmpty || ok && !slices.ContainsFunc(list, func(item value.Value) bool { return item.Kind() != value.KindString })
}
