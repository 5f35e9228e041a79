package pysrc

import (
	"slices"
	"strings"
)

// Doc is a function's docstring, taken apart.
type Doc struct {
	Description string            // everything but the Args section
	Params      map[string]string // by name
}

// ParseDoc reads a docstring in the style of Google, Sphinx or NumPy.
func ParseDoc(docstring string) Doc {
	doc := Doc{Params: map[string]string{}}
	lines := strings.Split(Dedent(docstring), "\n")
	var kept []string
	for i := 0; i < len(lines); i++ {
		if n := doc.readParams(lines[i:]); n > 0 {
			i += n - 1
			continue
		}
		kept = append(kept, lines[i])
	}
	doc.Description = strings.TrimSpace(strings.Join(kept, "\n"))
	return doc
}

// ParseClassDoc reads a record's docstring, which lists its fields as Attributes.
func ParseClassDoc(docstring string) Doc {
	return ParseDoc(strings.Replace(docstring, "Attributes:\n", "Args:\n", 1))
}

// readParams reads what lines start with, if that is about parameters, and
// returns how many lines it takes.
func (d Doc) readParams(lines []string) int {
	first := strings.TrimSpace(lines[0])
	switch {
	case strings.HasPrefix(first, ":param "), strings.HasPrefix(first, ":type "):
		return d.readField(lines)
	case isArgsHeading(first+":") && isUnderlined(lines):
		return 2 + d.readUnderlined(lines[2:])
	case isArgsHeading(first):
		if n := d.readArgs(lines[1:], indentOf(lines[0])); n > 0 {
			return n + 1
		}
	}
	return 0
}

// readField reads Sphinx's ":param name: text", where a type may precede the name.
func (d Doc) readField(lines []string) int {
	field, text, _ := strings.Cut(strings.TrimSpace(lines[0])[1:], ":")
	more, n := indentedUnder(lines)
	if words := strings.Fields(field); words[0] == "param" {
		d.Params[words[len(words)-1]] = strings.TrimSpace(text + " " + more)
	}
	return n
}

// readUnderlined reads NumPy's entries, "a, b : type" above their text, up to the next heading.
func (d Doc) readUnderlined(lines []string) (n int) {
	for n < len(lines) && !isUnderlined(lines[n:]) {
		names, _, _ := strings.Cut(lines[n], ":")
		text, taken := indentedUnder(lines[n:])
		if text == "" && strings.Contains(strings.TrimSpace(names), " ") {
			break // prose
		}
		for _, name := range strings.Fields(strings.ReplaceAll(names, ",", " ")) {
			d.Params[name] = text
		}
		n += taken
	}
	return n
}

func isUnderlined(lines []string) bool {
	return len(lines) > 1 && strings.HasPrefix(strings.TrimSpace(lines[1]), "---")
}

// indentedUnder joins the lines that are indented under the first, and counts them with it.
func indentedUnder(lines []string) (text string, n int) {
	for n = 1; n < len(lines) && lines[0] != "" && indentOf(lines[n]) > indentOf(lines[0]); n++ {
		text += " " + strings.TrimSpace(lines[n])
	}
	return strings.TrimSpace(text), n
}

func isArgsHeading(line string) bool {
	return slices.Contains([]string{"args:", "arguments:", "parameters:", "params:", "keyword args:"},
		strings.ToLower(strings.TrimSpace(line)))
}

// readArgs reads the entries under a heading, and returns how many lines they take.
func (d Doc) readArgs(lines []string, heading int) int {
	name, entryIndent := "", 0
	for i, line := range lines {
		indent, text := indentOf(line), strings.TrimSpace(line)
		if text == "" {
			continue
		}
		if name != "" && indent > entryIndent {
			d.Params[name] = strings.TrimSpace(d.Params[name] + " " + text)
			continue
		}
		next, about, ok := splitEntry(text)
		if indent <= heading {
			// Entries level with their heading end at a gap or at the next heading.
			ok = ok && (name == "" || entryIndent == indent && lines[i-1] != "" && about != "")
		}
		switch {
		case ok:
			name, entryIndent = next, indent
			d.Params[name] = about
		case name == "":
			return 0
		case indent > heading:
			d.Params[name] = strings.TrimSpace(d.Params[name] + " " + text)
		default:
			return i
		}
	}
	return len(lines)
}

// splitEntry splits "name: text" or "name (type): text", perhaps with a bullet.
func splitEntry(line string) (name, text string, ok bool) {
	line = strings.TrimLeft(line, "-*` ")
	n := span(line, isWordRune)
	rest := strings.TrimLeft(line[n:], "` ")
	if strings.HasPrefix(rest, "(") {
		_, text, ok = strings.Cut(rest, "):")
	} else {
		text, ok = strings.CutPrefix(rest, ":")
	}
	return line[:n], strings.TrimSpace(text), ok && n > 0
}

// Dedent removes the indentation that a docstring has from its place in the
// source, and the blanks around it.
func Dedent(docstring string) string {
	lines := strings.Split(docstring, "\n")
	margin := len(docstring)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
		if i > 0 && lines[i] != "" {
			margin = min(margin, indentOf(line))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(margin, len(lines[i])):]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// LeadingComment returns the first block of comment lines in src, if no code
// comes before it. A shebang is no part of it.
func LeadingComment(src string) string {
	var block strings.Builder
	for line := range strings.Lines(src) {
		text, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		switch {
		case block.Len() == 0 && (text == "" || isComment && (text[0] == '!' || strings.Contains(text, "-*-"))):
		case isComment:
			block.WriteString("\n" + text)
		default:
			return Dedent(block.String())
		}
	}
	return Dedent(block.String())
}
