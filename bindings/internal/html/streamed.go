package html

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// placeStreamed does what the scripts of a streamed React page would. The server
// sends each slow part last, hidden and with an id such as S:0, and marks its
// place with the template B:0 or P:0. A part with no such place is shown where it is.
func placeStreamed(page *html.Node) {
	parts := streamedParts{}
	for n := range page.Descendants() {
		if key, ok := streamKey(n, "S"); ok && (unhide(n) || is(n, "tbody", "tr") && unhide(tableOf(n))) {
			parts[key] = n
		}
	}
	if len(parts) > 0 {
		parts.place(page, 0)
	}
}

// streamedParts holds the parts that have not been placed or passed, by their key.
type streamedParts map[string]*html.Node

// streamedDepth keeps a chain of parts from nesting much deeper than the parser allows.
const streamedDepth = 512

func (parts streamedParts) place(parent *html.Node, depth int) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if key, ok := streamKey(n, "S"); ok && parts[key] == n {
			delete(parts, key) // or it could be put inside itself
		}
		if key, ok := streamKey(n, "BP"); ok && is(n, "template") && parts[key] != nil && depth < streamedDepth {
			removeFallback(n)
			for part := parts[key]; part.LastChild != nil; {
				child := part.LastChild
				part.RemoveChild(child)
				parent.InsertBefore(child, n.NextSibling)
			}
			delete(parts, key)
		}
		if !is(n, "head") { // where the parser puts a template that comes before any text
			parts.place(n, depth+1)
		}
	}
}

// streamKey returns the id of n without the letter before its colon, if that is one of letters.
func streamKey(n *html.Node, letters string) (string, bool) {
	id := attr(n, "id")
	colon := strings.LastIndexByte(id, ':')
	if colon < 1 || !strings.Contains(letters, id[colon-1:colon]) {
		return "", false
	}
	return id[:colon-1] + id[colon:], true
}

// removeFallback drops what stands in for a part, which lies between the comments $? and /$.
func removeFallback(place *html.Node) {
	if comment(place.PrevSibling) != "$?" {
		return
	}
	for open := 1; place.NextSibling != nil; place.Parent.RemoveChild(place.NextSibling) {
		if text := comment(place.NextSibling); strings.HasPrefix(text, "$") {
			open++
		} else if text == "/$" {
			open--
		}
		if open == 0 {
			return
		}
	}
}

func comment(n *html.Node) string {
	if n == nil || n.Type != html.CommentNode {
		return ""
	}
	return n.Data
}

// tableOf returns the table around a body or a row, or else an empty node.
func tableOf(n *html.Node) *html.Node {
	for outer := range n.Ancestors() {
		if is(outer, "table") {
			return outer
		}
	}
	return new(html.Node)
}

// unhide reports whether n was hidden.
func unhide(n *html.Node) bool {
	before := len(n.Attr)
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" })
	return len(n.Attr) < before
}
