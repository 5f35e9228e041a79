package xlsx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/bindings/internal/table"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// What a cell of Excel holds.
const longestText, exactDigits = 32767, 15

type sheetWriter struct {
	*bookWriter
	out    document.Output
	line   int
	widths []int // of the columns, in characters: a date that does not fit shows as ###
	isDate map[int]bool
}

func (w *bookWriter) sheetPart(rows value.Value) (string, error) {
	s := sheetWriter{bookWriter: w, isDate: map[int]bool{}}
	if err := table.EachRow(rows, s.row); err != nil {
		return "", err
	}
	w.bytes += s.out.Len()
	const narrowest, widest, margin = 8, 60, 2
	var columns strings.Builder
	for i, width := range s.widths {
		fmt.Fprintf(&columns, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(max(width, narrowest), widest)+margin)
	}
	layout := ""
	if columns.Len() > 0 {
		layout = "<cols>" + columns.String() + "</cols>"
	}
	return `<worksheet xmlns="` + mainSpace + `">` + layout + "<sheetData>" + s.out.String() + "</sheetData></worksheet>", nil
}

func (s *sheetWriter) row(cells []value.Value, isHeader bool) error {
	if s.line++; s.line > mostRows || len(cells) > mostColumns {
		return fmt.Errorf("a sheet holds at most %d rows and %d columns", mostRows, mostColumns)
	}
	s.cells += len(cells)
	if err := cmp.Or(s.ctx.Err(), checkCount(s.cells, limits.SheetCells, "cells")); err != nil {
		return err
	}
	s.widths = append(s.widths, make([]int, max(0, len(cells)-len(s.widths)))...)
	s.out.Write(`<row r="`, strconv.Itoa(s.line), `">`)
	for i, cell := range cells {
		if !table.HasContent(cell) {
			continue
		}
		if err := s.cell(i, cell, isHeader); err != nil {
			return fmt.Errorf("cell %s: %w", cellName(i, s.line), err)
		}
	}
	if s.out.Write("</row>"); s.out.Full() || s.bytes+s.out.Len() > limits.BuiltTextBytes {
		return document.ErrTooLong
	}
	return nil
}

func (s *sheetWriter) cell(column int, cell value.Value, isHeader bool) error {
	text, err := table.TextOf(cell)
	if err != nil {
		return err
	}
	s.widths[column] = max(s.widths[column], utf8.RuneCountInString(text))
	if _, wanted := s.dates[text]; wanted && isHeader {
		s.dates[text], s.isDate[column] = true, true
	}
	kind, style := "n", plainStyle
	switch {
	case s.isDate[column] && !isHeader:
		days, shown, ok := daysOf(text)
		if !ok {
			return fmt.Errorf("%.40q is not a date from March 1900 on\nwrite it as 2026-03-01 or 2026-03-01T09:30:00, with no zone", text)
		}
		if text, style = strconv.FormatFloat(days, 'f', -1, 64), dateStyle; shown == asDateAndTime {
			style = dateTimeStyle
		}
	case cell == value.Bool(true):
		kind, text = "b", "1"
	case cell == value.Bool(false):
		kind, text = "b", "0"
	case cell.Kind() == value.KindFloat:
	case cell.Kind() == value.KindInt && len(strings.TrimPrefix(text, "-")) <= exactDigits:
	default:
		return s.textCell(column, text, isHeader)
	}
	s.out.Write(`<c r="`, cellName(column, s.line), `" s="`, style, `" t="`, kind, `"><v>`, text, "</v></c>")
	return nil
}

func (s *sheetWriter) textCell(column int, text string, isHeader bool) error {
	if len(text) > longestText && len(utf16.Encode([]rune(text))) > longestText {
		return fmt.Errorf("a cell holds at most %d characters\nshorten the text with strings.slice", longestText)
	}
	style := plainStyle
	if isHeader {
		style = headerStyle
	} else if strings.ContainsAny(text[:1], "=+-@'0123456789") {
		style = quotedStyle
	}
	s.out.Write(`<c r="`, cellName(column, s.line), `" s="`, style, `" t="inlineStr"><is><t xml:space="preserve">`, escape(text), "</t></is></c>")
	return nil
}
