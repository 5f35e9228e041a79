package xlsx

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type encodeArgs struct {
	Rows  value.Value `arg:"rows" type:"list[dict] | list[list] | dict[str, list]" doc:"the rows; None is an empty cell, and a list or dict in a cell becomes JSON"`
	Dates []string    `arg:"dates,optional" doc:"names of columns whose ISO text is written as dates"`
}

func encode(c *builtin.Call, args encodeArgs) (value.Value, error) {
	rows, size, err := document.Plain(c, args.Rows)
	if err != nil {
		return nil, value.AtKey(err, "rows")
	}
	return builtin.Compute(c, size, func() (value.Value, error) {
		book, named := rows.(value.Dict)
		if !named || len(book) == 0 {
			book = value.Dict{value.F("Sheet1", rows)}
		}
		w := bookWriter{ctx: c, dates: map[string]bool{}, names: map[string]bool{}}
		for _, name := range args.Dates {
			w.dates[name] = false
		}
		for _, s := range book {
			if err := w.addSheet(s.Key, s.Value); errors.Is(err, document.ErrTooLong) {
				return nil, builtin.TextTooLong()
			} else if err != nil && named {
				return nil, value.AtKey(value.AtKey(err, s.Key), "rows")
			} else if err != nil {
				return nil, value.AtKey(err, "rows")
			}
		}
		for _, name := range args.Dates {
			if !w.dates[name] && w.cells > 0 {
				return nil, fmt.Errorf("dates: no row has the key %.100q", name)
			}
		}
		return w.finish()
	})
}

const (
	declaration   = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas       = "http://schemas.openxmlformats.org/"
	mainSpace     = schemas + "spreadsheetml/2006/main"
	linkSpace     = schemas + "officeDocument/2006/relationships"
	startOfLinks  = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	contentPrefix = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// The styles of stylesPart, in its order.
const (
	plainStyle    = "0"
	headerStyle   = "1"
	quotedStyle   = "2" // stays text when somebody edits the cell
	dateStyle     = "3"
	dateTimeStyle = "4"
)

const stylesPart = `<styleSheet xmlns="` + mainSpace + `">` +
	`<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/><numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>` +
	`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
	`<cellXfs count="5"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` +
	`<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1" quotePrefix="1"/>` +
	`<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>` +
	`<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>` +
	`<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

type bookWriter struct {
	ctx          context.Context
	dates        map[string]bool // whether each has been met
	names        map[string]bool // of the sheets, in lower case
	parts        []part
	sheets       strings.Builder // the workbook's list of them
	cells, bytes int
}

type part struct{ name, kind, text string }

func (w *bookWriter) addSheet(name string, rows value.Value) error {
	const longestName = 31
	if name == "" || utf8.RuneCountInString(name) > longestName || strings.ContainsAny(name, "[]:*?/\\\t\r\n") || strings.Trim(name, "'") != name {
		return fmt.Errorf(`a sheet's name has 1 to %d characters, none of []:*?/\, and no ' at either end`, longestName)
	} else if w.names[strings.ToLower(name)] {
		return errors.New("another sheet has this name, but for its case")
	}
	w.names[strings.ToLower(name)] = true
	text, err := w.sheetPart(rows)
	n := len(w.parts) + 1
	w.parts = append(w.parts, part{fmt.Sprintf("worksheets/sheet%d.xml", n), "worksheet", text})
	fmt.Fprintf(&w.sheets, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, escape(name), n)
	return err
}

func (w *bookWriter) finish() (value.Value, error) {
	var packed, types, links strings.Builder
	archive := zip.NewWriter(&packed)
	var failure error
	add := func(name string, text ...string) {
		to, err := archive.Create(name)
		if err == nil {
			_, err = io.Copy(to, document.Until(w.ctx, strings.NewReader(declaration+strings.Join(text, ""))))
		}
		failure = cmp.Or(failure, err)
	}
	all := append(w.parts, part{"styles.xml", "styles", stylesPart})
	for i, p := range all {
		fmt.Fprintf(&types, `<Override PartName="/xl/%s" ContentType="%s%s+xml"/>`, p.name, contentPrefix, p.kind)
		fmt.Fprintf(&links, `<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, i+1, linkSpace, p.kind, p.name)
	}
	add("[Content_Types].xml", `<Types xmlns="`+schemas+`package/2006/content-types">`,
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`,
		`<Default Extension="xml" ContentType="application/xml"/>`,
		`<Override PartName="/xl/workbook.xml" ContentType="`+contentPrefix+`sheet.main+xml"/>`, types.String(), `</Types>`)
	add("_rels/.rels", startOfLinks, `<Relationship Id="rId1" Type="`+linkSpace+`/officeDocument" Target="xl/workbook.xml"/></Relationships>`)
	add("xl/workbook.xml", `<workbook xmlns="`+mainSpace+`" xmlns:r="`+linkSpace+`"><sheets>`, w.sheets.String(), `</sheets></workbook>`)
	add("xl/_rels/workbook.xml.rels", startOfLinks, links.String(), `</Relationships>`)
	for _, p := range all {
		add("xl/"+p.name, p.text)
	}
	failure = cmp.Or(failure, archive.Close())
	return value.Bytes(packed.String()), failure
}
