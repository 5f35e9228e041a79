// Package csv holds the module csv.
package csv

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module csv.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "csv",
		Doc:  "Reads and writes tables as spreadsheets save them.",
		Funcs: []*builtin.Func{
			builtin.Define("decode", "list[dict[str, str]]",
				"Reads a table as one dict for each row. Every cell stays a string. The encoding, the separator and the header are worked out; "+
					"blank rows and a title above the header are passed over. What is ambiguous is an error that gives its line.",
				decodeCSV),
			builtin.Define("encode", "str",
				"Writes a list of dicts under a header of their keys, or a list of lists as it is. "+
					"Text that a spreadsheet would run as a formula gets a `'` in front; numbers do not.",
				encodeCSV),
		},
	}
}

type decodeCSVArgs struct {
	document.DecodeArgs
	Header    bool   `arg:"header" default:"true" doc:"false gives each row as a list, the first included"`
	Separator string `arg:"separator,optional" doc:"one character; by default a comma, semicolon, tab or bar is recognised"`
	Skip      *int   `arg:"skip,optional" doc:"how many lines come before the table; by default a title is recognised"`
}

func checkSeparator(separator string) error {
	if utf8.RuneCountInString(separator) > 1 || strings.ContainsAny(separator, "\"\r\n") {
		return fmt.Errorf("separator: want one character, such as \";\" or \"\\t\", got %.20q", separator)
	}
	return nil
}

func decodeCSV(_ *builtin.Call, args decodeCSVArgs) (value.Value, error) {
	s, err := args.scanner()
	if err != nil {
		return nil, err
	}
	if args.Header && args.Skip == nil {
		sample, _ := s.rows(sampledRows) // an error comes again below
		header, err := findHeader(sample)
		if err != nil {
			return nil, err
		}
		for header > 0 && s.line < sample[header].line {
			s.skipLine()
		}
	}
	first, _ := s.rows(1)
	s.trim = len(first) > 0 && first[0].padded
	rows, err := s.rows(math.MaxInt)
	switch {
	case err != nil:
		return nil, err
	case !args.Header || len(rows) == 0:
		return csvTable{rows: rows}, nil
	}
	return namedTable(rows[0], rows[1:])
}

// scanner returns a scanner with its separator set, after the lines to skip.
func (args decodeCSVArgs) scanner() (csvScanner, error) {
	text, err := args.Read(limits.DecodeBytes, "")
	if err = cmp.Or(err, checkSeparator(args.Separator)); err != nil {
		return csvScanner{}, err
	}
	if max(strings.Count(text, "\n"), strings.Count(text, "\r")) > limits.TableCells {
		return csvScanner{}, tooManyCells()
	}
	// Old Windows programs end a file with Ctrl-Z, and some pad it.
	s := csvScanner{rest: strings.TrimRight(text, "\x1a\x00"), line: 1, separator: args.Separator}
	for strings.IndexAny(s.rest, "\r\n") == 0 && args.Skip == nil {
		s.skipLine()
	}
	if declared := declaredSeparator().FindStringSubmatch(s.rest); declared != nil {
		s.separator = cmp.Or(s.separator, declared[1])
		s.skipLine()
	}
	for args.Skip != nil && s.line <= *args.Skip && s.rest != "" {
		s.skipLine()
	}
	if s.separator == "" {
		s.separator, err = findSeparator(s)
	}
	return s, err
}

// declaredSeparator matches the first line that Excel obeys: sep=;
var declaredSeparator = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)"?sep=([^"\r\n])"?[\t ,;|]*(?:\r|\n|$)`)
})

// A csvTable is a list of dicts or, with no columns, of lists. Its rows share
// the columns' names until an interpreter copies them.
type csvTable struct {
	columns []csvColumn
	rows    []csvRow
}

type csvColumn struct {
	name  string
	index int
}

func namedTable(header csvRow, rows []csvRow) (value.Value, error) {
	if len(rows)*len(header.cells) > limits.TableCells {
		return nil, tooManyCells()
	}
	for _, row := range rows {
		if row.width() > len(header.cells) {
			return nil, fmt.Errorf("line %d has %d cells, but the header on line %d has %d\n"+
				"put quotes around a cell that holds the separator, or set the option separator or skip", row.line, row.width(), header.line, len(header.cells))
		}
	}
	return csvTable{nameColumns(header.cells, rows), rows}, nil
}

// nameColumns gives each column a name of its own, so that no cell is lost.
func nameColumns(header []string, rows []csvRow) []csvColumn {
	written, repeats := map[string]bool{}, map[string]int{}
	for _, name := range header {
		written[strings.TrimSpace(name)] = true
	}
	var columns []csvColumn
	for i, name := range header {
		if name = strings.TrimSpace(name); name == "" {
			if !slices.ContainsFunc(rows, func(r csvRow) bool { return i < len(r.cells) && !isBlank(r.cells[i]) }) {
				continue
			}
			name = "column_" + strconv.Itoa(i+1)
		}
		unique := name
		for repeats[name]++; repeats[name] > 1; repeats[name]++ {
			if unique = name + "_" + strconv.Itoa(repeats[name]); !written[unique] {
				break
			}
		}
		columns = append(columns, csvColumn{unique, i})
	}
	return columns
}

func (t csvTable) Kind() value.Kind { return value.KindList }

func (t csvTable) Walk(sink value.Sink) error {
	if err := sink.BeginList(len(t.rows)); err != nil {
		return err
	}
	for i, row := range t.rows {
		if err := t.walkRow(row, sink); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return sink.EndList()
}

func (t csvTable) walkRow(row csvRow, sink value.Sink) error {
	if t.columns == nil {
		return value.Strings(row.cells).Walk(sink)
	}
	if err := sink.BeginDict(len(t.columns)); err != nil {
		return err
	}
	for _, column := range t.columns {
		cell := ""
		if column.index < len(row.cells) {
			cell = row.cells[column.index]
		}
		if err := cmp.Or(sink.Key(column.name), sink.String(cell)); err != nil {
			return err
		}
	}
	return sink.EndDict()
}
