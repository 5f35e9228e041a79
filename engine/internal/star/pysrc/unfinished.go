package pysrc

import "strings"

// IsUnfinished reports whether a prompt must wait for another line: a bracket or a
// long string is open, or a block has not been ended by an empty line or by one at
// the margin. Each line of text ends in a newline.
func IsUnfinished(text string) bool {
	var depth int
	var quote string      // that ends the open string
	var last byte         // of the code so far, without blanks and comments
	start, latest := 0, 0 // of the logical line under way, and of the last whole one
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case quote != "" && strings.HasPrefix(text[i:], quote):
			i, quote = i+len(quote)-1, ""
		case len(quote) == 1 && b == '\n':
			return false // the parser will say what is wrong
		case quote != "":
		case b == '"' || b == '\'':
			if quote, last = string(b), b; strings.HasPrefix(text[i:], quote+quote+quote) {
				i, quote = i+2, quote+quote+quote
			}
		case b == '#':
			line, _, _ := strings.Cut(text[i:], "\n")
			i += len(line) - 1
		case b == '\n' && depth <= 0:
			latest, start = start, i+1
		case strings.IndexByte("([{", b) >= 0:
			depth, last = depth+1, b
		case strings.IndexByte(")]}", b) >= 0:
			depth, last = depth-1, b
		case b > ' ':
			last = b
		}
	}
	line := text[latest:]
	if start < len(text) || strings.TrimSpace(line) == "" {
		return start < len(text)
	}
	return last == ':' || line[0] == '@' || latest > 0 && strings.IndexByte(" \t#", line[0]) >= 0
}
