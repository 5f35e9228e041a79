package builtin

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// Text returns d as UTF-8, as [textfile.Read] does, unless it is longer than maxBytes.
func (d Data) Text(maxBytes int, encoding string) (string, error) {
	if len(d) > maxBytes {
		return "", fmt.Errorf("the text is longer than the limit of %d MiB", maxBytes>>20)
	}
	// Text that fs.read has decoded must not be decoded again. Lua's strings may be either.
	// In UTF-16 and ISO-2022, which can pass for UTF-8, a zero or an escape gives the bytes away.
	if encoding != "" && utf8.ValidString(string(d)) && !strings.ContainsAny(string(d), "\x00\x1b") {
		if _, err := textfile.Lookup(encoding); err == nil {
			encoding = ""
		}
	}
	return textfile.Read(string(d), encoding)
}

// TextTooLong is the error of a builtin whose result would pass limits.BuiltTextBytes.
func TextTooLong() error {
	return fmt.Errorf("the result would be longer than the limit of %d MiB", limits.BuiltTextBytes>>20)
}
