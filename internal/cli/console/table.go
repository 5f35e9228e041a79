package console

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Table lines up rows under a bold header, and reports whether that fits in columns.
// The last column may run over, since it wraps without harm to the others.
func (s Style) Table(header []string, rows [][]string, columns int) (text string, fits bool) {
	all := append([][]string{header}, rows...)
	widths := make([]int, len(header))
	for _, row := range all {
		for i, cell := range row {
			widths[i] = max(widths[i], cells(OneLine(cell)))
		}
	}
	var out strings.Builder
	for n, row := range all {
		line := ""
		for i, cell := range row {
			if fits = cells(line) < columns; i < len(row)-1 {
				line += OneLine(cell) + strings.Repeat(" ", widths[i]-cells(OneLine(cell))+2)
			} else {
				line = strings.TrimRight(line+OneLine(cell), " ")
			}
		}
		if n == 0 {
			line = s.Bold(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String(), fits
}

// cells counts the terminal columns that text takes.
func cells(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			n++
		}
	}
	return n
}

// Text shows a tool's text: JSON records as a table, other JSON indented, and the rest as it is.
func (s Style) Text(text string, columns int) string {
	v, err := value.Plain(value.JSON(text))
	if err != nil || v.Kind() != value.KindDict && v.Kind() != value.KindList {
		return Printable(text)
	}
	records := v
	if only, ok := v.(value.Dict); ok && len(only) == 1 {
		records = only[0].Value
	}
	if header, rows := tabulate(records); header != nil {
		if table, fits := s.Table(header, rows, columns); fits {
			return table
		}
	}
	indented, _ := value.Format{Indent: "  "}.Append(nil, v) // it was JSON a moment ago
	return Printable(string(indented))
}

// tabulate returns no header unless v is a list of dicts with the same keys.
func tabulate(v value.Value) (header []string, rows [][]string) {
	list, _ := v.(value.List)
	for _, item := range list {
		record, _ := item.(value.Dict)
		if len(record) == 0 || header != nil && !slices.Equal(header, record.Keys()) {
			return nil, nil
		}
		header = record.Keys()
		row := make([]string, len(record))
		for i, f := range record {
			row[i], _ = builtin.AsText(f.Value)
		}
		rows = append(rows, row)
	}
	return header, rows
}
