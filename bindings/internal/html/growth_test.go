package html

import (
	"strings"
	"testing"
	"time"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
)

// BenchmarkMarkdownGrowth reports how much longer ten times the input takes.
func BenchmarkMarkdownGrowth(b *testing.B) {
	for _, piece := range []string{
		"[ ", "![", "* ", "_a", "`", "# ", "1. ", "- ", "~", "> ", "=", "&amp;", "a<br>", "<br>", "<b>a</b>", "<b>a</b> ", "<code>`</code>",
		"<span>a</span>", "<a href=x>[</a>", "<p>a", "<li>a", "<ul><li>a</ul>", "<pre>```</pre>", "<tr><td>a", "<td>a", "<h1>a</h1>", "a<!---->", "a<input>", "a<script></script>",
	} {
		b.Run(piece, func(b *testing.B) {
			timed := func(size int) float64 {
				start := time.Now()
				Call(b, Module(), "markdown", strings.Repeat(piece, size/len(piece))).Text()
				return time.Since(start).Seconds()
			}
			for b.Loop() {
				b.ReportMetric(timed(300_000)/timed(30_000), "x")
			}
		})
	}
}

func TestOpenBracketsInALongLineAreEscaped(t *testing.T) {
	if got := Call(t, Module(), "markdown", strings.Repeat("[ ", 1000)).Text(); !strings.HasPrefix(got, `\[ \[ `) || strings.Count(got, "[") != 1000 {
		t.Errorf("got %.40q", got)
	}
	Call(t, Module(), "markdown", "a [ b").IsText("a [ b")
}

func TestEncodingsAndEntities(t *testing.T) {
	const page = "<p>\xc4\xe0\xf2\xe0</p>"
	Call(t, Module(), "markdown", page).Fails("option encoding")
	Call(t, Module(), "markdown", page, Option("encoding", "windows-1251")).IsText("Дата")
	Call(t, Module(), "markdown", "<p>Дата", Option("encoding", "windows-1251")).IsText("Дата")
	Call(t, Module(), "markdown", "<meta charset=windows-1251>"+page).IsText("Дата")
	Call(t, Module(), "select", "%PDF-1.4", "p").Fails("a PDF")
	Call(t, Module(), "unescape", "&lt;a&gt; &amp;amp; &eacute;&#233;&#x1F600; &nope; &").IsText("<a> &amp; éé😀 &nope; &")
}

func TestAFeedIsToldFromAPage(t *testing.T) {
	for text, want := range map[string]bool{
		`<?xml version="1.0"?><!-- c --><rss><channel>`: true, `<feed xmlns="http://www.w3.org/2005/Atom">`: true, `<?xml version="1.0"?><urlset>`: true,
		`<?xml version="1.0"?><!DOCTYPE html><html>`: false, `<p>about <rss>`: false, ``: false,
	} {
		if isXML(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
