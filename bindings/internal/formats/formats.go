// Package formats holds the modules json, yaml, toml and csv.
package formats

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/builtin"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/textfile"
	"github.com/mcpscript/mcpscript/internal/value"
)

type decodeArgs struct {
	Text builtin.Data `arg:"text" doc:"the text, or a file's bytes"`
}

// read returns the text as UTF-8.
func (a decodeArgs) read(maxBytes int) (string, error) {
	if len(a.Text) > maxBytes {
		return "", fmt.Errorf("the text is longer than the limit of %d MiB", maxBytes>>20)
	}
	return textfile.DecodeString(string(a.Text)), nil
}

type encodeArgs struct {
	Value value.Value `arg:"value" doc:"the value to write"`
}

func tooLong() error {
	return fmt.Errorf("the text would be longer than the limit of %d MiB", limits.BuiltTextBytes>>20)
}

// errorAt places an error at a byte offset in text.
func errorAt(text string, offset int, reason string) error {
	line, column := textfile.Position(text, offset)
	return fmt.Errorf("line %d, column %d: %s", line, column, reason)
}
