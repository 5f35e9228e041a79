package e2e

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestRecipeFeeds(t *testing.T) {
	feeds := map[string]string{
		"/rss": `<?xml version="1.0" encoding="ISO-8859-1"?><rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><title>News</title>` +
			`<atom:link rel="self" href="/rss"/><item><title><![CDATA[Caf` + "\xe9" + ` & bar]]></title><link>/1?a&amp;b</link></item></channel></rss>`,
		"/atom": `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry><title>Café &amp; bar</title>` +
			`<link rel="edit" href="/edit"/><link href="/1?a&amp;b"/></entry></feed>`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, feeds[r.URL.Path]) }))
	defer server.Close()
	s := testkit.Serve(t, apiRecipe(t, "feed.star", server, "news.example.com"))
	for path := range feeds {
		wantAnswer(t, s.Call("headlines", fmt.Sprintf(`{"feed":%q}`, path[1:])), `[{"title":"Café & bar","link":"/1?a&b"}]`)
	}
}

// statement is a bank's statement in LibreOffice's own flat format.
func statement() string {
	text := func(s string) string {
		return `<table:table-cell office:value-type="string"><text:p>` + s + `</text:p></table:table-cell>`
	}
	row := func(cells ...string) string {
		return "<table:table-row>" + strings.Join(cells, "") + "</table:table-row>"
	}
	payment := func(day, amount string) string {
		return row(`<table:table-cell table:style-name="day" office:value-type="date" office:date-value="`+day+`"/>`, text("Café"),
			`<table:table-cell table:formula="of:=`+amount+`" office:value-type="float" office:value="`+amount+`"/>`)
	}
	top := row(text("Statement of account")) + row("<table:table-cell/>") + row(text("Date"), text("Payee"), text("Amount"))
	var spaces string
	for prefix, name := range map[string]string{"office": "office:1.0", "table": "table:1.0", "text": "text:1.0", "style": "style:1.0", "number": "datastyle:1.0", "of": "of:1.2"} {
		spaces += fmt.Sprintf(` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%s"`, prefix, name)
	}
	return `<?xml version="1.0" encoding="UTF-8"?><office:document office:mimetype="application/vnd.oasis.opendocument.spreadsheet" office:version="1.2"` + spaces + `>` +
		`<office:automatic-styles><number:date-style style:name="dmy"><number:day/><number:text>.</number:text><number:month/><number:text>.</number:text><number:year/></number:date-style>` +
		`<style:style style:name="day" style:family="table-cell" style:data-style-name="dmy"/></office:automatic-styles><office:body><office:spreadsheet>` +
		`<table:table table:name="Current">` + top + payment("2026-02-01", "-3.5") + payment("2026-02-14", "1200.1") + `</table:table>` +
		`<table:table table:name="=1+1">` + top + payment("2026-01-31", "40") + row(text("Total"), text(""), text("40")) + `</table:table></office:spreadsheet></office:body></office:document>`
}

func TestRecipeSpreadsheetWithLibreOffice(t *testing.T) {
	soffice, profile := testkit.Program(t, "soffice"), t.TempDir()
	script := recipe(t, "bank.star")
	convert := func(name, format string) {
		cmd := exec.CommandContext(t.Context(), soffice, "-env:UserInstallation=file:///"+strings.TrimPrefix(filepath.ToSlash(profile), "/"), "--headless", "--convert-to", format, name)
		cmd.Dir = filepath.Dir(script)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	writeBeside(t, script, "statement.fods", statement())
	convert("statement.fods", "xlsx")
	wantAnswer(t, testkit.Serve(t, script).Call("totals", `{"path":"statement.xlsx"}`),
		`[{"Sheet":"Current","Until":"2026-02-14","Total":1196.6},{"Sheet":"=1+1","Until":"2026-01-31","Total":40}]`)

	// With these options only text is quoted, which shows each cell's type.
	convert("totals.xlsx", "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,true")
	got := strings.ReplaceAll(testkit.ReadFile(t, filepath.Join(filepath.Dir(script), "totals.csv")), "\r", "")
	if want := "\"Sheet\",\"Until\",\"Total\"\n\"Current\",2026-02-14,1196.6\n\"=1+1\",2026-01-31,40\n"; got != want {
		t.Errorf("LibreOffice reads\n%s\nwant\n%s", got, want)
	}
}

func TestRecipeCSVInAZip(t *testing.T) {
	var data strings.Builder
	w := zip.NewWriter(&data)
	for _, name := range []string{"export/MAY.CSV", "__MACOSX/export/._MAY.CSV", "export/readme.txt"} {
		to, err := w.Create(name)
		testkit.Must(t, err)
		_, err = io.WriteString(to, "payee;sum\r\nCaf\xe9;3,50\r\n")
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	script := recipe(t, "export.star")
	writeBeside(t, script, "export.zip", data.String())
	wantAnswer(t, testkit.Serve(t, script).Call("tables", `{"path":"export.zip"}`), `{"export/MAY.CSV":[{"payee":"Café","sum":"3,50"}]}`)
}

// writeLogs fills a folder with app.log of about size bytes, and a sibling that
// unpacks to a fifth of that. The last line of each has "panic".
func writeLogs(t testing.TB, dir string, size int) {
	const line = "2026-02-01T09:30:00Z INFO GET /orders/12345 answered with 200 in 12 ms\n"
	block := bytes.Repeat([]byte(line), 1000)
	fill := func(w io.WriteCloser, size int, last string) {
		for range size / len(block) {
			_, err := w.Write(block)
			testkit.Must(t, err)
		}
		_, err := io.WriteString(w, last)
		testkit.Must(t, err)
		testkit.Must(t, w.Close())
	}
	testkit.Must(t, os.MkdirAll(dir, 0o700))
	plain, err := os.Create(filepath.Join(dir, "app.log"))
	testkit.Must(t, err)
	fill(plain, size, "panic today")
	packed, err := os.Create(filepath.Join(dir, "app.log.1.gz"))
	testkit.Must(t, err)
	fill(gzip.NewWriter(packed), size/5, "panic before\r\n")
	testkit.Must(t, packed.Close())
}

const foundInLogs = `["app.log: panic today","app.log.1.gz: panic before"]`

var logRecipes = []string{"logs.star", "logs.lua"}

func TestRecipeLogs(t *testing.T) {
	for _, name := range logRecipes {
		script := recipe(t, name)
		writeLogs(t, filepath.Join(filepath.Dir(script), "logs"), 1<<20)
		s := testkit.Serve(t, script)
		wantAnswer(t, s.Call("search", `{"text":"panic"}`), foundInLogs)
		if found := strings.Count(s.Call("search", `{"text":"INFO"}`).Text, "INFO"); found != 100 {
			t.Errorf("%s found %d lines, want the first 100", name, found)
		}
	}
}

func TestRecipeMeeting(t *testing.T) {
	s := testkit.Serve(t, recipe(t, "meeting.star"))
	wantAnswer(t, s.Call("next_meeting", `{"last":"2026-03-10 09:00"}`), "2026-04-10T09:00:00+02:00")
	wantAnswer(t, s.Call("next_meeting", `{"last":"2026-10-31 09:00"}`), "2026-11-30T09:00:00+01:00")
	wantAnswer(t, s.Call("next_meeting", `{"last":"2026-10-10 09:00"}`), "2026-11-10T09:00:00+01:00")
}
