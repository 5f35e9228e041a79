package csv

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/bindings/internal/table"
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
		w := csvWriter{out, cmp.Or(args.Separator, ",")}
		if err := table.EachRow(v, func(cells []value.Value, _ bool) error { return w.row(cells) }); err != nil {
			return value.AtKey(err, "rows")
		}
		return nil
	})
}

type csvWriter struct {
	out       *document.Output
	separator string
}

func (w csvWriter) row(cells []value.Value) error {
	// A reader passes over an empty row, unless it starts with quotes.
	if len(cells) > 0 && !slices.ContainsFunc(cells, table.HasContent) {
		w.out.Write(`""`)
	}
	for i, cell := range cells {
		text, err := table.TextOf(cell)
		if err != nil {
			return err
		}
		text = defused(text)
		if i > 0 {
			w.out.Write(w.separator)
		}
		// Any separator is quoted, since the reader may have to guess which was used.
		if strings.ContainsAny(text, "\"\r\n"+separators) || strings.Contains(text, w.separator) || strings.TrimSpace(text) != text {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		w.out.Write(text)
	}
	if w.out.Write("\n"); w.out.Full() {
		return document.ErrTooLong
	}
	return nil
}

// defused keeps a spreadsheet from running text as a formula.
func defused(text string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }))
	if strings.ContainsRune("=+-@＝＋－＠", first) && text != "-" && !table.IsNumber(text) {
		return "'" + text
	}
	return text
}
