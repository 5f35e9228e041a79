// Package xlsx holds the module xlsx. It reads the format itself, because a
// full spreadsheet library adds milliseconds to every start.
package xlsx

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/bindings/internal/table"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module xlsx.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "xlsx",
		Doc:  "Reads and writes the spreadsheets of Excel, LibreOffice and Google Sheets.",
		Funcs: []*builtin.Func{
			builtin.Define("decode", "list[dict]",
				"Reads a sheet as one dict for each row, and finds the header as `csv.decode` does. Numbers and booleans keep their types, "+
					"dates are ISO text, a formula is its saved result, and an empty cell is `\"\"`.", decode),
			builtin.Define("sheets", "list[str]", "Returns the names of the sheets, in order.", sheets),
			builtin.Define("encode", "bytes",
				"Writes a list of dicts under a header of their keys, or a list of lists as it is. A dict of such lists makes a sheet of each. "+
					"Text never becomes a formula.", encode),
		},
	}
}

type sheetsArgs struct {
	Data builtin.Data `arg:"data" doc:"the file's bytes"`
}

// A small file can unpack to a large one, so the work is never taken to be short.
const workBytes = limits.UnpackedBytes

func sheets(c *builtin.Call, args sheetsArgs) (value.Value, error) {
	return builtin.Compute(c, workBytes, func() (value.Value, error) {
		book, err := openWorkbook(c, string(args.Data))
		if err != nil {
			return nil, err
		}
		return value.Strings(book.names()), nil
	})
}

type decodeArgs struct {
	sheetsArgs
	Sheet  string `arg:"sheet,optional" doc:"its name; by default the first that is not hidden"`
	Header bool   `arg:"header" default:"true" doc:"false gives each row as a list, the first included"`
	Skip   *int   `arg:"skip,optional" doc:"how many rows come before the table; by default a title is recognised"`
}

func decode(c *builtin.Call, args decodeArgs) (value.Value, error) {
	return table.Decode(c, "xlsx.decode", workBytes, func() (value.Value, string, error) { return args.table(c) })
}

func (args decodeArgs) table(ctx context.Context) (_ value.Value, doubt string, err error) {
	book, err := openWorkbook(ctx, string(args.Data))
	if err != nil {
		return nil, "", err
	}
	found, err := book.find(args.Sheet)
	if err != nil {
		return nil, "", err
	}
	read, err := book.read(found)
	rows, first := read.rows, 0
	if err == nil && args.Skip != nil {
		first, _ = slices.BinarySearchFunc(rows, *args.Skip, func(r table.Row, skip int) int { return cmp.Compare(r.Line-1, skip) })
	} else if err == nil && args.Header {
		first, doubt, err = table.FindHeader(rows)
	}
	if err != nil {
		return nil, "", fmt.Errorf("sheet %q: %w", found.name, err)
	}
	if read.uncomputed != "" {
		doubt += fmt.Sprintf("\n%s has a formula with no saved result, so it is empty; open the file in a spreadsheet program and save it", read.uncomputed)
	}
	if args.Sheet == "" && slices.ContainsFunc(book.sheets, func(s sheet) bool { return !s.hidden && s != found }) {
		doubt += fmt.Sprintf("\nonly %q of %d sheets was read; name one with the option sheet", found.name, len(book.sheets))
	}
	if rows = rows[first:]; !args.Header || len(rows) == 0 {
		return table.Lists(rows, read.width), doubt, nil
	}
	names := make([]string, read.width) // a note may stand to the right of the table
	copy(names, rows[0].Cells)
	return table.Dicts(names, rows[1:]), doubt, nil
}
