package textfile

import (
	"strings"
	"unicode/utf8"
)

// WithLF returns text with LF for each line end, whether that was CRLF or CR.
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Prefix returns at most maxBytes of the start of text, and no part of a character.
func Prefix(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	end := maxBytes
	for end > max(0, maxBytes-utf8.UTFMax+1) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// Position returns the line and column, in characters and from 1, of a byte
// offset in text.
func Position(text string, offset int) (line, column int) {
	before := text[:max(0, min(offset, len(text)))]
	line = 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return line, 1 + utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:])
}
