// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"cmp"
	"fmt"
	"strings"
)

// Nearest returns the known name closest to name, or "" when none is close.
func Nearest(name string, known []string) string {
	want := fold(name)
	best, bound := "", max(1, (len(want)+1)/3)+1
	for _, candidate := range known {
		have := fold(candidate)
		if max(len(have)-len(want), len(want)-len(have)) >= bound {
			continue
		}
		if d := distance(want, have); d < bound && d < max(len(want), len(have)) {
			best, bound = candidate, d
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` to end a message with, or "".
func Hint(name string, known []string) string {
	if nearest := cmp.Or(Nearest(name, known), usual(name, known)); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// fold drops what differs between naming styles, so readOnly finds read_only.
func fold(name string) []rune {
	return []rune(strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", "")))
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
