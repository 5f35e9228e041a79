package html

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// newConverter returns a converter that passes over the rest of a page once ctx has ended.
func newConverter(ctx context.Context) *converter.Converter {
	conv := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal)),
	))
	const first = converter.PriorityEarly - 1
	conv.Register.Renderer(func(converter.Context, converter.Writer, *html.Node) converter.RenderStatus {
		if ctx.Err() != nil {
			return converter.RenderSuccess
		}
		return converter.RenderTryNext
	}, first)
	conv.Register.UnEscaper(func(text []byte, at int) int {
		if ctx.Err() != nil {
			return len(text)
		}
		return escapeFarBracket(text, at)
	}, first)
	return conv
}

// escapeFarBracket escapes a [ whose line goes on for long with no ]. That is
// always safe, and spares the library a search of the whole line for each one.
// It returns how many bytes it has dealt with, or -1.
func escapeFarBracket(text []byte, at int) int {
	const near = 512
	if text[at] == '[' && len(text)-at > near && bytes.IndexByte(text[at:at+near], ']') < 0 && bytes.IndexByte(text[at:at+near], '\n') < 0 {
		return 1
	}
	return -1
}

// joinText drops what the converter would, and joins the text on either side.
// The library does that in quadratic time.
func joinText(n *html.Node) {
	var run []*html.Node
	join := func() {
		if len(run) > 1 {
			var text strings.Builder
			for i, piece := range run {
				if text.WriteString(piece.Data); i > 0 {
					n.RemoveChild(piece)
				}
			}
			run[0].Data = text.String()
		}
		run = run[:0]
	}
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case child.Type == html.TextNode:
			run = append(run, child)
		case child.Type == html.CommentNode || is(child, "link", "meta", "iframe", "input", "textarea"):
			n.RemoveChild(child)
		default:
			join()
			joinText(child)
		}
	}
	join()
}
