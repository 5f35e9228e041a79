package xml

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

const textKey = "#text"

type decodeArgs struct {
	document.DecodeArgs
	Lists []string `arg:"lists,optional" doc:"names of elements that are a list even when there is one"`
	document.EncodingArg
}

func decode(c *builtin.Call, args decodeArgs) (value.Value, error) {
	return withTree(c, args.DecodeArgs, args.Encoding, func(t *tree) (value.Value, error) {
		return value.Dict{value.F(fullName(t.root().name), dataOf(t.root(), args.Lists))}, nil
	})
}

func dataOf(element *node, lists []string) value.Value {
	var fields document.Fields
	for _, prefix := range slices.Sorted(maps.Keys(element.bindings)) {
		fields.Set("@"+bindingName(prefix), value.String(element.bindings[prefix]))
	}
	for _, attr := range element.attrs {
		fields.Set("@"+fullName(attr.name), value.String(attr.text))
	}
	var pieces []string
	for child := element.first; child != nil; child = child.next {
		if child.kind == textNode {
			pieces = append(pieces, child.text)
			continue
		}
		name, data := fullName(child.name), dataOf(child, lists)
		switch earlier := fields.Get(name).(type) {
		case nil:
			if slices.Contains(lists, name) || slices.Contains(lists, child.name.Local) {
				data = value.List{data}
			}
		case value.List:
			data = append(earlier, data)
		default:
			data = value.List{earlier, data}
		}
		fields.Set(name, data)
	}
	text := value.String(strings.Trim(strings.Join(pieces, ""), spaces))
	if fields.Dict == nil {
		return text
	} else if text != "" {
		fields.Set(textKey, text)
	}
	return fields.Dict
}
