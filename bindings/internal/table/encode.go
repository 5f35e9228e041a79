package table

import (
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// EachRow lays a plain list of lists or of dicts out as rows. The keys of dicts
// come first, as a header. A cell that a dict lacks is nil.
func EachRow(list value.Value, write func(cells []value.Value, isHeader bool) error) error {
	rows, err := builtin.AsList(list)
	if err != nil {
		return err
	}
	var columns document.Fields
	for _, row := range rows {
		fields, _ := document.AsData(row).(value.Dict)
		for _, f := range fields {
			columns.Set(f.Key, nil)
		}
	}
	if columns.Dict != nil {
		if err := write(value.Strings(columns.Dict.Keys()), true); err != nil {
			return err
		}
	}
	for i, row := range rows {
		cells, err := cellsOf(document.AsData(row), columns.Index)
		if err == nil {
			err = write(cells, false)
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

// HasContent is false for a cell that is missing, None or "".
func HasContent(cell value.Value) bool {
	return cell != nil && cell.Kind() != value.KindNull && cell != value.String("") && cell != value.Bytes("")
}

// TextOf returns a cell as text: bytes in base64, and what is not text as JSON.
func TextOf(cell value.Value) (string, error) {
	switch cell := cell.(type) {
	case nil, value.Null:
		return "", nil
	case value.String:
		return strings.ToValidUTF8(string(cell), "\ufffd"), nil
	case value.Bytes:
		return strings.Trim(document.AsJSON(cell), `"`), nil
	}
	text, err := value.AppendJSON(nil, cell)
	return string(text), err
}
