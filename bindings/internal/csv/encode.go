package csv

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type encodeCSVArgs struct {
	Rows      value.Value `arg:"rows" type:"list[dict] | list[list]" doc:"the rows; None is an empty cell, and a list or dict in a cell becomes JSON"`
	Separator string      `arg:"separator" default:"\",\"" doc:"one character"`
}

func encodeCSV(c *builtin.Call, args encodeCSVArgs) (value.Value, error) {
	if err := checkSeparator(args.Separator); err != nil {
		return nil, err
	}
	return document.Encode(c, args.Rows, func(out *document.Output, v value.Value) error {
		rows, err := builtin.AsList(v)
		if err == nil {
			err = csvWriter{out, cmp.Or(args.Separator, ",")}.table(rows)
		}
		if err != nil {
			return value.AtKey(err, "rows")
		}
		return nil
	})
}

type csvWriter struct {
	out       *document.Output
	separator string
}

func (w csvWriter) table(rows []value.Value) error {
	var columns document.Fields
	for _, row := range rows {
		fields, _ := document.AsData(row).(value.Dict)
		for _, f := range fields {
			columns.Set(f.Key, nil)
		}
	}
	if columns.Dict != nil {
		_ = w.row(value.Strings(columns.Dict.Keys())) // strings cannot fail
	}
	for i, row := range rows {
		cells, err := cellsOf(document.AsData(row), columns.Index)
		if err == nil {
			err = w.row(cells)
		}
		if err != nil {
			return value.AtIndex(err, i)
		}
	}
	return nil
}

// cellsOf lays a row out under the columns, if there are any.
func cellsOf(row value.Value, columns map[string]int) ([]value.Value, error) {
	if columns == nil && row.Kind() != value.KindDict {
		return builtin.AsList(row)
	}
	fields, err := builtin.AsDict(row)
	cells := make([]value.Value, len(columns))
	for _, f := range fields {
		cells[columns[f.Key]] = f.Value
	}
	return cells, err
}

func (w csvWriter) row(cells []value.Value) error {
	for i, cell := range cells {
		text, err := cellText(cell)
		if err != nil {
			return err
		}
		if i > 0 {
			w.out.Write(w.separator)
		}
		// Any separator is quoted, since the reader may have to guess which was used.
		if strings.ContainsAny(text, "\"\r\n"+separators) || strings.Contains(text, w.separator) || strings.Trim(text, " ") != text {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		w.out.Write(text)
	}
	if w.out.Write("\n"); w.out.Full() {
		return document.ErrTooLong
	}
	return nil
}

func cellText(cell value.Value) (string, error) {
	switch cell := cell.(type) {
	case nil, value.Null:
		return "", nil
	case value.String:
		return defused(strings.ToValidUTF8(string(cell), "\ufffd")), nil
	case value.Bytes:
		return defused(strings.Trim(document.AsJSON(cell), `"`)), nil
	}
	text, err := value.AppendJSON(nil, cell)
	return string(text), err
}

// defused keeps a spreadsheet from running text as a formula.
func defused(text string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }))
	if strings.ContainsRune("=+-@＝＋－＠", first) && text != "-" && !isNumber(text) {
		return "'" + text
	}
	return text
}
