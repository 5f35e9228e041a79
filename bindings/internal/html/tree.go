package html

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

func is(n *html.Node, tags ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

func attr(n *html.Node, key string) string { return dom.GetAttributeOr(n, key, "") }

func setAttr(n *html.Node, key, text string) {
	n.Attr = append(slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }), html.Attribute{Key: key, Val: text})
}

func first(root *html.Node, tag string) *html.Node {
	return dom.FindFirstNode(root, func(n *html.Node) bool { return is(n, tag) })
}

// prune removes each element below n that is unwanted.
func prune(n *html.Node, unwanted func(*html.Node) bool) {
	for _, child := range slices.Collect(n.ChildNodes()) {
		if child.Type == html.ElementNode && unwanted(child) {
			n.RemoveChild(child)
		} else {
			prune(child, unwanted)
		}
	}
}

// textOf returns what a reader would see of n, on one line, or its exact text
// where white space matters.
func textOf(n *html.Node) string {
	var text strings.Builder
	if is(n, "pre", "textarea", "script", "style") {
		writeText(&text, n, "\n")
		return text.String()
	}
	writeText(&text, n, " ")
	return strings.Join(strings.Fields(text.String()), " ")
}

func writeText(text *strings.Builder, n *html.Node, gap string) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case is(child, "script", "style", "template"):
		case is(child, "br"):
			text.WriteString(gap)
		case is(child, "td", "th", "option", "title") || dom.NameIsBlockNode(child.Data):
			text.WriteString(gap)
			writeText(text, child, gap)
			text.WriteString(gap)
		default:
			writeText(text, child, gap)
		}
	}
}
