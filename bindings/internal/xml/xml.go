// Package xml holds the module xml.
package xml

import (
	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module xml.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "xml",
		Doc:  "Reads and writes XML, such as feeds and SOAP. No entity or DTD is ever fetched.",
		Funcs: []*builtin.Func{
			builtin.Define("select", "list[dict]",
				"Lists what matches an XPath, in the order of the text. Each match is a dict of `tag`, `text` (trimmed), `attrs` (a dict) and "+
					"`xml` (the whole element, to select from again). A name without a prefix matches in any namespace.", selectAll),
			builtin.Define("decode", "dict",
				"Reads XML as a dict of its root element. An element is its text, or a dict of `@attributes`, children and `#text`. "+
					"A repeated child is a list. Every value stays a string.", decode),
			builtin.Define("encode", "str", "Writes a dict of one root element, in the form that `decode` gives. Text is escaped.", encode),
		},
	}
}

// withTree runs use on the parsed text, as work that the call may give up.
func withTree(c *builtin.Call, input document.DecodeArgs, encoding string, use func(*tree) (value.Value, error)) (value.Value, error) {
	return document.Decode(c, input.Text, func() (value.Value, error) {
		text, err := input.Read(limits.XMLBytes, encoding)
		if err != nil {
			return nil, err
		}
		parsed, err := parse(c, text)
		if err != nil {
			return nil, err
		}
		return use(parsed)
	})
}
