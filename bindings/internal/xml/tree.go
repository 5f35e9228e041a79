package xml

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
)

const spaces = " \t\r\n"

type nodeKind uint8

const (
	documentNode nodeKind = iota
	elementNode
	attributeNode
	textNode
)

// A node is the document, an element, an attribute or a text. Comments are left out.
type node struct {
	kind  nodeKind
	name  xml.Name // Space is the prefix, as it was written
	text  string
	order int // its place in the text

	parent, first, last, previous, next *node

	attrs    []*node
	bindings map[string]string // the namespaces that it declares, by prefix
}

type tree struct {
	document *node
	prefixes map[string]string // the first namespace that each prefix stood for
	nodes    int
}

func (t *tree) root() *node { return t.document.first }

func fullName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// namespace takes a prefix that was never declared for its own namespace.
func (n *node) namespace() string {
	if n.kind == attributeNode && n.name.Space == "" {
		return ""
	}
	for at := n; at != nil; at = at.parent {
		if uri, ok := at.bindings[n.name.Space]; ok {
			return uri
		}
	}
	return n.name.Space
}

// allText is the text of n and of everything below it.
func (n *node) allText() string {
	if n.first == nil {
		return n.text
	}
	var text strings.Builder
	n.writeText(&text)
	return text.String()
}

func (n *node) writeText(text *strings.Builder) {
	text.WriteString(n.text)
	for child := n.first; child != nil; child = child.next {
		child.writeText(text)
	}
}

// A parser builds a tree from the tokens of encoding/xml.
type parser struct {
	tree
	open    *node
	depth   int
	pending []byte // text that CDATA or a comment may continue
}

func parse(ctx context.Context, text string) (*tree, error) {
	// The text is UTF-8 by now, so the decoder must not act on the declaration.
	if strings.HasPrefix(strings.TrimLeft(text, spaces), "<?xml") {
		text = strings.Replace(text, "<?xml", "<?was", 1)
	}
	decoder := xml.NewDecoder(document.Until(ctx, strings.NewReader(text)))
	p := parser{tree: tree{document: &node{kind: documentNode}, prefixes: map[string]string{}}}
	p.open = p.document
	declared := entities{}
	decoder.Entity, _ = declared.usedIn(text) // only declared ones can fail
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if err == io.EOF {
			return &p.tree, p.finish()
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, document.ErrorAt(text, int(decoder.InputOffset()), syntax.Msg+declared.hint(syntax.Msg))
		}
		if directive, ok := token.(xml.Directive); ok && len(declared) == 0 {
			if declared.read(string(directive)); len(declared) > 0 {
				decoder.Entity, err = declared.usedIn(text[decoder.InputOffset():])
			}
		} else if err == nil {
			err = p.add(token)
		}
		if err != nil {
			return nil, cmp.Or(ctx.Err(), document.ErrorAt(text, start, err.Error()))
		}
	}
}

func (p *parser) add(token xml.Token) error {
	switch token := token.(type) {
	case xml.CharData:
		if p.depth > 0 {
			p.pending = append(p.pending, token...)
		} else if stray := strings.Trim(string(token), spaces+"\x00\x1a"); stray != "" {
			return fmt.Errorf("this is not XML: %.30q is outside any element", stray)
		}
	case xml.StartElement:
		return p.start(token)
	case xml.EndElement:
		if p.depth == 0 {
			return fmt.Errorf("</%s> closes nothing", fullName(token.Name))
		} else if token.Name != p.open.name {
			return fmt.Errorf("</%s> comes where <%s> is still open\nclose that element; for a web page, use html.select", fullName(token.Name), fullName(p.open.name))
		}
		p.endText()
		p.open, p.depth = p.open.parent, p.depth-1
	}
	return nil
}

func (p *parser) start(token xml.StartElement) error {
	switch {
	case p.depth == 0 && p.root() != nil:
		return fmt.Errorf("<%s> is a second root element\nput one element around them all", fullName(token.Name))
	case p.depth == limits.XMLDepth:
		return fmt.Errorf("elements are nested deeper than the limit of %d", limits.XMLDepth)
	case p.nodes+len(token.Attr) > limits.DocumentNodes:
		return fmt.Errorf("more than the limit of %d elements, attributes and texts", limits.DocumentNodes)
	}
	p.endText()
	element := p.appendChild(&node{kind: elementNode, name: token.Name})
	p.open, p.depth = element, p.depth+1
	seen := map[xml.Name]bool{}
	for _, attr := range token.Attr {
		if seen[attr.Name] {
			return fmt.Errorf("<%s> has the attribute %s twice", fullName(token.Name), fullName(attr.Name))
		}
		seen[attr.Name] = true
		p.nodes++
		if prefix, declares := strings.CutPrefix(fullName(attr.Name), "xmlns"); declares && (prefix == "" || prefix[0] == ':') {
			p.bind(element, strings.TrimPrefix(prefix, ":"), attr.Value)
		} else {
			element.attrs = append(element.attrs, &node{kind: attributeNode, name: attr.Name, text: attr.Value, order: p.nodes, parent: element})
			p.notePrefix(attr.Name.Space, attr.Name.Space)
		}
	}
	p.notePrefix(token.Name.Space, token.Name.Space)
	return nil
}

func (p *parser) bind(element *node, prefix, uri string) {
	if element.bindings == nil {
		element.bindings = map[string]string{}
	}
	element.bindings[prefix] = uri
	p.notePrefix(prefix, uri)
}

// notePrefix prefers a declared namespace to the prefix that stands in for one.
func (p *parser) notePrefix(prefix, uri string) {
	if known, ok := p.prefixes[prefix]; !ok || known == prefix {
		p.prefixes[prefix] = uri
	}
}

func (p *parser) endText() {
	if len(p.pending) > 0 {
		p.appendChild(&node{kind: textNode, text: string(p.pending)})
		p.pending = p.pending[:0]
	}
}

func (p *parser) appendChild(n *node) *node {
	p.nodes++
	n.order, n.parent, n.previous = p.nodes, p.open, p.open.last
	if n.previous == nil {
		p.open.first = n
	} else {
		n.previous.next = n
	}
	p.open.last = n
	return n
}

func (p *parser) finish() error {
	if p.depth > 0 {
		return fmt.Errorf("the text ends while <%s> is still open, so it may be cut short", fullName(p.open.name))
	} else if p.root() == nil {
		return errors.New("this is not XML: it has no element")
	}
	return nil
}
