package schema

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Typed returns the value that a person means by what they typed for a
// property. Several texts are the items of an array. What does not fit stays a
// string, for Arguments to refuse.
func (s *Schema) Typed(name string, texts []string) value.Value {
	n := s.root.property(name).resolved()
	if len(texts) == 1 && (!slices.Contains(n.types, "array") || strings.HasPrefix(strings.TrimSpace(texts[0]), "[")) {
		return n.typed(texts[0])
	}
	items := make(value.List, len(texts))
	for i, text := range texts {
		items[i] = n.items.resolved().typed(text)
	}
	return items
}

// resolved follows $ref to the node that has a type, and never returns nil.
func (n *node) resolved() *node {
	if n == nil {
		return &node{}
	}
	if n.types == nil && n.ref != nil {
		return n.ref.resolved()
	}
	return n
}

func (n *node) typed(text string) value.Value {
	if slices.Contains(n.types, "string") {
		return value.String(text)
	}
	if slices.Contains(n.types, "boolean") {
		switch strings.ToLower(text) {
		case "y", "yes":
			return value.Bool(true)
		case "n", "no":
			return value.Bool(false)
		}
	}
	if parsed := parse(text); parsed != nil {
		return parsed
	}
	return value.String(text)
}
