package port

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// declarationLines is as much of a call like mcp.prompt(…) as a comment shows.
const declarationLines = 30

// sources holds the lines of each script that has been quoted.
type sources map[string][]string

func (s sources) lines(file string, first, last int) []string {
	if _, read := s[file]; !read {
		data, _ := os.ReadFile(file) // a function that was made from a string has no file
		s[file] = strings.Split(textfile.WithLF(textfile.Decode(data)), "\n")
	}
	all := s[file]
	if first < 1 || first > min(last, len(all)) {
		return nil
	}
	return all[first-1 : min(last, len(all))]
}

// function returns a comment that quotes a function. It has no line numbers,
// which would change with every edit above it.
func (s sources) function(span backend.Span) string {
	return quote(span.File, s.lines(span.File, span.First, span.Last))
}

// declaration quotes the call that starts at a line, up to its closing bracket.
func (s sources) declaration(at backend.Position) string {
	lines, depth := s.lines(at.File, at.Line, at.Line+declarationLines), 0
	for i, line := range lines {
		if depth += strings.Count(line, "(") - strings.Count(line, ")"); depth <= 0 {
			return quote(at.File, lines[:i+1])
		}
	}
	return quote(at.File, lines)
}

func quote(file string, lines []string) string {
	code := strings.TrimRight(strings.Join(lines, "\n"), " \t\n")
	if code == "" {
		return ""
	}
	return fmt.Sprintf("//\n%s//\n%s", comment("From "+filepath.Base(file)+":"), codeComment(code))
}
