package xml

import (
	"context"
	"slices"

	"github.com/antchfx/xpath"
)

// A navigator is the XPath library's view of a tree. It shows no prefixes, so
// that a plain name matches in any namespace.
type navigator struct {
	ctx      context.Context
	document *node
	at       *node
}

// move fails once the call has ended, which soon ends any search.
func (n *navigator) move(to *node) bool {
	if to == nil || n.ctx.Err() != nil {
		return false
	}
	n.at = to
	return true
}

func (n *navigator) NodeType() xpath.NodeType { return n.at.kind }
func (n *navigator) LocalName() string        { return n.at.name.Local }
func (n *navigator) Prefix() string           { return "" }
func (n *navigator) NamespaceURL() string     { return n.at.namespace() }
func (n *navigator) Value() string            { return n.at.allText() }
func (n *navigator) MoveToRoot()              { n.at = n.document }
func (n *navigator) MoveToParent() bool       { return n.move(n.at.parent) }
func (n *navigator) MoveToChild() bool        { return n.move(n.at.first) }
func (n *navigator) MoveToNext() bool         { return n.move(n.at.next) }
func (n *navigator) MoveToPrevious() bool     { return n.move(n.at.previous) }
func (n *navigator) MoveToFirst() bool        { return n.at.previous != nil && n.move(n.at.parent.first) }

func (n *navigator) Copy() xpath.NodeNavigator {
	copied := *n
	return &copied
}

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	n.at = other.(*navigator).at
	return true
}

func (n *navigator) MoveToNextAttribute() bool {
	attrs := n.at.attrs
	if n.at.kind == xpath.AttributeNode {
		attrs = n.at.parent.attrs
		at, _ := slices.BinarySearchFunc(attrs, n.at, inTextOrder)
		attrs = attrs[at+1:]
	}
	return len(attrs) > 0 && n.move(attrs[0])
}

func inTextOrder(a, b *node) int { return a.order - b.order }
