package html

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type markdownArgs struct {
	pageArg
	Base     string `arg:"base,optional" doc:"the page's URL, which makes its links absolute"`
	Readable bool   `arg:"readable" default:"false" doc:"keep only the main content, without menus, sidebars and footers"`
	document.EncodingArg
}

func markdown(c *builtin.Call, args markdownArgs) (value.Value, error) {
	return args.with(c, args.Encoding, func(page *html.Node) (value.Value, error) { return toMarkdown(c, page, args) })
}

func toMarkdown(ctx context.Context, page *html.Node, args markdownArgs) (value.Value, error) {
	baseURL := linkBase(page, args.Base)
	placeStreamed(page)
	prune(page, invisible)
	if args.Readable {
		page = mainContent(page)
	}
	joinText(page)
	cells := 0
	if err := prepare(page, 0, &cells); err != nil {
		return nil, err
	}
	text, err := newConverter(ctx).ConvertNode(page, converter.WithDomain(baseURL))
	if len(text) > limits.BuiltTextBytes {
		return nil, builtin.TextTooLong()
	}
	return value.String(text), cmp.Or(ctx.Err(), err)
}

// linkBase applies the page's own <base> to its URL.
func linkBase(page *html.Node, pageURL string) string {
	parsed, err := url.Parse(pageURL)
	if own := first(page, "base"); own != nil && err == nil {
		if resolved, err := parsed.Parse(attr(own, "href")); err == nil && resolved.Host != "" {
			return resolved.String()
		}
	}
	return pageURL
}

func invisible(n *html.Node) bool {
	hidden, marked := dom.GetAttribute(n, "hidden")
	style := strings.ReplaceAll(attr(n, "style"), " ", "")
	if is(n, "html", "body") { // hidden only until a script has run
		return false
	}
	return is(n, "script", "style", "noscript", "template", "svg") || marked && hidden != "until-found" || strings.Contains(style, "display:none")
}

// prepare keeps a small page from becoming a huge text. cells counts those of
// all its tables.
func prepare(n *html.Node, depth int, cells *int) error {
	if is(n, "ul", "ol", "blockquote", "table") {
		if depth++; depth > limits.MarkdownDepth {
			return fmt.Errorf("lists, quotes and tables are nested deeper than %d levels", limits.MarkdownDepth)
		}
	}
	if is(n, "table") {
		if *cells += fitSpans(n); *cells > limits.TableCells {
			return fmt.Errorf("the page's tables have more than the limit of %d cells", limits.TableCells)
		}
	}
	if is(n, "img") && strings.HasPrefix(attr(n, "src"), "data:") {
		setAttr(n, "src", "data:")
	}
	for child := range n.ChildNodes() {
		if err := prepare(child, depth, cells); err != nil {
			return err
		}
	}
	return nil
}

// fitSpans cuts spans down to the table's size, since pages write colspan=9999
// for "all", and returns about how many cells the table then has.
func fitSpans(grid *html.Node) int {
	var rows [][]*html.Node
	columns := 0
	for row := range grid.Descendants() {
		if is(row, "tr") {
			cells := dom.AllChildElements(row)
			rows, columns = append(rows, cells), max(columns, len(cells))
		}
	}
	spanned, widest := 0, 0
	for i, row := range rows {
		width := 0
		for _, cell := range row {
			across := fitSpan(cell, "colspan", columns)
			width += across
			spanned += across * fitSpan(cell, "rowspan", len(rows)-i)
		}
		widest = max(widest, width)
	}
	return max(spanned, widest*len(rows))
}

func fitSpan(cell *html.Node, key string, most int) int {
	span, _ := strconv.Atoi(attr(cell, key))
	if span > most {
		setAttr(cell, key, strconv.Itoa(most))
	}
	return max(1, min(span, most))
}
