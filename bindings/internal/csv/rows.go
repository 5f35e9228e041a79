package csv

import (
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/table"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// A csvScanner cuts text into rows. encoding/csv will not do: it either refuses
// 5" nail, or lets an open quote swallow the rest of the file.
type csvScanner struct {
	rest      string
	line      int // where rest starts
	separator string
	trim      bool // spaces around cells are layout
	cells     int  // read so far

	padded     bool // in the last row, a space follows every separator
	quoted     bool // the last cell was in quotes
	strayQuote bool // some quote was taken as text
}

// rows reads up to most rows. With an error it returns those before it.
func (s *csvScanner) rows(most int) ([]table.Row, error) {
	var rows []table.Row
	afterBlank := false
	for s.rest != "" && len(rows) < most {
		if s.skipBlankLines() {
			afterBlank = true
			continue
		}
		row, meant, err := s.row()
		if err != nil {
			return rows, err
		}
		if meant {
			row.AfterBlank = afterBlank
			rows = append(rows, row)
		}
		afterBlank = !meant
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

// row reads a row. A blank one is meant only if it has quoted spaces, or starts with
// "" and quotes no more: programs that quote every cell do so in spacer rows too.
func (s *csvScanner) row() (row table.Row, meant bool, err error) {
	marked := false
	row = table.Row{Line: s.line}
	s.padded = true
	for {
		cell, err := s.cell()
		if err != nil {
			return row, false, err
		}
		if s.cells++; s.cells > limits.TableCells {
			return row, false, tooManyCells()
		}
		if s.quoted {
			meant, marked = meant || cell != "", len(row.Cells) == 0
		}
		row.Cells = append(row.Cells, cell)
		var more bool
		if s.rest, more = strings.CutPrefix(s.rest, s.separator); !more {
			break
		}
		s.padded = s.padded && (strings.HasPrefix(s.rest, " ") || s.cellEnd(s.rest) == 0)
	}
	s.padded = s.padded && row.Filled() > 1
	s.skipLine()
	return row, meant || marked || row.Width() > 0, nil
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

func (s *csvScanner) cell() (string, error) {
	end := s.cellEnd(s.rest)
	cell := s.rest[:end]
	s.quoted = false
	if unpadded := strings.TrimLeft(cell, " "); strings.HasPrefix(unpadded, `"`) {
		inside, after, closed := cutQuoted(s.rest[end-len(unpadded)+1:])
		if !closed {
			return "", fmt.Errorf("line %d: a quote opens a cell and is never closed\nwrite a quote inside a quoted cell twice", s.line)
		}
		if tail := s.cellEnd(after); table.IsBlank(after[:tail]) {
			s.line += strings.Count(inside, "\n") + strings.Count(inside, "\r") - strings.Count(inside, "\r\n")
			s.rest, s.quoted = after[tail:], true
			return strings.ReplaceAll(inside, `""`, `"`), nil
		}
		// Within one cell, as in `"Hi" she said`, the quotes are just text.
		if s.cellEnd(inside) < len(inside) {
			return "", fmt.Errorf("line %d: text follows the closing quote of a cell\nwrite a quote inside a quoted cell twice", s.line)
		}
	}
	s.strayQuote = s.strayQuote || strings.Contains(cell, `"`)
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
