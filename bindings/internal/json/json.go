// Package json holds the module json.
package json

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// Module returns the module json.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "json",
		Doc:  "Reads and writes JSON. Keys keep their order and integers stay exact.",
		Funcs: []*builtin.Func{
			builtin.Define("encode", "str",
				"Writes a value as JSON, compact unless `indent` is given. Bytes become base64. NaN, infinity, a cycle or a function is an error.",
				encodeJSON),
			builtin.Define("decode", "any",
				"Reads JSON. A syntax error gives its line and column. Of a repeated key the last value counts.",
				decodeJSON),
			builtin.Define("object", "dict",
				"Returns an empty dict. In Lua it is a table that is written as `{}`, where a plain empty table is `[]`.",
				func(*builtin.Call, struct{}) (value.Value, error) { return value.Dict{}, nil }),
		},
		Constants: []builtin.Constant{{
			Name: "null", Type: "None",
			Doc: "JSON's null. In Lua it holds a place in a table, which `nil` cannot. In Starlark it is `None`.",
			Get: func(*builtin.Script) value.Value { return value.Null{} },
		}},
	}
}

type encodeJSONArgs struct {
	document.EncodeArgs
	Indent value.Value `arg:"indent,optional" type:"int | str" doc:"spaces for each level, or the text to indent with"`
}

func encodeJSON(c *builtin.Call, args encodeJSONArgs) (value.Value, error) {
	indent, err := indentation(args.Indent)
	if err != nil {
		return nil, value.AtKey(err, "indent")
	}
	text, err := value.Format{Indent: indent, MaxBytes: limits.BuiltTextBytes}.Append(nil, value.Until(c, args.Value))
	if errors.Is(err, value.ErrTooLarge) {
		return nil, builtin.TextTooLong()
	}
	return value.String(text), err
}

func indentation(v value.Value) (string, error) {
	const widest = 16
	if v == nil {
		return "", nil
	}
	if text, err := builtin.AsString(v); err == nil && len(text) <= widest && strings.Trim(text, " \t") == "" {
		return text, nil
	}
	if n, err := builtin.AsFloat(v); err == nil && n >= 0 && n <= widest {
		return strings.Repeat(" ", int(n)), nil
	}
	return "", fmt.Errorf("want a number from 0 to %d, or as many spaces or tabs", widest)
}

func decodeJSON(c *builtin.Call, args document.DecodeArgs) (value.Value, error) {
	return document.Decode(c, args.Text, func() (value.Value, error) { return check(args) })
}

// check returns valid JSON as it is: it is parsed as the script copies it.
func check(args document.DecodeArgs) (value.Value, error) {
	text, err := args.Read(limits.DecodeBytes, "")
	if err != nil {
		return nil, err
	}
	data := value.JSON(text)
	if syntax, ok := errors.AsType[*rawjson.SyntaxError](rawjson.Check(data)); ok {
		if syntax.TooDeep {
			return nil, fmt.Errorf("%w, %w", document.ErrorAt(text, syntax.Offset, syntax.Reason), builtin.ErrRecursion)
		}
		return nil, document.ErrorAt(text, syntax.Offset, syntax.Reason+jsonHint(text, min(syntax.Offset, len(text))))
	}
	return data, nil
}

// jsonHint recognises what people often take for JSON.
func jsonHint(text string, offset int) string {
	before, rest := strings.TrimSpace(text[:offset]), text[offset:]
	startsWith := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(rest, prefix) {
				return true
			}
		}
		return false
	}
	switch {
	case before == "" && rest == "":
		return "\nthe text is empty"
	case before == "" && startsWith("<"):
		return "\nthe text looks like HTML or XML"
	case startsWith("//", "/*", "#"):
		return "\nJSON has no comments"
	case startsWith("]", "}") && strings.HasSuffix(before, ","):
		return "\nremove the comma before it"
	case startsWith("'", "“", "”"):
		return "\nJSON's strings take straight double quotes"
	case startsWith("\u00a0"):
		return "\nretype this no-break space as a plain space"
	case startsWith("NaN", "Infinity", "None", "True", "False", "undefined"):
		return "\nJSON's only words are true, false and null"
	case startsWith("{", "[") && rawjson.Check([]byte(before)) == nil:
		return "\na second value starts here; for JSON Lines, decode each line by itself"
	}
	return ""
}
