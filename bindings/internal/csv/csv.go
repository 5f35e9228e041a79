// Package csv holds the module csv.
package csv

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/bindings/internal/table"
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
	document.EncodingArg
}

func checkSeparator(separator string) error {
	if utf8.RuneCountInString(separator) > 1 || strings.ContainsAny(separator, "\"\r\n") {
		return fmt.Errorf("separator: want one character, such as \";\" or \"\\t\", got %.20q", separator)
	}
	return nil
}

func decodeCSV(c *builtin.Call, args decodeCSVArgs) (value.Value, error) {
	return table.Decode(c, "csv.decode", len(args.Text), args.table)
}

func (args decodeCSVArgs) table() (_ value.Value, doubt string, err error) {
	s, err := args.scanner()
	if err != nil {
		return nil, "", err
	}
	if args.Header && args.Skip == nil {
		ahead := s
		sample, _ := ahead.rows(table.SampledRows) // an error comes again below
		sample = slices.DeleteFunc(sample, func(r table.Row) bool { return r.Width() == 0 })
		var header int
		if header, doubt, err = table.FindHeader(sample); err != nil {
			return nil, "", err
		}
		for len(sample) > 0 && s.line < sample[header].Line {
			s.skipLine()
		}
	}
	ahead := s
	first, _ := ahead.rows(1)
	s.trim = len(first) > 0 && ahead.padded
	rows, err := s.rows(math.MaxInt)
	switch {
	case err != nil:
		return nil, "", err
	case !args.Header || len(rows) == 0:
		return table.Lists(rows, 0), "", nil
	}
	named, err := namedTable(rows[0], rows[1:])
	return named, doubt, err
}

// scanner returns a scanner with its separator set, after the lines to skip.
func (args decodeCSVArgs) scanner() (csvScanner, error) {
	text, err := args.Read(limits.DecodeBytes, args.Encoding)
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

func namedTable(header table.Row, rows []table.Row) (value.Value, error) {
	if len(rows)*len(header.Cells) > limits.TableCells {
		return nil, tooManyCells()
	}
	for _, row := range rows {
		if row.Width() <= len(header.Cells) {
			continue
		}
		wayOut := "put quotes around a cell that holds the separator, or set the option separator or skip"
		if row.AfterBlank {
			wayOut = fmt.Sprintf("if line %d is the header, set the option skip to %d; if not, put quotes around a cell that holds the separator", row.Line, row.Line-1)
		}
		return nil, fmt.Errorf("line %d has %d cells, but the header on line %d has %d\n%s", row.Line, row.Width(), header.Line, len(header.Cells), wayOut)
	}
	return table.Dicts(header.Cells, rows), nil
}
