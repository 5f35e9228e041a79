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

// orderedFields builds a dict of any size in linear time.
type orderedFields struct {
	dict  value.Dict
	index map[string]int
}

func (f *orderedFields) get(key string) value.Value {
	if i, ok := f.index[key]; ok {
		return f.dict[i].Value
	}
	return nil
}

func (f *orderedFields) set(key string, v value.Value) {
	if i, ok := f.index[key]; ok {
		f.dict[i].Value = v
		return
	}
	if f.index == nil {
		f.index = map[string]int{}
	}
	f.index[key] = len(f.dict)
	f.dict = append(f.dict, value.F(key, v))
}
