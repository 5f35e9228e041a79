package csv

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const want = `[{"name":"Zoë","price":"1,50"},{"name":"Al","price":""}]`
	for _, text := range []string{
		"name,price\nZoë,\"1,50\"\nAl,\n",
		"\ufeffname;price\r\nZoë;1,50\r\nAl;\r\n\x1a",
		"name\tprice\rZo\xeb\t1,50\rAl",
		"name|price\nZoë|1,50\nAl|",
		"sep=:\nname:price\nZoë:1,50\nAl:\n",
		"\n\nname;price\n\nZoë;1,50\n;\n  \nAl;\n;\n",
		"Prices\nname;price\nZoë;1,50\nAl;\n",
		"Prices, March;\n;\nname;price\nZoë;1,50\nAl;\n",
		"# from the shop\nExported:;today\nname;price\nZoë;1,50\nAl;\n",
		"name, price\nZoë , \"1,50\"\nAl, \n",
		";name;price;;\n;Zoë;1,50;;\n;Al;;;\n",
		"name;price\nZoë;1,50;\nAl;;\n",
		`"name";"price"` + "\n" + `"Zoë";"1,50"` + "\n" + `"Al";""`,
	} {
		Call(t, Module(), "decode", value.Bytes(text)).Is(want)
	}
}

func TestCSVShapes(t *testing.T) {
	for text, want := range map[string]string{
		"":                              `[]`,
		"a,b\n":                         `[]`,
		"a,a,a_2,\n1,2,3,4":             `[{"a":"1","a_3":"2","a_2":"3","column_4":"4"}]`,
		",b\n0,x":                       `[{"column_1":"0","b":"x"}]`,
		"a,b\n5\" nail,\"Hi\" she said": `[{"a":"5\" nail","b":"\"Hi\" she said"}]`,
		"a,b\r\n\"x\r\n\"\"y\"\"\", z":  `[{"a":"x\r\n\"y\"","b":" z"}]`,
		"note\none\ntwo; three\nfour":   `[{"note":"one"},{"note":"two; three"},{"note":"four"}]`,
		"a,b,c\n1\n2,3":                 `[{"a":"1","b":"","c":""},{"a":"2","b":"3","c":""}]`,
		"Shop,North\n\na,b,c\n1,2,3":    `[{"a":"1","b":"2","c":"3"}]`,
	} {
		Call(t, Module(), "decode", text).Is(want)
	}
	Call(t, Module(), "decode", "a;b\n1\n2;3;4", Option("header", false)).Is(`[["a","b"],["1"],["2","3","4"]]`)
	Call(t, Module(), "decode", "x,y\na,b,c\n1,2,3", Option("skip", 1)).Is(`[{"a":"1","b":"2","c":"3"}]`)
	Call(t, Module(), "decode", "a;b,c\n1;2,5", Option("separator", ";")).Is(`[{"a":"1","b,c":"2,5"}]`)
}

func TestCSVAmbiguities(t *testing.T) {
	for text, want := range map[string]string{
		"a;b,c\n1;2,5":               `line 1: the separator is ambiguous: "," and ";"`,
		"x,y\na,b,c\n1,2,3":          "line 1: the header is ambiguous",
		"price\n1,5\n2,5":            "line 1: the header is ambiguous",
		"a,b\n\"1\n\",2\n3,4\n5,6,7": "line 5 has 3 cells",
		"name\nAl\nSmith, Jo":        "line 3 has 2 cells",
		"a,b\n1,2\n\"3,4\n5,6":       "line 3: a quote opens",
		"a,b\n\"1,2\n\"3\",4":        "line 2: text follows the closing quote",
		"PK\x03\x04\x14\x00":         "save the sheet as CSV",
		strings.Repeat("a,", 5000) + strings.Repeat("\n1", 5000): "limit",
	} {
		Call(t, Module(), "decode", text).Fails(want)
	}
}

