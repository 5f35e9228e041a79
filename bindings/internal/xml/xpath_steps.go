package xml

import (
	"cmp"
	"context"
	"slices"
)

// A search is one use of an XPath. Once it has an error, it finds nothing more.
type search struct {
	ctx  context.Context
	tree *tree
	err  error
}

func (s *search) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *search) goesOn() bool {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return s.err == nil
}

// A focus is the node that an expression is about, and its place among the others.
type focus struct {
	node           *node
	position, size int
}

// A nodeSet that is a result is in the text's order, with no node twice. It is never changed.
type nodeSet []*node

func (set nodeSet) sorted() nodeSet {
	slices.SortFunc(set, func(a, b *node) int { return a.order - b.order })
	return slices.Compact(set)
}

type step struct {
	axis       axis
	test       func(*node) bool
	predicates []expression
	enough     int // the number that is its first predicate, past which no node matters
}

func (s *search) follow(set nodeSet, steps []step) nodeSet {
	for _, st := range steps {
		var reached, near nodeSet
		visit := func(n *node) bool {
			if st.test(n) {
				near = append(near, n)
			}
			return st.enough == 0 || len(near) < st.enough
		}
		for _, from := range set {
			if !s.goesOn() {
				return nil
			}
			near = near[:0]
			st.axis(from, visit)
			if reached = append(reached, s.filter(near, st.predicates)...); len(reached) > 2*s.tree.nodes {
				reached = reached.sorted() // axes overlap, and the repeats must not fill the memory
			}
		}
		set = reached.sorted()
	}
	return set
}

// filter counts positions anew for each predicate.
func (s *search) filter(set nodeSet, predicates []expression) nodeSet {
	for _, predicate := range predicates {
		var kept nodeSet
		for i, n := range set {
			if !s.goesOn() {
				return nil
			}
			verdict := predicate(focus{n, i + 1, len(set)})
			if position, isNumber := verdict.(float64); isNumber && position == float64(i+1) || !isNumber && asBoolean(verdict) {
				kept = append(kept, n)
			}
		}
		set = kept
	}
	return set
}

// An axis visits nodes, the nearest first, until visit returns false. It reports whether it got through them all.
type axis func(from *node, visit func(*node) bool) bool

// axisNamed returns nil for an unknown name.
func axisNamed(name string) axis {
	switch name {
	case "self":
		return func(n *node, visit func(*node) bool) bool { return visit(n) }
	case "parent":
		return func(n *node, visit func(*node) bool) bool { return n.parent == nil || visit(n.parent) }
	case "attribute":
		return func(n *node, visit func(*node) bool) bool {
			return !slices.ContainsFunc(n.attrs, func(attr *node) bool { return !visit(attr) })
		}
	case "child":
		return func(n *node, visit func(*node) bool) bool { return onwards(n.first, visit) }
	case "following-sibling":
		return func(n *node, visit func(*node) bool) bool { return onwards(n.next, visit) }
	case "preceding-sibling":
		return func(n *node, visit func(*node) bool) bool { return backwards(n.previous, visit) }
	case "ancestor":
		return func(n *node, visit func(*node) bool) bool { return upwards(n.parent, visit) }
	case "ancestor-or-self":
		return upwards
	case "descendant":
		return below
	case "descendant-or-self":
		return downwards
	case "following":
		return following
	case "preceding":
		return func(n *node, visit func(*node) bool) bool {
			return upwards(n, func(at *node) bool {
				return backwards(at.previous, func(sibling *node) bool { return fromTheEnd(sibling, visit) })
			})
		}
	}
	return nil
}

func onwards(n *node, visit func(*node) bool) bool {
	for n != nil && visit(n) {
		n = n.next
	}
	return n == nil
}

func backwards(n *node, visit func(*node) bool) bool {
	for n != nil && visit(n) {
		n = n.previous
	}
	return n == nil
}

func upwards(n *node, visit func(*node) bool) bool {
	for n != nil && visit(n) {
		n = n.parent
	}
	return n == nil
}

func downwards(n *node, visit func(*node) bool) bool { return visit(n) && below(n, visit) }

func below(n *node, visit func(*node) bool) bool {
	return onwards(n.first, func(child *node) bool { return downwards(child, visit) })
}

// fromTheEnd is downwards in reverse.
func fromTheEnd(n *node, visit func(*node) bool) bool {
	return backwards(n.last, func(child *node) bool { return fromTheEnd(child, visit) }) && visit(n)
}

func following(n *node, visit func(*node) bool) bool {
	if n.kind == attributeNode && !below(n.parent, visit) {
		return false
	}
	return upwards(n, func(at *node) bool {
		return onwards(at.next, func(sibling *node) bool { return downwards(sibling, visit) })
	})
}
