// Package table holds what csv and xlsx share: finding the header, naming the
// columns, and laying rows out to be written.
package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Row is one row of a file.
type Row struct {
	Cells      []string
	Values     []value.Value // where a cell has a type: nil, or one for each cell
	Line       int
	AfterBlank bool
}

// Width is the number of cells up to the last that is not blank.
func (r Row) Width() int {
	n := len(r.Cells)
	for n > 0 && IsBlank(r.Cells[n-1]) {
		n--
	}
	return n
}

// Filled is the number of cells that are not blank.
func (r Row) Filled() (n int) {
	for _, cell := range r.Cells {
		if !IsBlank(cell) {
			n++
		}
	}
	return n
}

// IsBlank reports whether a cell shows nothing.
func IsBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func (r Row) cell(i int) string {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return ""
}

func (r Row) walkCell(i int, sink value.Sink) error {
	if i < len(r.Values) && r.Values[i] != nil {
		return r.Values[i].Walk(sink)
	}
	return sink.String(r.cell(i))
}

// A grid is a list of dicts or of lists. Its rows share the columns' names
// until an interpreter copies them.
type grid struct {
	rows    []Row
	named   bool
	columns []column
	width   int
}

type column struct {
	name  string
	index int
}

// Lists returns each row as a list of at least width cells.
func Lists(rows []Row, width int) value.Value { return grid{rows: rows, width: width} }

// Dicts returns each row as a dict. Each column gets a name of its own, so that no cell is lost.
func Dicts(header []string, rows []Row) value.Value {
	written, repeats := map[string]bool{}, map[string]int{}
	for _, name := range header {
		written[strings.TrimSpace(name)] = true
	}
	var columns []column
	for i, name := range header {
		if name = strings.TrimSpace(name); name == "" {
			if !slices.ContainsFunc(rows, func(r Row) bool { return !IsBlank(r.cell(i)) }) {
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
		columns = append(columns, column{unique, i})
	}
	return grid{rows: rows, named: true, columns: columns}
}

func (g grid) Kind() value.Kind { return value.KindList }

func (g grid) Walk(sink value.Sink) error {
	if err := sink.BeginList(len(g.rows)); err != nil {
		return err
	}
	walk := g.walkList
	if g.named {
		walk = g.walkDict
	}
	for i, row := range g.rows {
		if err := walk(row, sink); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return sink.EndList()
}

func (g grid) walkList(row Row, sink value.Sink) error {
	size := max(g.width, len(row.Cells))
	if err := sink.BeginList(size); err != nil {
		return err
	}
	for i := range size {
		if err := row.walkCell(i, sink); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return sink.EndList()
}

func (g grid) walkDict(row Row, sink value.Sink) error {
	if err := sink.BeginDict(len(g.columns)); err != nil {
		return err
	}
	for _, column := range g.columns {
		if err := cmp.Or(sink.Key(column.name), row.walkCell(column.index, sink)); err != nil {
			return value.AtKey(err, column.name)
		}
	}
	return sink.EndDict()
}
