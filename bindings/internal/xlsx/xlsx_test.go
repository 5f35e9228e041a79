package xlsx

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// book returns a workbook whose second sheet has these rows. Its first is hidden,
// and claims to be too large. Styles 1 to 4 are a date, both, a time and a duration.
func book(t *testing.T, properties, rows string) value.Bytes {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for name, text := range map[string]string{
		"_rels/.rels": `<r><l Type="a/officeDocument" Target="/xl/book.xml"/></r>`,
		"xl/_rels/book.xml.rels": `<r><l Id="1" Type="a/worksheet" Target="huge.xml"/><l Id="2" Type="a/worksheet" Target="Two.xml"/>` +
			`<l Type="a/styles" Target="styles.xml"/><l Type="a/sharedStrings" Target="/xl/texts.xml"/></r>`,
		"xl/book.xml": `<x:workbook><x:workbookPr ` + properties + `/><x:sheet name="Old" state="hidden" r:id="1"/><x:sheet name="May" r:id="2"/></x:workbook>`,
		"xl/styles.xml": `<s><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="20"/><xf numFmtId="164"/></cellXfs></s>`,
		"xl/texts.xml": "\ufeff<sst><si><t>Day</t></si><si><r><t>S</t></r>\n<r><t>um</t></r><rPh><t>aid</t></rPh></si></sst>",
		"xl/two.xml":   `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	} {
		to, err := w.Create(name)
		testkit.Must(t, err)
		_, err = io.WriteString(to, text)
		testkit.Must(t, err)
	}
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/huge.xml", UncompressedSize64: limits.UnpackedBytes + 1})
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	return value.Bytes(out.String())
}

func TestCells(t *testing.T) {
	for cell, want := range map[string]string{
		`><v>1E3</v>`: `1000`, `><f>A2</f><v>-3.5</v>`: `-3.5`, `t="b"><v>1</v>`: `true`, `t="e"><v>#N/A</v>`: `"#N/A"`,
		`t="s"><v>1</v>`: `"Sum"`, `t="str"><v> a_x000D_</v>`: `" a\r"`, `t="inlineStr"><is><t>007</t></is>`: `"007"`,
		`s="1"><v>46054</v>`: `"2026-02-01"`, `s="1"><v>59</v>`: `"1900-02-28"`, `s="1"><v>46054.5</v>`: `"2026-02-01T12:00:00"`,
		`s="2"><v>46054.395833333336</v>`: `"2026-02-01T09:30:00"`, `s="3"><v>0.75</v>`: `"18:00:00"`, `s="4"><v>1.5</v>`: `"36:00:00"`,
		`s="1"><v>99999999</v>`: `99999999`, `t="str"><v>_xD83D__xDE00__x005F_x0041_</v>`: `"😀_x0041_"`,
	} {
		Call(t, Module(), "decode", book(t, "", "<row><c "+cell+"</c></row>"), Option("header", false)).Is("[[" + want + "]]")
	}
	Call(t, Module(), "decode", book(t, `date1904="1"`, `<row><c s="1"><v>1</v></c></row>`), Option("header", false)).Is(`[["1904-01-02"]]`)
}

func TestFormatCodes(t *testing.T) {
	for code, want := range map[string]look{
		`General`: asNumber, `[Red]0.00 "days"`: asNumber, `#,##0.00\ [$USD];\-#`: asNumber, `0.00E+00`: asNumber, `@`: asNumber,
		`[$-409]mmm\ yy;@`: asDate, `DD.MM.YYYY`: asDate, `m/d/yy h:mm AM/PM`: asDateAndTime, `mm:ss.00`: asTime, `[HH]:MM`: asDuration,
	} {
		if got := lookOfCode(code); got != want {
			t.Errorf("%s has the look %d, want %d", code, got, want)
		}
	}
}

func TestLayout(t *testing.T) {
	const payment = `<c r="B9" s="1"><v>46054</v></c><c><v>2</v></c>`
	data := book(t, "", `<row r="2"><c r="B2" t="str"><v>Statement</v></c></row><row><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`+
		`<row r="8"><c r="XFD8" s="1"/></row><row>`+payment+`</row><row><c r="C10"><v>3</v></c></row>`)
	const want = `[{"Day":"2026-02-01","Sum":2},{"Day":"","Sum":3}]`
	Call(t, Module(), "sheets", data).Is(`["Old","May"]`)
	Call(t, Module(), "decode", data).Is(want)
	Call(t, Module(), "decode", data, Option("sheet", "may"), Option("skip", 2)).Is(want)
	Call(t, Module(), "decode", data, Option("sheet", "June")).Fails(`the sheets are ["Old" "May"]`)
	Call(t, Module(), "decode", book(t, "", "<row>"+payment+"</row>")).Fails("header=False")
	Call(t, Module(), "decode", book(t, "", "")).Is(`[]`)
}

func TestRefusals(t *testing.T) {
	Call(t, Module(), "decode", book(t, "", ""), Option("sheet", "Old")).Fails("limit of 128 MiB")
	Call(t, Module(), "decode", book(t, "", `<row><c r="XFD1"><v>1</v></c></row>`+strings.Repeat("<row><c><v>1</v></c></row>", 400))).Fails("limit of 5000000 cells")
	Call(t, Module(), "decode", book(t, "", `<row><c t="s"><v>7</v></c></row>`)).Fails("A1 names the text")
	Call(t, Module(), "decode", book(t, "", `<row><c t="str"><v>&x;</v></c></row>`)).Fails("damaged")
	Call(t, Module(), "decode", book(t, "", "")[:200]).Fails("cut short")
	Call(t, Module(), "decode", book(t, "", `<row a="`+strings.Repeat("x", limits.SheetTagBytes+1<<16)+`"/>`)).Fails("limit of 4 MiB")
	Call(t, Module(), "decode", "bank.xlsx").Fails("fs.read_bytes")
	Call(t, Module(), "decode", "\xd0\xcf\x11\xe0").Fails("password-protected")
	for rows, want := range map[string]string{
		`{"a/b":[]}`: "a sheet's name", `{"a":[],"A":[]}`: "another sheet", `[{"a":1},[2]]`: "rows[1]", `[{"x":1}]`: `no row has the key "day"`,
		`[{"day":"1/2/26"}]`: "cell A2", fmt.Sprintf(`[[%q]]`, strings.Repeat("x", longestText+1)): "32767 characters",
	} {
		Call(t, Module(), "encode", value.JSON(rows), value.Strings([]string{"day"})).Fails(want)
	}
}

func TestRoundTrip(t *testing.T) {
	const rows = `[{"day":"2026-02-01","n":-3.5,"ok":true,"id":1234567890123456},{"day":"2026-02-01T09:30:00","n":7,"ok":false,"id":null}]`
	data := Call(t, Module(), "encode", value.JSON(`{"R&D":[],"B":`+rows+`}`), value.Strings([]string{"day"})).Value
	Call(t, Module(), "sheets", data).Is(`["R&D","B"]`)
	Call(t, Module(), "decode", data, "B").Is(strings.NewReplacer("1234567890123456", `"1234567890123456"`, "null", `""`).Replace(rows))
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.StringMatching(`(_x0041_|_x0041|[ =1<&"é\r\n\x01]){0,6}\.`).Draw(r, "text")
		rows := value.List{value.Dict{value.F("a", value.String(text))}}
		if got := Call(t, Module(), "decode", Call(t, Module(), "encode", rows).Value); got.Err != nil || document.AsJSON(got.Value) != document.AsJSON(rows) {
			r.Fatalf("got %v, %v", got.Value, got.Err)
		}
	})
}
