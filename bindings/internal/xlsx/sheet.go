package xlsx

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/table"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// contents are the rows of a sheet that are not blank.
type contents struct {
	rows       []table.Row
	width      int
	uncomputed string // the first cell whose formula has no result
}

type sheetReader struct {
	contents
	shared   []string
	looks    []look
	from1904 bool

	blankRows int // of only spaces

	row  table.Row
	cell struct {
		column            int
		kind, style, text string
		formula, saved    bool
	}
	inline richText
}

func (b *workbook) read(s sheet) (_ contents, err error) {
	r := sheetReader{from1904: b.from1904}
	if r.shared, err = b.sharedStrings(); err == nil {
		r.looks, err = b.looks()
	}
	if err == nil {
		err = b.scan(s.part, handlers{r.start, r.end})
	}
	return r.contents, err
}

// start counts on from the last row or cell where one has no address.
func (r *sheetReader) start(e element) error {
	switch e.Name.Local {
	case "row":
		line, err := strconv.Atoi(e.attr("r"))
		if err != nil {
			line = r.row.Line + 1
		}
		r.row, r.cell.column = table.Row{Line: line}, -1
	case "c":
		if r.cell.column++; e.attr("r") != "" {
			r.cell.column = columnOf(e.attr("r"))
		}
		if r.cell.column < 0 || r.cell.column >= mostColumns {
			return fmt.Errorf("the file is damaged: line %d has a cell outside the sheet", r.row.Line)
		}
		r.cell.kind, r.cell.style, r.cell.text, r.cell.formula, r.cell.saved = e.attr("t"), e.attr("s"), "", false, false
	case "f":
		r.cell.formula = true
	}
	return r.inline.start(e)
}

func (r *sheetReader) end(name string, text []byte) error {
	switch r.inline.end(name, text); name {
	case "v":
		r.cell.text, r.cell.saved = string(text), len(text) > 0 || r.cell.kind == "str"
	case "c":
		return r.endCell()
	case "row":
		if r.row.Width() > 0 {
			r.row.AfterBlank = len(r.rows) > 0 && r.rows[len(r.rows)-1].Line < r.row.Line-1
			r.rows = append(r.rows, r.row)
		} else if r.row.Cells != nil {
			r.blankRows++
		}
		r.row = table.Row{Line: r.row.Line}
	}
	return nil
}

func (r *sheetReader) endCell() error {
	if r.cell.formula && !r.cell.saved && r.uncomputed == "" {
		r.uncomputed = cellName(r.cell.column, r.row.Line)
	}
	text, typed, err := r.cellValue()
	if err != nil {
		return fmt.Errorf("the file is damaged: %s %w", cellName(r.cell.column, r.row.Line), err)
	} else if text == "" {
		return nil
	}
	r.width = max(r.width, r.cell.column+1)
	if (len(r.rows)+r.blankRows+1)*r.width > limits.SheetCells {
		return fmt.Errorf("at %s, more than the limit of %d cells", cellName(r.cell.column, r.row.Line), limits.SheetCells)
	}
	if missing := r.cell.column + 1 - len(r.row.Cells); missing > 0 {
		r.row.Cells = append(r.row.Cells, make([]string, missing)...)
		r.row.Values = append(r.row.Values, make([]value.Value, missing)...)
	}
	r.row.Cells[r.cell.column], r.row.Values[r.cell.column] = text, typed
	return nil
}

// cellValue returns the cell as text and, unless it is text, with its type.
func (r *sheetReader) cellValue() (string, value.Value, error) {
	inline, text := r.inline.take(), strings.TrimSpace(r.cell.text)
	switch kind := r.cell.kind; {
	case kind == "inlineStr" && !r.cell.saved:
		return inline, nil, nil
	case kind == "str", kind == "inlineStr":
		return unescape(r.cell.text), nil, nil
	case text == "", kind == "e", kind == "d":
		return text, nil, nil
	case kind == "b":
		return strconv.FormatBool(isTrue(text)), value.Bool(isTrue(text)), nil
	case kind == "s":
		if i, err := strconv.Atoi(text); err == nil && 0 <= i && i < len(r.shared) {
			return r.shared[i], nil, nil
		}
		return "", nil, fmt.Errorf("names the text %.20q, which is missing", text)
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return "", nil, fmt.Errorf("has %.20q for a number", text)
	}
	if style, _ := strconv.Atoi(r.cell.style); 0 <= style && style < len(r.looks) && r.looks[style] != asNumber {
		if date := r.looks[style].isoText(number, r.from1904); date != "" {
			return date, nil, nil
		}
	}
	if number == math.Trunc(number) && math.Abs(number) <= 1<<53 {
		return strconv.FormatInt(int64(number), 10), value.Int(number), nil
	} else if exact, err := strconv.ParseInt(text, 10, 64); err == nil {
		return text, value.Int(exact), nil
	}
	return strconv.FormatFloat(number, 'g', -1, 64), value.Float(number), nil
}