func TestCSVEncode(t *testing.T) {
	for rows, want := range map[string]string{
		`[]`: "",
		`[{"b":1,"a":null},{"c":[1,"x"],"b":"q\"\n"}]`:                "b,a,c\n1,,\n\"q\"\"\n\",,\"[1,\"\"x\"\"]\"\n",
		`[{"=h":"=1+1"},{"=h":"\t@x"},{"=h":"-2+3"},{"=h":"+cmd|x"}]`: "'=h\n'=1+1\n\"'\t@x\"\n'-2+3\n\"'+cmd|x\"\n",
		`[[-1,-1.5,"-2e3","+5%",true,18446744073709551616]]`:          "-1,-1.5,-2e3,+5%,true,18446744073709551616\n",
	} {
		Call(t, Module(), "encode", value.JSON(rows)).IsText(want)
	}
	Call(t, Module(), "encode", value.JSON(`[{"a":1},[2]]`)).Fails("rows[1]", "want a dict")
	Call(t, Module(), "encode", value.JSON(`[]`), `\t`).Fails("one character")
}

func TestCSVRoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-z,;"é]{1,3}`), 1, 4, rapid.ID).Draw(r, "names")
		rows := make(value.List, rapid.IntRange(1, 4).Draw(r, "rows"))
		for i := range rows {
			var row value.Dict
			for _, name := range names {
				row.Set(name, value.String(rapid.StringMatching(`[ ,;"\r\n]?[a1:#]?[a ,;|"\r\n\t]{0,3}`).Draw(r, "cell")))
			}
			rows[i] = row
		}
		separator := rapid.SampledFrom([]string{",", ";", "\t"}).Draw(r, "separator")
		text := Call(t, Module(), "encode", rows, separator).Text()
		if got := Call(t, Module(), "decode", text); got.Err != nil || document.AsJSON(got.Value) != document.AsJSON(rows) {
			r.Fatalf("%q reads as %v, %v", text, got.Value, got.Err)
		}
	})
}

func TestCSVWithNoHeader(t *testing.T) {
	const payment = `"01/02/2026","-3.50","COFFEE"` + "\n"
	for _, text := range []string{payment, payment + payment, "Card\n\n" + payment + payment, "x;2026-02-01 09:30\ny;2026-02-02 10:00", "1 Feb 2026,a\n2 Feb 2026,b"} {
		Call(t, Module(), "decode", text).Fails("looks like data", "header=False")
	}
	Call(t, Module(), "decode", payment, Option("header", false)).Is(`[["01/02/2026","-3.50","COFFEE"]]`)
	Call(t, Module(), "decode", payment+"1,2,3", Option("skip", 0)).Is(`[{"01/02/2026":"1","-3.50":"2","COFFEE":"3"}]`)
	Call(t, Module(), "decode", "town,2026-01-01,2025\nOslo,3,4").Is(`[{"town":"Oslo","2026-01-01":"3","2025":"4"}]`)
}

func TestCSVBelowABlockOfTotals(t *testing.T) {
	const totals = "Description,,Summary\nOpening,,\"1,000.00\"\nCredits,,5.00\nDebits,,-3.50\nClosing,,\"1,001.50\"\n"
	const want = `[{"Date":"01/02/2026","Text":"Tea","Amount":"-3.50","Balance":"1"}]`
	for _, blank := range []string{"\n", ",,,\n", `"","",""` + "\n"} {
		Call(t, Module(), "decode", totals+blank+"Date,Text,Amount,Balance\n01/02/2026,Tea,-3.50,1\n").Is(want)
	}
	Call(t, Module(), "decode", totals+"\nDate,Text,Amount,Balance\n").Is(`[]`)
	Call(t, Module(), "decode", totals+"\nDate,Text,Amount\n01/02/2026,Tea,-3.50\n").Fails("if line 7 is the header, set the option skip to 6")
	Call(t, Module(), "decode", "Item,Sum\na,1\nb,2\nc,3\n\nDate,Text,Amount\n01/02/2026,Tea,1\n").Fails("skip to 5")
	Call(t, Module(), "decode", "a,b\nx,1\n\ny,2\nz,3").Is(`[{"a":"x","b":"1"},{"a":"y","b":"2"},{"a":"z","b":"3"}]`)
}

func TestCSVInAnotherEncoding(t *testing.T) {
	const data = value.Bytes("\xc4\xe0\xf2\xe0;n\nx;1\n")
	Call(t, Module(), "decode", data).Fails("option encoding", `Дата in "windows-1251"`)
	Call(t, Module(), "decode", data, Option("encoding", "cp1251")).Is(`[{"Дата":"x","n":"1"}]`)
	Call(t, Module(), "decode", "%PDF-1.7\n1 0 obj").Fails("this is a PDF")
}
