// Package html holds the module html.
package html

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module html.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "html",
		Doc:  "Reads web pages, forgiving faults as a browser does. Nothing is fetched and no script is run.",
		Funcs: []*builtin.Func{
			builtin.Define("markdown", "str", "Turns a page into Markdown, without its scripts, styles and hidden parts.", markdown),
			builtin.Define("select", "list[dict]",
				"Lists the elements that match a CSS selector. Each is a dict of `tag`, `text` (with white space collapsed), `attrs` (a dict) and `html` (the whole element, to select from again).",
				selectAll),
			builtin.Define("escape", "str", "Escapes `&`, `<`, `>` and both quotes, so that text stays text in an element or a quoted attribute.", escape),
			builtin.Define("unescape", "str", "Turns entities such as `&amp;`, `&eacute;` and `&#233;` into their characters.",
				func(_ *builtin.Call, args escapeArgs) (value.Value, error) {
					return value.String(html.UnescapeString(args.Text)), nil
				}),
		},
	}
}

type escapeArgs struct {
	Text string `arg:"text" doc:"the text"`
}

func escape(_ *builtin.Call, args escapeArgs) (value.Value, error) {
	asPython := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#x27;")
	return value.String(asPython.Replace(args.Text)), nil
}

type pageArg struct {
	Page builtin.Data `arg:"text" doc:"the HTML"`
}

// with runs use on the parsed page, as work that the call may give up.
func (a pageArg) with(c *builtin.Call, encoding string, use func(*html.Node) (value.Value, error)) (value.Value, error) {
	text, err := a.Page.Text(limits.DocumentBytes, encoding)
	if err != nil {
		return nil, err
	}
	if isXML(text) {
		c.Write("warning: this text is XML, such as a feed, and read as HTML it loses its links and CDATA; use xml.select\n")
	}
	return builtin.Compute(c, len(text), func() (value.Value, error) {
		page, err := parse(c, text)
		if err != nil {
			return nil, err
		}
		return use(page)
	})
}

// isXML goes by the first element. XHTML does not count.
func isXML(text string) bool {
	declared := strings.HasPrefix(strings.TrimSpace(text), "<?xml")
	for tokens := html.NewTokenizer(strings.NewReader(text)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return false
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			return declared && string(name) != "html" || slices.Contains([]string{"rss", "feed", "rdf:rdf"}, string(name))
		}
	}
}

func parse(ctx context.Context, text string) (*html.Node, error) {
	// A parser drops the tags of a row that is outside a table.
	tokens := html.NewTokenizer(strings.NewReader(strings.TrimSpace(text)))
	if tokens.Next() == html.StartTagToken {
		switch tokens.Token().DataAtom {
		case atom.Tr, atom.Td, atom.Th, atom.Thead, atom.Tbody, atom.Tfoot:
			text = "<table>" + text
		}
	}
	if err := checkSize(text); err != nil {
		return nil, err
	}
	page, err := html.Parse(document.Until(ctx, strings.NewReader(text)))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("the elements are nested too deeply to read (%w)", err)
	}
	return page, nil
}

type selectArgs struct {
	pageArg
	Selector string `arg:"css" doc:"a selector such as \"table.prices td > a[href]\""`
	document.EncodingArg
}

func selectAll(c *builtin.Call, args selectArgs) (value.Value, error) {
	if len(args.Selector) > limits.PatternBytes {
		return nil, fmt.Errorf("the selector is longer than the limit of %d bytes", limits.PatternBytes)
	}
	selector, err := cascadia.ParseGroup(args.Selector)
	if err != nil {
		return nil, fmt.Errorf("%.200q is not a CSS selector: %w", args.Selector, err)
	}
	return args.with(c, args.Encoding, func(page *html.Node) (value.Value, error) { return matches(c, page, selector) })
}

func matches(ctx context.Context, page *html.Node, selector cascadia.Matcher) (value.Value, error) {
	elements, size := value.List{}, 0
	for n := range page.Descendants() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if n.Type != html.ElementNode || !selector.Match(n) {
			continue
		}
		var source strings.Builder
		if err := html.Render(&source, n); err != nil {
			return nil, err
		}
		if size += source.Len(); size > limits.BuiltTextBytes {
			return nil, builtin.TextTooLong()
		}
		elements = append(elements, describe(n, source.String()))
	}
	return value.Until(ctx, elements), nil
}

func describe(n *html.Node, source string) value.Dict {
	attrs := make(value.Dict, len(n.Attr))
	for i, a := range n.Attr {
		attrs[i] = value.F(a.Key, value.String(a.Val))
	}
	return value.Dict{
		value.F("tag", value.String(n.Data)),
		value.F("text", value.String(textOf(n))),
		value.F("attrs", attrs),
		value.F("html", value.String(source)),
	}
}
