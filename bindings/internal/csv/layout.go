package csv

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// sampledRows is how many rows decide the separator and the header.
const sampledRows = 100

// separators are the ones that are recognised without being named.
const separators = "\t,;|"

// findSeparator picks the separator that gives the most rows one length.
func findSeparator(s csvScanner) (string, error) {
	best, bestScore, rival, line := ",", 0, "", 0
	for separator := range strings.SplitSeq(separators, "") {
		s.separator = separator
		switch score, from := regularity(s); {
		case score > bestScore:
			best, bestScore, rival, line = separator, score, "", from
		case score == bestScore && score > 0 && best != "\t":
			rival = separator
		}
	}
	if rival != "" {
		return "", fmt.Errorf("line %d: the separator is ambiguous: %q and %q both fit\nname it with the option separator", line, best, rival)
	}
	return best, nil
}

// regularity scores how much the text looks like a table, and gives its first line.
func regularity(s csvScanner) (score, line int) {
	rows, err := s.rows(sampledRows)
	split := slices.DeleteFunc(slices.Clone(rows), func(r csvRow) bool { return len(r.cells) == 1 })
	// Here and there in a single column, a semicolon is just text.
	if len(split) == 0 || len(rows[0].cells) == 1 && !mostlySplit(rows) {
		return 0, 0
	}
	_, alike := commonest(split, func(r csvRow) int { return len(r.cells) })
	score = len(split) + alike
	// A wrong separator cuts through quoted cells, so clean quoting outweighs any count.
	if err == nil && !slices.ContainsFunc(rows, func(r csvRow) bool { return r.strayQuote }) {
		score += 2 * sampledRows
	}
	return score, split[0].line
}

// mostlySplit reports whether, from the first row with several cells, there are
// more such rows and they are the majority.
func mostlySplit(rows []csvRow) bool {
	split, whole := 0, 0
	for _, row := range rows {
		if len(row.cells) > 1 {
			split++
		} else if split > 0 {
			whole++
		}
	}
	return split > max(1, whole)
}

// commonest returns the size that most rows have, the larger in a tie.
func commonest(rows []csvRow, size func(csvRow) int) (best, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := size(row)
		if counts[n]++; counts[n] > count || counts[n] == count && n > best {
			best, count = n, counts[n]
		}
	}
	return best, count
}

// findHeader returns the index of the first row that is as wide as the table.
// Those above it must be plain titles, or set apart by a blank line.
func findHeader(rows []csvRow) (int, error) {
	rows = rows[:min(len(rows), sampledRows)]
	if !mostlySplit(rows) {
		return 0, nil
	}
	width, _ := commonest(rows, csvRow.width)
	header := slices.IndexFunc(rows, func(r csvRow) bool { return r.width() >= max(2, width) && !isRemark(r) })
	if header <= 0 || lacksLastNames(rows[0], rows[header]) {
		return 0, nil
	}
	i := header - 1
	for i >= 0 && (rows[i].filled() == 1 || isRemark(rows[i])) && !rows[i+1].afterBlank {
		i--
	}
	if (i < 0 || rows[i+1].afterBlank) && !looksLikeData(rows[header]) {
		return header, nil
	}
	above, wide := rows[max(i, 0)], rows[header]
	return 0, fmt.Errorf("line %d: the header is ambiguous: this row has %d cells, and line %d has %d\n"+
		"if line %[3]d is the header, set the option skip to %[5]d; if this row is, add the missing names, or check the separator",
		above.line, above.width(), wide.line, wide.width(), wide.line-1)
}

// lacksLastNames reports whether first is a header that ends in blank names,
// rather than a title: next has numbers, so it is not the header.
func lacksLastNames(first, next csvRow) bool {
	return first.filled() > 1 && len(first.cells) >= next.width() && slices.ContainsFunc(next.cells, isNumber)
}

// isRemark recognises "# a comment" and "Exported:,1 March".
func isRemark(r csvRow) bool {
	first := strings.TrimSpace(r.cells[0])
	return strings.HasPrefix(first, "# ") || strings.HasSuffix(first, ":") && r.filled() == 2 && !strings.HasSuffix(r.cells[r.width()-1], ":")
}

// looksLikeData reports whether a row has only numbers, as a column of decimal commas does.
func looksLikeData(r csvRow) bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return !isBlank(cell) && !isNumber(cell) }) && !isBlank(r.cells[0])
}

// isNumber accepts numbers as spreadsheets show them: -1.5e3, -1,234.50, +5%.
func isNumber(cell string) bool {
	return spreadsheetNumber().MatchString(cell)
}

var spreadsheetNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ *[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?%? *$`)
})
