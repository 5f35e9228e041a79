package html

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestMarkdown(t *testing.T) {
	for page, want := range map[string]string{
		`<h1>Hi</h1><p>See <a href="../b?x=1">this</a>.<script>x()</script><p hidden>no`: "# Hi\n\nSee [this](https://example.com/b?x=1).",
		`<base href="/docs/"><a href="p">p</a>`:                                          "[p](https://example.com/docs/p)",
		`<img alt="dot" src="data:image/png;base64,AAAA">`:                               "![dot](data:)",
		"<pre><code class=language-go>a\n  b</code></pre>":                               "```go\na\n  b\n```",
		`<table><tr><th>a<th>b<tr><td colspan=2000000000 rowspan=2000000000>1</table>`:   "| a | b |\n|---|---|\n| 1 |  |",
		"<p>caf\xe9": "café",
		"":           "",
	} {
		Call(t, Module(), "markdown", page, Option("base", "https://example.com/a/page")).IsText(want)
	}
}

func TestReadable(t *testing.T) {
	const story = "The harbour reopened on Monday after three weeks of repairs to the sea wall."
	const menu = `<div><a href="/">Home</a> <a href="/news">News</a></div>`
	for page, want := range map[string]string{
		menu + `<main><h1>Port</h1><p>` + story + `</p><div class="share-bar">Share it</div></main><p>Legal`:                "# Port\n\n" + story,
		`<title>Port</title><nav>Go</nav>` + menu + `<div class="has-sidebar"><p>` + story + `</div><footer>Legal</footer>`: "# Port\n\n" + story,
		`<p>Elsewhere</p><article><p>` + story + `</p><ul><li><a href="/x">Source</a></ul></article><aside>Weather</aside>`: story + "\n\n- [Source](/x)",
		`<article>` + story + `</article><article>Short.</article>`:                                                         story + "\n\nShort.",
		menu: "[Home](/) [News](/news)",
	} {
		Call(t, Module(), "markdown", page, Option("readable", true)).IsText(want)
	}
}

func TestSelect(t *testing.T) {
	Call(t, Module(), "select", "<ul><li class=a id=x> one\n<b>two</b><br>three<li>no</ul>", "li.a, p").
		Is(`[{"tag":"li","text":"one two three","attrs":{"class":"a","id":"x"},"html":"<li class=\"a\" id=\"x\"> one\n<b>two</b><br/>three</li>"}]`)
	Call(t, Module(), "select", value.Bytes("<tr><td>1</td></tr>"), "td").Is(`[{"tag":"td","text":"1","attrs":{},"html":"<td>1</td>"}]`)
	Call(t, Module(), "select", "", "a[").Fails("not a CSS selector")
}

func TestEscape(t *testing.T) {
	Call(t, Module(), "escape", `<a b="c">&'`).IsText("&lt;a b=&quot;c&quot;&gt;&amp;&#x27;")
}

func TestLimits(t *testing.T) {
	Call(t, Module(), "markdown", strings.Repeat("<div>", 100_000)).Fails("nested too deeply")
	Call(t, Module(), "markdown", strings.Repeat("<blockquote>", 100)).Fails("deeper than 64")
	Call(t, Module(), "markdown", "<table><tr>"+strings.Repeat("<td>", 5000)+strings.Repeat("<tr><td>", 5000)).Fails("cells")
	Call(t, Module(), "select", strings.Repeat("x", 9<<20), "a").Fails("8 MiB")
}

func TestUnclosedTagsCannotMultiply(t *testing.T) {
	var bold, cells strings.Builder
	for i := range 400 {
		fmt.Fprintf(&bold, `<b id="%d">`, i)
		fmt.Fprintf(&cells, `<td><b id="%d">`, i)
	}
	paragraphs := strings.Repeat("<p>x", 3000)
	Call(t, Module(), "select", "<p>"+bold.String()+paragraphs, "a").Fails("limit of 1000000 elements")
	Call(t, Module(), "select", strings.Repeat("<br>", 1_000_001), "a").Fails("limit of 1000000 elements")
	// A cell ends its tags, and so does an end tag.
	Call(t, Module(), "select", "<table>"+cells.String()+"</table>"+paragraphs, "a").Is("[]")
	Call(t, Module(), "select", bold.String()+strings.Repeat("</b>", 400)+paragraphs, "a").Is("[]")
}
