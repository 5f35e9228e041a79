// Package formats holds the modules json, yaml, toml and csv.
package formats

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/builtin"
	"github.com/mcpscript/mcpscript/internal/textfile"
	"github.com/mcpscript/mcpscript/internal/value"
)

type decodeArgs struct {
	Text builtin.Data `arg:"text" doc:"the text, or a file's bytes"`
}

type encodeArgs struct {
	Value value.Value `arg:"value" doc:"the value to write"`
}

// errorAt places an error at a byte offset in text.
func errorAt(text string, offset int, reason string) error {
	line, column := textfile.Position(text, offset)
	return fmt.Errorf("line %d, column %d: %s", line, column, reason)
}
