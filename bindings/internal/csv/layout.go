package csv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/table"
)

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
	rows, err := s.rows(table.SampledRows)
	split := slices.DeleteFunc(slices.Clone(rows), func(r table.Row) bool { return len(r.Cells) == 1 })
	// Here and there in a single column, a semicolon is just text.
	if len(split) == 0 || len(rows[0].Cells) == 1 && !table.MostlySplit(rows) {
		return 0, 0
	}
	_, alike := table.Commonest(split, func(r table.Row) int { return len(r.Cells) })
	score = len(split) + alike
	// A wrong separator cuts through quoted cells, so clean quoting outweighs any count.
	if err == nil && !s.strayQuote {
		score += 2 * table.SampledRows
	}
	return score, split[0].Line
}
