// Package yaml holds the module yaml.
package yaml

import (
	"context"
	"fmt"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module yaml.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "yaml",
		Doc:  "Reads and writes YAML. Keys keep their order and integers stay exact.",
		Funcs: []*builtin.Func{
			builtin.Define("encode", "str", "Writes a value as YAML, quoting any string that a reader could take for something else.",
				func(c *builtin.Call, args document.EncodeArgs) (value.Value, error) {
					return document.Encode(c, args.Value, writeYAML)
				}),
			builtin.Define("decode", "any",
				"Reads YAML 1.2, with aliases and `<<` merges. Keys, dates, `yes`, `no` and numbers with a leading zero stay strings.", decodeYAML),
		},
	}
}

type decodeYAMLArgs struct {
	document.DecodeArgs
	All bool `arg:"all" default:"false" doc:"return a list of every document in the text"`
}

func decodeYAML(c *builtin.Call, args decodeYAMLArgs) (value.Value, error) {
	return document.Decode(c, args.Text, func() (value.Value, error) {
		text, err := args.Read(limits.YAMLBytes, "")
		switch {
		case err != nil:
			return nil, err
		case args.All:
			return documents(c, text, true)
		}
		return Decode(c, text)
	})
}

// Decode reads the one document of a UTF-8 text as plain values. It stops soon after ctx ends.
func Decode(ctx context.Context, text string) (value.Value, error) {
	all, err := documents(ctx, text, false)
	if err != nil || len(all) == 0 {
		return value.Null{}, err
	}
	return all[0], nil
}

func documents(ctx context.Context, text string, several bool) (value.List, error) {
	if len(text) > limits.YAMLBytes {
		return nil, fmt.Errorf("the text is longer than the limit of %d MiB", limits.YAMLBytes>>20)
	}
	if err := document.CheckNodes(text, ",", "[", "{", "?", ": ", ":\t", ":\r", ":\n", "- ", "-\t", "-\r", "-\n"); err != nil {
		return nil, err
	}
	nodes, err := parse(ctx, text)
	if err != nil {
		return nil, err
	}
	var reader yamlReader
	var all value.List
	for _, parsed := range nodes {
		root := parsed.Content[0]
		if root.Tag == "!!null" && root.Value == "" { // a stray ---
			continue
		}
		if len(all) == 1 && !several {
			return nil, yamlError(parsed, "a second document starts here\nto get a list of them all, set the option all")
		}
		v, err := reader.read(root)
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}
