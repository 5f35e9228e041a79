package builtin

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// Text returns d as UTF-8, whatever its encoding, unless it is longer than maxBytes.
func (d Data) Text(maxBytes int) (string, error) {
	if len(d) > maxBytes {
		return "", fmt.Errorf("the text is longer than the limit of %d MiB", maxBytes>>20)
	}
	return textfile.DecodeString(string(d)), nil
}

// TextTooLong is the error of a builtin whose result would pass limits.BuiltTextBytes.
func TextTooLong() error {
	return fmt.Errorf("the result would be longer than the limit of %d MiB", limits.BuiltTextBytes>>20)
}
