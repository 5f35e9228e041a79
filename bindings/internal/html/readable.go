package html

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// mainContent returns the part of a page that a reader came for. It goes by the
// page's own markup and leans to keeping: stray menu text costs less than a
// lost paragraph. Readability libraries compile their patterns at start-up,
// which every server would pay for.
func mainContent(page *html.Node) *html.Node {
	sizes := sizes{}
	sizes.measure(page, false)
	root, title := sizes.container(page), titleOf(page)
	marked := root != page
	prune(root, func(n *html.Node) bool {
		size := sizes[n]
		if 2*size.prose >= sizes[root].prose { // whatever its name, this is the content
			return false
		}
		menu := is(n, "div", "ul", "td", "header") && size.links > 4*size.prose && !inProse(n)
		return isFurniture(n) || !marked && menu
	})
	if body := first(root, "body"); body != nil {
		root = body
	}
	if title != "" && first(root, "h1") == nil {
		heading := &html.Node{Type: html.ElementNode, Data: "h1", DataAtom: atom.H1}
		heading.AppendChild(&html.Node{Type: html.TextNode, Data: title})
		root.InsertBefore(heading, root.FirstChild)
	}
	return root
}

// A size is how much text a node holds, outside links and inside them.
type size struct{ prose, links int }

type sizes map[*html.Node]size

func (s sizes) measure(n *html.Node, inLink bool) (total size) {
	if n.Type == html.TextNode && inLink {
		return size{links: len(strings.TrimSpace(n.Data))}
	} else if n.Type == html.TextNode {
		return size{prose: len(strings.TrimSpace(n.Data))}
	}
	for child := range n.ChildNodes() {
		if !is(child, "head") {
			part := s.measure(child, inLink || is(n, "a"))
			total = size{total.prose + part.prose, total.links + part.links}
		}
	}
	s[n] = total
	return total
}

// container returns what the page marks as its content, or else the page.
func (s sizes) container(page *html.Node) *html.Node {
	root := page
	for n := range page.Descendants() {
		if (is(n, "main") || attr(n, "role") == "main") && 4*s[n].prose > s[page].prose {
			root = n
			break
		}
	}
	var articles []*html.Node
	for n := range root.Descendants() {
		if is(n, "article") {
			articles = append(articles, n)
		}
	}
	if len(articles) == 1 && 2*s[articles[0]].prose > s[root].prose {
		return articles[0]
	}
	return root
}

func titleOf(page *html.Node) string {
	if title := first(page, "title"); title != nil {
		return textOf(title)
	}
	return ""
}

// inProse reports whether n is a cell of data or a list that follows a
// paragraph, either of which may well be all links.
func inProse(n *html.Node) bool {
	before := n.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		before = before.PrevSibling
	}
	return is(n, "td") && first(n, "br") == nil || is(n, "ul") && before != nil && is(before, "p")
}

// isFurniture reports whether n says of itself that it is not content.
func isFurniture(n *html.Node) bool {
	roles := []string{"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "menu"}
	if is(n, "nav", "footer", "dialog", "button", "select") || slices.Contains(roles, attr(n, "role")) {
		return true
	}
	if is(n, "aside") { // inside a section it is a note
		return !is(n.Parent, "section")
	}
	if !is(n, "div", "ul", "section", "header", "form") {
		return false
	}
	names := attr(n, "class")
	if !is(n, "section") { // whose id is often made from its heading
		names += " " + attr(n, "id")
	}
	furniture := []string{
		"nav", "navbar", "navigation", "menu", "sidebar", "footer", "masthead", "breadcrumb", "breadcrumbs", "pagination",
		"ad", "ads", "advert", "advertisement", "promo", "newsletter", "cookie", "consent", "share", "social", "related", "comments",
	}
	words := strings.FieldsFunc(strings.ToLower(names), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(furniture, word) })
}
