package pytext

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Textwrap returns the module textwrap.
func Textwrap() *pyval.Module {
	const options = ", *, initial_indent=, subsequent_indent=, break_long_words=, break_on_hyphens=, max_lines=, placeholder=)"
	return pyval.NewModule("textwrap", nil, pyval.Defs{
		"wrap(text, width=" + options: func(a pyval.Args) starlark.Value { return pyval.Strings(wrap(a, a.Str(0), a.IntOr(6, math.MaxInt))) },
		"fill(text, width=" + options: func(a pyval.Args) starlark.Value {
			return starlark.String(strings.Join(wrap(a, a.Str(0), a.IntOr(6, math.MaxInt)), "\n"))
		},
		"shorten(text, width" + options: func(a pyval.Args) starlark.Value {
			return starlark.String(strings.Join(wrap(a, strings.Join(strings.Fields(a.Str(0)), " "), 1), ""))
		},
		"dedent(text)": dedent,
		"indent(text, prefix, predicate=)": func(a pyval.Args) starlark.Value {
			var out strings.Builder
			for line := range strings.Lines(a.Str(0)) {
				if a.Given(2) == nil && !isBlank(line) || a.Given(2) != nil && bool(a.Call(a.Get(2), starlark.String(line)).Truth()) {
					out.WriteString(a.Str(1))
				}
				out.WriteString(line)
				pyval.CheckSize(out.Len())
			}
			return starlark.String(out.String())
		},
	})
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func dedent(a pyval.Args) starlark.Value {
	lines := strings.Split(a.Str(0), "\n")
	margin, seen := "", false
	for i, line := range lines {
		rest := strings.TrimLeft(line, " \t")
		if rest == "" {
			lines[i] = ""
		} else if !seen {
			margin, seen = line[:len(line)-len(rest)], true
		} else {
			common := 0
			for common < min(len(margin), len(line)) && margin[common] == line[common] {
				common++
			}
			margin = margin[:common]
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return starlark.String(strings.Join(lines, "\n"))
}

// chunks cuts text into words and runs of spaces.
func chunks(a pyval.Args, text string, atHyphens bool) (all [][]rune) {
	runes, start := []rune(pycore.ExpandTabs(text, 8)), 0
	for i, r := range runes {
		if strings.ContainsRune(whitespace, r) {
			runes[i] = ' '
		}
	}
	var pace pyval.Pace
	for i := 1; i <= len(runes); i++ {
		pyval.Check(pace.Step(a.T))
		if i == len(runes) || (runes[i] == ' ') != (runes[i-1] == ' ') || atHyphens && breaksAtHyphen(runes, i) {
			all, start = append(all, runes[start:i]), i
		}
	}
	return all
}

// breaksAtHyphen reports whether a line may end before place i: after the hyphen
// of "well-known", or on either side of the dash in "this--that".
func breaksAtHyphen(text []rune, i int) bool {
	at := func(offset int) rune {
		if i+offset < 0 || i+offset >= len(text) {
			return ' '
		}
		return text[i+offset]
	}
	letter := func(offset int) bool { return unicode.IsLetter(at(offset)) || at(offset) == '_' }
	word := func(offset int) bool { return letter(offset) || unicode.IsDigit(at(offset)) }
	from, to := 0, 0
	for at(-1) != '-' && at(to) == '-' {
		to++
	}
	for at(0) != '-' && at(from-1) == '-' {
		from--
	}
	if to-from >= 2 {
		return word(to) && (word(from-1) || strings.ContainsRune(`!"'&.,?`, at(from-1)))
	}
	return from == -1 && letter(-2) && (letter(-3) || at(-3) == '-' && letter(-4)) && letter(0) && (letter(1) || at(1) == '-' && letter(2))
}

func wrap(a pyval.Args, text string, mostLines int) (lines []string) {
	width, atHyphens, placeholder := a.IntOr(1, 70), a.Flag(5, true), a.StrOr(7, " [...]")
	indents := [2]string{a.StrOr(2, ""), a.StrOr(3, "")}
	if width <= 0 {
		a.Raise(pyerr.ValueError, "the width must be above 0")
	} else if mostLines < math.MaxInt && characters(indents[max(0, min(1, mostLines-1))]+strings.TrimLeft(placeholder, " ")) > width {
		a.Raise(pyerr.ValueError, "the placeholder is longer than the width")
	}
	var pace pyval.Pace
	for rest, size := chunks(a, text, atHyphens), 0; len(rest) > 0; pyval.Check(pace.Step(a.T)) {
		if len(lines) > 0 && isSpaces(rest[0]) {
			rest = rest[1:]
		}
		indent := indents[min(1, len(lines))]
		room := width - characters(indent)
		var line [][]rune
		line, rest = takeLine(rest, room, a.Flag(4, true), atHyphens)
		if len(line) == 0 {
			continue
		}
		isLast := len(rest) == 0 || len(rest) == 1 && isSpaces(rest[0])
		if len(lines)+1 >= mostLines && (!isLast || len(slices.Concat(line...)) > room) {
			return truncated(lines, line, indent, placeholder, width)
		}
		lines = append(lines, indent+string(slices.Concat(line...)))
		size += len(lines[len(lines)-1])
		pyval.CheckSize(size)
	}
	return lines
}

func characters(text string) int { return utf8.RuneCountInString(text) }
func isSpaces(chunk []rune) bool { return len(chunk) == 0 || chunk[0] == ' ' }

func takeLine(all [][]rune, room int, breaksWords, atHyphens bool) (line, rest [][]rune) {
	left := room
	for rest = all; len(rest) > 0 && len(rest[0]) <= left; rest = rest[1:] {
		line, left = append(line, rest[0]), left-len(rest[0])
	}
	switch {
	case len(rest) == 0 || len(rest[0]) <= room:
	case breaksWords:
		if room < 1 {
			left = 1
		}
		head := string(rest[0][:left])
		if hyphen := strings.LastIndexByte(head, '-'); atHyphens && hyphen > 0 && strings.Trim(head[:hyphen], "-") != "" {
			left = characters(head[:hyphen+1])
		}
		if line, rest[0] = append(line, rest[0][:left]), rest[0][left:]; len(rest[0]) == 0 {
			rest = rest[1:]
		}
	case len(line) == 0:
		line, rest = rest[:1], rest[1:]
	}
	if len(line) > 0 && isSpaces(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	return line, rest
}

// truncated ends the lines with as much of the last as leaves room for the placeholder.
func truncated(lines []string, last [][]rune, indent, placeholder string, width int) []string {
	used := characters(indent+placeholder) + len(slices.Concat(last...))
	for i, chunk := range slices.Backward(last) {
		if used <= width && !isSpaces(chunk) {
			return append(lines, indent+string(slices.Concat(last[:i+1]...))+placeholder)
		}
		used -= len(chunk)
	}
	if n := len(lines); n > 0 {
		if joined := strings.TrimRight(lines[n-1], " ") + placeholder; characters(joined) <= width {
			return append(lines[:n-1], joined)
		}
	}
	return append(lines, indent+strings.TrimLeft(placeholder, " "))
}
