package install

import "strings"

const (
	blanks = " \t"
	breaks = "\r\n"
	spaces = blanks + breaks
)

// newline returns the line ending that text uses.
func newline(text string) string {
	i := strings.IndexAny(text, breaks)
	if i < 0 {
		return "\n"
	}
	return text[i:afterBreak(text, i)]
}

func lineStart(text string, at int) int { return strings.LastIndexAny(text[:at], breaks) + 1 }

// lineEnd returns the offset of the line ending that follows at.
func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], breaks); i >= 0 {
		return at + i
	}
	return len(text)
}

// afterBreak steps over the line ending at at, if there is one.
func afterBreak(text string, at int) int {
	if strings.HasPrefix(text[at:], "\r\n") {
		return at + 2
	}
	return min(at+1, len(text))
}

// beforeBreak steps back over the line ending before at, if there is one.
func beforeBreak(text string, at int) int {
	return len(strings.TrimSuffix(strings.TrimSuffix(text[:at], "\n"), "\r"))
}

// skip returns the first offset from at whose byte is not in set.
func skip(text string, at int, set string) int {
	return len(text) - len(strings.TrimLeft(text[at:], set))
}

// skipBack returns the start of the run of bytes in set that ends at at.
func skipBack(text string, at int, set string) int { return len(strings.TrimRight(text[:at], set)) }

// indentAt returns the indentation of the line that holds at.
func indentAt(text string, at int) string {
	start := lineStart(text, at)
	return text[start:skip(text, start, blanks)]
}

func startsLine(text string, at int) bool { return skipBack(text, at, blanks) == lineStart(text, at) }

// cut deletes a span, with its lines if it has them to itself.
func cut(text string, start, end int) string {
	if !startsLine(text, start) {
		return text[:skipBack(text, start, blanks)] + text[end:]
	}
	if rest := skip(text, end, blanks); rest == lineEnd(text, end) {
		return text[:beforeBreak(text, lineStart(text, start))] + text[rest:]
	}
	return text[:start] + text[skip(text, end, blanks):]
}
