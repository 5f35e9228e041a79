package table

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// SampledRows is how many rows decide the layout.
const SampledRows = 100

// summaryRows is the longest block of totals that is looked for above a table.
const summaryRows = 20

// FindHeader returns the index of the row that names the columns. doubt is a
// warning, for a header that may be data.
func FindHeader(rows []Row) (header int, doubt string, err error) {
	rows = rows[:min(len(rows), SampledRows)]
	if len(rows) == 0 {
		return 0, "", nil
	}
	header, err = firstWideRow(rows)
	if below := headerBelowBlank(rows, header); below > 0 {
		wider := !slices.ContainsFunc(rows[:below], func(r Row) bool { return r.Width() >= rows[below].Width() })
		if !wider || err == nil && isNames(rows[header]) {
			return 0, "", fmt.Errorf("line %d: the header is ambiguous: line %d, below a blank line, also looks like one\n"+
				"if line %[2]d is the header, set the option skip to %d; if this row is, to %d",
				rows[header].Line, rows[below].Line, rows[below].Line-1, rows[header].Line-1)
		}
		return below, "", nil
	}
	if err != nil {
		return 0, "", err
	}
	if below := rows[header+1:]; len(below) > 1 && hasGap(rows[header]) && isNames(below[0]) && slices.ContainsFunc(below[1].Cells, isFigure) {
		return header, fmt.Sprintf("line %d was taken for the header, but has gaps, and line %d also looks like one; set the option skip to %d or %d",
			rows[header].Line, below[0].Line, rows[header].Line-1, below[0].Line-1), nil
	}
	doubt, err = checkNotData(rows[header], rows[header+1:])
	return header, doubt, err
}

// firstWideRow returns the index of the first row that is as wide as the table.
// Those above it must be plain titles, or set apart by a blank line.
func firstWideRow(rows []Row) (int, error) {
	if !MostlySplit(rows) {
		return 0, nil
	}
	width, _ := Commonest(rows, Row.Width)
	header := slices.IndexFunc(rows, func(r Row) bool { return r.Width() >= max(2, width) && !isRemark(r) && !isIndentedTitle(r) })
	if header <= 0 || lacksLastNames(rows[0], rows[header]) {
		return 0, nil
	}
	i := header - 1
	for i >= 0 && (rows[i].Filled() == 1 || isRemark(rows[i])) && !rows[i+1].AfterBlank {
		i--
	}
	if (i < 0 || rows[i+1].AfterBlank) && !onlyNumbers(rows[header]) {
		return header, nil
	}
	above, wide := rows[max(i, 0)], rows[header]
	return 0, fmt.Errorf("line %d: the header is ambiguous: this row has %d cells, and line %d has %d\n"+
		"if line %[3]d is the header, set the option skip to %[5]d; if this row is, add the missing names, quote a cell that holds the separator, or check the separator",
		above.Line, above.Width(), wide.Line, wide.Width(), wide.Line-1)
}

// headerBelowBlank finds the table under a bank's block of totals: a blank line,
// then names, then figures. It returns 0 if there is none after first.
func headerBelowBlank(rows []Row, first int) int {
	for i := first + 1; i < min(len(rows), summaryRows+1); i++ {
		r := rows[i]
		if !r.AfterBlank || !isNames(r) || slices.Equal(r.Cells, rows[first].Cells) {
			continue
		}
		if i+1 == len(rows) {
			if r.Width() > rows[first].Width() { // a month with no payments
				return i
			}
		} else if next := rows[i+1]; !next.AfterBlank && next.Width() <= r.Width() && slices.ContainsFunc(next.Cells, isFigure) {
			return i
		}
	}
	return 0
}

// isNames reports whether a row is two or more words side by side.
func isNames(r Row) bool {
	return r.Filled() > 1 && !hasGap(r) && !isRemark(r) && !slices.ContainsFunc(r.Cells, isFigure)
}

