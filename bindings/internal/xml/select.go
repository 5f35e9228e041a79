package xml

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/antchfx/xpath"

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
func (t *tree) find(ctx context.Context, path string) (found []*node, err error) {
	defer func() { // the library panics on an argument of the wrong type
		if cause := recover(); cause != nil {
			found, err = nil, fmt.Errorf("the XPath %.200q failed: %v", path, cause)
		}
	}()
	expression, err := t.compile(path)
	if err != nil {
		return nil, fmt.Errorf("%.200q is not an XPath: %w\nwrite one such as \"//item/title\"", path, err)
	}
	for _, start := range []*node{t.root(), t.document} {
		switch result := expression.Evaluate(&navigator{ctx, t.document, start}).(type) {
		case *xpath.NodeIterator:
			for all := expression.Select(&navigator{ctx, t.document, start}); all.MoveNext(); {
				found = append(found, all.Current().(*navigator).at)
			}
		case float64:
			found = []*node{{kind: xpath.TextNode, text: strconv.FormatFloat(result, 'f', -1, 64)}}
		default:
			found = []*node{{kind: xpath.TextNode, text: fmt.Sprint(result)}}
		}
		if len(found) > 0 || strings.HasPrefix(path, "/") && !strings.Contains(path, "|") {
			break
		}
	}
	slices.SortFunc(found, inTextOrder)
	return slices.Compact(found), ctx.Err()
}

func (t *tree) compile(path string) (*xpath.Expr, error) {
	path = t.withPrefixesResolved(path)
	expression, err := xpath.CompileWithNS(path, t.prefixes)
	if err != nil {
		return nil, err
	}
	// The library stops at what it cannot read, and would take "item title" for "item".
	if _, err := xpath.CompileWithNS("("+path+")", t.prefixes); err != nil {
		return nil, errors.New("something follows its end")
	}
	return expression, nil
}

var literalOrPrefix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|'[^']*'|[\pL_][\pL\pN_.-]*:[:*]?`)
})

// withPrefixesResolved drops the prefixes that the text lacks, so that soap:Body
// finds s:Body. It also spells out dc:*, which the library never matches.
func (t *tree) withPrefixesResolved(path string) string {
	return literalOrPrefix().ReplaceAllStringFunc(path, func(word string) string {
		if prefix, isWildcard := strings.CutSuffix(word, ":*"); isWildcard {
			return `*[namespace-uri()="` + strings.ReplaceAll(cmp.Or(t.prefixes[prefix], prefix), `"`, "") + `"]`
		}
		prefix, isPrefix := strings.CutSuffix(word, ":")
		if _, known := t.prefixes[prefix]; !isPrefix || known || strings.HasSuffix(prefix, ":") {
			return word
		}
		return ""
	})
}

func describe(n *node, source string) value.Dict {
	tag := n.name.Local
	switch n.kind {
	case xpath.AttributeNode:
		tag = "@" + tag
	case xpath.TextNode:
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
	if n.kind != xpath.ElementNode {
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
	case xpath.RootNode:
		writeNode(out, n.first, n.first.bindings)
	case xpath.ElementNode:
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
