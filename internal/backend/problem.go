package backend

import (
	"strings"
)

// A Problem is one reason why scripts did not load.
type Problem struct {
	At Position
	// Message is the cause on its first line, and the way out on the others.
	Message   string
	Source    string // the line at At
	Traceback string
}

// A LoadError is every Problem of one load.
type LoadError struct {
	Problems []Problem
	Settings []Setting // those that were declared before the load failed
}

func (e *LoadError) Error() string {
	return e.Report(func(text string) string { return text })
}

// Report shows each problem with its place, its line and a caret. stress may
// colour the place and the caret.
func (e *LoadError) Report(stress func(text string) string) string {
	var lines []string
	for _, p := range e.Problems {
		cause, wayOut, _ := strings.Cut(p.Message, "\n")
		if p.At.File != "" {
			cause = stress(p.At.String()+":") + " " + cause
		}
		lines = append(lines, cause)
		if source, indent := p.excerpt(); source != "" {
			lines = append(lines, "    "+source)
			if p.At.Col > 0 {
				lines = append(lines, "    "+indent+stress("^"))
			}
		}
		for _, more := range []string{wayOut, p.Traceback} {
			if more != "" {
				lines = append(lines, strings.TrimRight(more, "\n"))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// excerpt returns the source around the column, and the blanks that lead to it.
func (p Problem) excerpt() (source, indent string) {
	const reach = 100
	line := []rune(p.Source)
	col := min(max(p.At.Col-1, 0), len(line))
	start := max(0, col-reach)
	for start < col && (line[start] == ' ' || line[start] == '\t') {
		start++
	}
	indent = strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, string(line[start:col]))
	return strings.TrimRight(string(line[start:min(len(line), col+reach)]), " \t"), indent
}
