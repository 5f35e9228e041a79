package xml

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const feed = `<?xml version="1.1" encoding="ISO-8859-1"?>
<feed xmlns="urn:atom" xmlns:m="urn:media" xml:lang="en">
  <entry id="1"><title> A <![CDATA[<b>]]><!-- c -->&nbsp;&amp; </title><m:title>clip</m:title></entry>
  <entry id="2"><title>B</title><link rel="next" href="/3?a&amp;b"/></entry>
</feed>`

func field(t *testing.T, name, text, path string) string {
	t.Helper()
	got := Call(t, Module(), "select", text, path)
	testkit.Must(t, got.Err)
	matches, err := value.Plain(got.Value)
	testkit.Must(t, err)
	var all []string
	for _, match := range matches.(value.List) {
		all = append(all, string(match.(value.Dict).Get(name).(value.String)))
	}
	return strings.Join(all, "|")
}

func TestSelect(t *testing.T) {
	for path, want := range map[string]string{
		"//title":                     "A <b>\u00a0&|clip|B",
		"//m:*":                       "clip",
		"//m:title":                   "clip",
		"/atom:feed/entry[2]/title":   "B",
		"entry/@id":                   "1|2",
		"feed/entry[last()]/@id":      "2",
		"//link/@href | //entry/@id":  "1|2|/3?a&b",
		"//entry[title='B']/link/@*":  "next|/3?a&b",
		"//title/parent::entry/@id":   "1|2",
		"//m:title/text()":            "clip",
		"/*/@xml:lang":                "en",
		"count(//entry)":              "2",
		"string(missing)":             "",
		"concat('no:prefix', //@id)":  "no:prefix1",
		"//entry[contains(., 'zzz')]": "",
	} {
		if got := field(t, "text", feed, path); got != want {
			t.Errorf("%s gives %q, want %q", path, got, want)
		}
	}
	if got := field(t, "text", field(t, "xml", feed, "//entry[1]"), "m:title"); got != "clip" {
		t.Errorf("selecting again gives %q", got)
	}
	Call(t, Module(), "select", `<a><b c="1">x</b></a>`, "b").Is(`[{"tag":"b","text":"x","attrs":{"c":"1"},"xml":"<b c=\"1\">x</b>"}]`)
	Call(t, Module(), "select", feed, "entry title").Fails("is not an XPath")
	Call(t, Module(), "select", feed, "//a[").Fails("is not an XPath")
}

func TestDecode(t *testing.T) {
	for text, want := range map[value.Bytes]string{
		`<a n="1"><b/><c>x</c><b>2</b>t</a>`:                                `{"a":{"@n":"1","b":["","2"],"c":"x","#text":"t"}}`,
		`<s:a xmlns:s="urn:s"/>`:                                            `{"s:a":{"@xmlns:s":"urn:s"}}`,
		"\n<?xml version='1.0' encoding='windows-1251'?><a>\xc4\xe0</a>":    `{"a":"Да"}`,
		"\xff\xfe<\x00a\x00/\x00>\x00":                                      `{"a":""}`,
		`<!DOCTYPE a SYSTEM "a.dtd"><a>x</a>`:                               `{"a":"x"}`,
		`<!DOCTYPE a [<!ENTITY x "&y;&#33;"><!ENTITY y 'hi'>]><a b="&x;"/>`: `{"a":{"@b":"hi!"}}`,
	} {
		Call(t, Module(), "decode", text).Is(want)
	}
	Call(t, Module(), "decode", "<a><b>1</b></a>", Option("lists", value.Strings([]string{"b"}))).Is(`{"a":{"b":["1"]}}`)
}

func TestRefusals(t *testing.T) {
	laughs := `<!DOCTYPE a [<!ENTITY e0 "lol">`
	for i := range 12 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	local := testkit.WriteFile(t, "local.txt", "private")
	for text, want := range map[string]string{
		laughs + "]><a>&e12;</a>": "entities expand past the limit",
		`<!DOCTYPE a [<!ENTITY x "` + strings.Repeat("x", 1<<16) + `">]><a>` + strings.Repeat("&x;", 1<<10) + "</a>": "entities expand past the limit",
		`<!DOCTYPE a [<!ENTITY x "&x;">]><a>&x;</a>`:                                                                 "entities expand past the limit",
		`<!DOCTYPE a [<!ENTITY x SYSTEM "` + local + `">]><a>&x;</a>`:                                                "no entity is fetched",
		`<!DOCTYPE a [<!ENTITY x SYSTEM "` + local + `"><!ENTITY y "&x;">]><a>&y;</a>`:                               "no entity is fetched",
		`<!DOCTYPE a [<!ENTITY x "<b/>">]><a>&x;</a>`:                                                                "only text",
		strings.Repeat("<a>", limits.XMLDepth+1):                                                                     "nested deeper",

		"<a>\nR&D</a>":     "write & as &amp;",
		"<a>\n<br></a>":    "line 2, column 5: </a> comes where <br> is still open",
		"<a><b>":           "cut short",
		"<a/><a/>":         "second root",
		`<a b="1" b="2"/>`: "twice",
		`{"a": 1}`:         "not XML",
		"":                 "not XML",
	} {
		Call(t, Module(), "decode", text).Fails(want)
	}
}

func TestEncode(t *testing.T) {
	Call(t, Module(), "encode", value.JSON(`{"a":{"b":[1,null,{"#text":"<&","@c":"\"\n"}],"@d":true}}`)).IsText(
		`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<a d="true"><b>1</b><b></b><b c="&quot;&#10;">&lt;&amp;</b></a>` + "\n")
	for data, want := range map[string]string{
		`{"a":1,"b":2}`: "one root", `{"a":{"b><c":1}}`: "cannot be a name", `{"a":{"@b=\"\" c":1}}`: "cannot be a name",
		`{"a":{"b":[[1]]}}`: "value.a.b[0]", `{"a":"\u0000"}`: "U+0000",
	} {
		Call(t, Module(), "encode", value.JSON(data)).Fails(want)
	}
}

func TestTextSurvivesARoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := value.String("." + rapid.StringMatching(`(&amp;|]]>|[ a<>&"'é\r\n\t]){0,8}`).Draw(r, "text") + ".")
		data := value.Dict{value.F("a", value.Dict{value.F("@b", text), value.F("c", value.List{text, text})})}
		if got := Call(t, Module(), "decode", Call(t, Module(), "encode", data).Text()); got.Err != nil || document.AsJSON(got.Value) != document.AsJSON(data) {
			r.Fatalf("got %v, %v", got.Value, got.Err)
		}
	})
}
