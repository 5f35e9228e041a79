// Package view makes the pages that show a tool's result in a host with MCP Apps.
package view

import (
	"embed"
	"encoding/json"
	"io/fs"
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

// MIMEType is the type of every page.
const MIMEType = "text/html;profile=mcp-app"

// The built-in views.
const (
	Table = "table"
	Chart = "chart"
)

//go:embed page/*.html page/*.css page/*.js
var files embed.FS

func file(name string) string {
	data, _ := fs.ReadFile(files, "page/"+name) // it is embedded
	return string(data)
}

// Options are what an author can set in a built-in view.
type Options struct {
	Columns []string `json:"columns,omitempty"`
	X       string   `json:"x,omitempty"`
	Y       []string `json:"y,omitempty"`
	Kind    string   `json:"kind,omitempty"`
}

// BuiltIn returns the page of Table or Chart.
func BuiltIn(name string, options Options) string {
	encoded, _ := json.Marshal(options) // which escapes "<", so no name can end the script
	return strings.NewReplacer(
		"{{style}}", file("view.css")+file(name+".css"),
		"{{body}}", file(name+".html"),
		"{{options}}", string(encoded),
		"{{script}}", file("helper.js")+file("rows.js")+file(name+".js"),
	).Replace(file("frame.html"))
}

// Own returns an author's page with the helper ahead of its scripts.
func Own(page string) string {
	helper := file("helper.js")
	// A host shows nothing until the page has connected, and it must do so only once.
	if !strings.Contains(page, "ui/initialize") && !strings.Contains(page, "ext-apps") {
		helper += "mcp.connect();\n"
	}
	head, hasDoctype := splitHead(page)
	rest := page[len(head):]
	if !hasDoctype {
		head = "<!doctype html>" + head
	}
	return head + "<script>" + helper + "</script>" + rest
}

// splitHead returns the part of a page that must stay ahead of any script.
func splitHead(page string) (head string, hasDoctype bool) {
	end := 0
	for tokens := html.NewTokenizer(strings.NewReader(page)); ; {
		kind := tokens.Next()
		size := len(tokens.Raw())
		switch token := tokens.Token(); {
		case kind == html.DoctypeToken:
			hasDoctype = true
		case kind == html.CommentToken, kind == html.TextToken && strings.TrimSpace(token.Data) == "":
		case token.Data == "html" || token.Data == "head" || token.Data == "meta":
			if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
				return page[:end], hasDoctype
			}
		default:
			return page[:end], hasDoctype
		}
		end += size
	}
}

// Loads returns the addresses of the scripts, styles and media that a page's markup loads.
func Loads(page string) (found []*url.URL) {
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		for _, a := range token.Attr {
			if a.Key != "src" && (a.Key != "href" || token.Data != "link") || a.Val == "" {
				continue
			}
			if u, err := url.Parse(a.Val); err == nil && (u.Scheme == "" || u.Scheme == "http" || u.Scheme == "https") {
				found = append(found, u)
			}
		}
	}
	return found
}