// hasGap reports whether a blank cell lies between two others, as under a merged one.
func hasGap(r Row) bool {
	first := slices.IndexFunc(r.Cells, func(cell string) bool { return !IsBlank(cell) })
	return first >= 0 && r.Filled() < r.Width()-first
}

// checkNotData looks for a file with no header. Dates and years do name columns,
// but a date does not name a column of dates.
func checkNotData(header Row, below []Row) (doubt string, err error) {
	wayOut := fmt.Sprintf("if the file has no header, pass header=False (in Lua, {header = false}); if this is one, set the option skip to %d", header.Line-1)
	number := slices.IndexFunc(header.Cells, func(cell string) bool { return IsNumber(cell) && !isYear(cell) })
	next, alike := header, true
	if len(below) > 0 {
		next = below[0]
	}
	for i, cell := range header.Cells {
		if isDate(cell) && isDate(next.cell(i)) && (len(below) > 0 || number >= 0) {
			return "", fmt.Errorf("line %d looks like data, not a header: it has the date %.40q\n%s", header.Line, cell, wayOut)
		}
		alike = alike && (IsBlank(cell) || IsBlank(next.cell(i)) || isFigure(cell) == isFigure(next.cell(i)))
	}
	if number >= 0 && alike {
		doubt = fmt.Sprintf("line %d was taken for the header, but has the number %.40q; %s", header.Line, header.Cells[number], wayOut)
	}
	return doubt, nil
}

// MostlySplit reports whether, from the first row with several cells, there are
// more such rows and they are the majority.
func MostlySplit(rows []Row) bool {
	split, whole := 0, 0
	for _, row := range rows {
		if len(row.Cells) > 1 {
			split++
		} else if split > 0 {
			whole++
		}
	}
	return split > max(1, whole)
}

// Commonest returns the size that most rows have, the larger in a tie.
func Commonest(rows []Row, size func(Row) int) (best, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := size(row)
		if counts[n]++; counts[n] > count || counts[n] == count && n > best {
			best, count = n, counts[n]
		}
	}
	return best, count
}

// lacksLastNames reports whether first is a header that ends in blank names,
// rather than a title: next has numbers, so it is not the header.
func lacksLastNames(first, next Row) bool {
	return first.Filled() > 1 && len(first.Cells) >= next.Width() && slices.ContainsFunc(next.Cells, IsNumber)
}

// isIndentedTitle recognises one cell far to the right, such as the day of printing.
func isIndentedTitle(r Row) bool { return r.Filled() == 1 && r.Width() > 2 }

// isRemark recognises "# a comment" and "Exported:,1 March".
func isRemark(r Row) bool {
	at := slices.IndexFunc(r.Cells, func(cell string) bool { return !IsBlank(cell) })
	first := strings.TrimSpace(r.cell(max(at, 0)))
	return at == 0 && strings.HasPrefix(first, "# ") || strings.HasSuffix(first, ":") && r.Filled() == 2 && !strings.HasSuffix(r.Cells[r.Width()-1], ":")
}

// onlyNumbers holds for a column of decimal commas that was split at them.
func onlyNumbers(r Row) bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return !IsBlank(cell) && !IsNumber(cell) }) && !IsBlank(r.Cells[0])
}

func isFigure(cell string) bool { return IsNumber(cell) || isDate(cell) }

func isYear(cell string) bool {
	year, _ := strconv.Atoi(strings.TrimSpace(cell))
	return 1800 <= year && year <= 2200
}

// IsNumber accepts numbers as spreadsheets show them: -1.5e3, -1,234.50, +5%.
func IsNumber(cell string) bool { return spreadsheetNumber().MatchString(cell) }

// isDate accepts 2026-02-01, 1/2/26, 01.02.2026 and 1 Feb 2026, with or without a time.
func isDate(cell string) bool { return spreadsheetDate().MatchString(cell) }

var (
	spreadsheetNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ *[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?%? *$`)
	})
	spreadsheetDate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ *(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.]\d\d?[-/.]|[- ]\pL{3,9}[- ])\d\d(\d\d)?)([T ]\d\d?:.*| *)$`)
	})
)
