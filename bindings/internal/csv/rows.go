package csv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A csvRow is one row that is not blank.
type csvRow struct {
	cells      []string
	line       int
	afterBlank bool
	padded     bool // a space follows every separator
	strayQuote bool // a quote was taken as text
}

// width is the number of cells up to the last that is not blank.
func (r csvRow) width() int {
	n := len(r.cells)
	for n > 0 && isBlank(r.cells[n-1]) {
		n--
	}
	return n
}

func (r csvRow) filled() int {
	return len(slices.DeleteFunc(slices.Clone(r.cells), isBlank))
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// A csvScanner cuts text into rows. encoding/csv will not do: it either refuses
// 5" nail, or lets an open quote swallow the rest of the file.
type csvScanner struct {
	rest      string
	line      int // where rest starts
	separator string
	trim      bool // spaces around cells are layout
	cells     int  // read so far
}

// rows reads up to most rows. With an error it returns those before it.
func (s csvScanner) rows(most int) ([]csvRow, error) {
	var rows []csvRow
	afterBlank := false
	for s.rest != "" && len(rows) < most {
		if s.skipBlankLines() {
			afterBlank = true
			continue
		}
		row, err := s.row()
		if err != nil {
			return rows, err
		}
		if row.width() > 0 {
			row.afterBlank = afterBlank
			rows = append(rows, row)
		}
		afterBlank = row.width() == 0
	}
	return rows, nil
}

// skipBlankLines passes over lines of spaces without building their rows.
func (s *csvScanner) skipBlankLines() bool {
	end := 0
	for i := 0; i < len(s.rest); i++ {
		if c := s.rest[i]; c == '\n' || c == '\r' && !strings.HasPrefix(s.rest[i:], "\r\n") {
			end, s.line = i+1, s.line+1
		} else if c != ' ' && c != '\t' && c != '\r' {
			break
		}
	}
	s.rest = s.rest[end:]
	return end > 0
}

func (s *csvScanner) row() (csvRow, error) {
	row := csvRow{line: s.line, padded: true}
	for {
		cell, err := s.cell(&row)
		if err != nil {
			return row, err
		}
		if s.cells++; s.cells > limits.TableCells {
			return row, tooManyCells()
		}
		row.cells = append(row.cells, cell)
		var more bool
		if s.rest, more = strings.CutPrefix(s.rest, s.separator); !more {
			break
		}
		row.padded = row.padded && (strings.HasPrefix(s.rest, " ") || s.cellEnd(s.rest) == 0)
	}
	row.padded = row.padded && row.filled() > 1
	s.skipLine()
	return row, nil
}

func tooManyCells() error { return fmt.Errorf("more than the limit of %d cells", limits.TableCells) }

func (s *csvScanner) skipLine() {
	if end := strings.IndexAny(s.rest, "\r\n"); end < 0 {
		s.rest = ""
	} else {
		s.rest = strings.TrimPrefix(strings.TrimPrefix(s.rest[end:], "\r"), "\n")
	}
	s.line++
}

// cellEnd finds the first separator or line end.
func (s *csvScanner) cellEnd(text string) int {
	for i := range len(text) {
		if c := text[i]; c == '\n' || c == '\r' || c == s.separator[0] && strings.HasPrefix(text[i:], s.separator) {
			return i
		}
	}
	return len(text)
}

func (s *csvScanner) cell(row *csvRow) (string, error) {
	end := s.cellEnd(s.rest)
	cell := s.rest[:end]
	if unpadded := strings.TrimLeft(cell, " "); strings.HasPrefix(unpadded, `"`) {
		inside, after, closed := cutQuoted(s.rest[end-len(unpadded)+1:])
		if !closed {
			return "", fmt.Errorf("line %d: a quote opens a cell and is never closed\nwrite a quote inside a quoted cell twice", s.line)
		}
		if tail := s.cellEnd(after); isBlank(after[:tail]) {
			inside = strings.ReplaceAll(inside, "\r\n", "\n")
			s.rest, s.line = after[tail:], s.line+strings.Count(inside, "\n")+strings.Count(inside, "\r")
			return strings.ReplaceAll(inside, `""`, `"`), nil
		}
		// Within one cell, as in `"Hi" she said`, the quotes are just text.
		if s.cellEnd(inside) < len(inside) {
			return "", fmt.Errorf("line %d: text follows the closing quote of a cell\nwrite a quote inside a quoted cell twice", s.line)
		}
	}
	row.strayQuote = row.strayQuote || strings.Contains(cell, `"`)
	if s.rest = s.rest[end:]; s.trim {
		return strings.Trim(cell, " "), nil
	}
	return cell, nil
}

// cutQuoted cuts text at the first quote that is not doubled.
func cutQuoted(text string) (inside, after string, closed bool) {
	for at := 0; ; at += 2 {
		next := strings.IndexByte(text[at:], '"')
		if next < 0 {
			return "", "", false
		}
		if at += next; !strings.HasPrefix(text[at:], `""`) {
			return text[:at], text[at+1:], true
		}
	}
}
