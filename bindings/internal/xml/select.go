package xml

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type selectArgs struct {
	document.DecodeArgs
	Path string `arg:"xpath" doc:"such as \"//item/title\" or \"//link[@rel='next']/@href\""`
	document.EncodingArg
}

func selectAll(c *builtin.Call, args selectArgs) (value.Value, error) {
	if len(args.Path) > limits.PatternBytes {
		return nil, fmt.Errorf("the XPath is longer than the limit of %d bytes", limits.PatternBytes)
	}
	return withTree(c, args.DecodeArgs, args.Encoding, func(t *tree) (value.Value, error) {
		found, err := t.find(c, args.Path)
		if err != nil {
			return nil, err
		}
		matches := make(value.List, len(found))
		size := 0
		for i, n := range found {
			var source document.Output
			writeNode(&source, n, n.inheritedBindings())
			if size += source.Len(); source.Full() || size > limits.BuiltTextBytes {
				return nil, builtin.TextTooLong()
			}
			matches[i] = describe(n, source.String())
		}
		return matches, nil
	})
}

// find starts a relative path at the root element and, if that finds nothing, above it.
func (t *tree) find(ctx context.Context, path string) ([]*node, error) {
	s := &search{ctx: ctx, tree: t}
	evaluate, err := s.compile(path)
	if err != nil {
		return nil, fmt.Errorf("%.200q is not an XPath: %w\nwrite one such as \"//item/title\"", path, err)
	}
	found := evaluate(focus{t.root(), 1, 1})
	if set, ok := found.(nodeSet); ok && len(set) == 0 {
		found = evaluate(focus{t.document, 1, 1})
	}
	if s.err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the XPath %.200q failed: %w", path, s.err))
	}
	if set, ok := found.(nodeSet); ok {
		return set, nil
	}
	return []*node{{kind: textNode, text: asString(found)}}, nil
}

func describe(n *node, source string) value.Dict {
	tag := n.name.Local
	switch n.kind {
	case attributeNode:
		tag = "@" + tag
	case textNode:
		tag = "#text"
	}
	attrs := make(value.Dict, len(n.attrs))
	for i, attr := range n.attrs {
		attrs[i] = value.F(fullName(attr.name), value.String(attr.text))
	}
	return value.Dict{
		value.F("tag", value.String(tag)),
		value.F("text", value.String(strings.Trim(n.allText(), spaces))),
		value.F("attrs", attrs),
		value.F("xml", value.String(source)),
	}
}

// inheritedBindings returns every namespace that holds at an element, so that it can stand alone.
func (n *node) inheritedBindings() map[string]string {
	if n.kind != elementNode {
		return nil
	}
	all := map[string]string{}
	for at := n; at != nil; at = at.parent {
		for prefix, uri := range at.bindings {
			if _, hidden := all[prefix]; !hidden {
				all[prefix] = uri
			}
		}
	}
	return all
}

func writeNode(out *document.Output, n *node, bindings map[string]string) {
	switch n.kind {
	case documentNode:
		writeNode(out, n.first, n.first.bindings)
	case elementNode:
		out.Write("<", fullName(n.name))
		for _, prefix := range slices.Sorted(maps.Keys(bindings)) {
			writeAttr(out, bindingName(prefix), bindings[prefix])
		}
		for _, attr := range n.attrs {
			writeAttr(out, fullName(attr.name), attr.text)
		}
		out.Write(">")
		for child := n.first; child != nil; child = child.next {
			writeNode(out, child, child.bindings)
		}
		out.Write("</", fullName(n.name), ">")
	default:
		out.Write(textEscapes().Replace(n.text))
	}
}

func bindingName(prefix string) string { return strings.TrimSuffix("xmlns:"+prefix, ":") }
