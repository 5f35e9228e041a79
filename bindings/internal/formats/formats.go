// Package formats holds the modules json, yaml, toml and csv.
package formats

import (
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

type decodeArgs struct {
	Text builtin.Data `arg:"text" doc:"the text, or a file's bytes"`
}

// read returns the text as UTF-8. A Markdown fence around all of it, as a model
// writes one, is taken off and leaves the line numbers as they were.
func (a decodeArgs) read(maxBytes int) (string, error) {
	const fence = "```"
	text, err := a.Text.Text(maxBytes)
	start := strings.TrimLeft(text, " \r\n")
	if !strings.HasPrefix(start, fence) {
		return text, err
	}
	body, closed := strings.CutSuffix(strings.TrimRight(start, " \r\n"), "\n"+fence)
	if _, body, _ = strings.Cut(body+"\n", "\n"); !closed {
		return text, nil
	}
	return text[:len(text)-len(start)] + "\n" + body, nil
}

// readDocument is read for a format whose parser builds a whole tree and cannot
// be stopped. Each item or key of the format comes with one of the marks.
func (a decodeArgs) readDocument(marks ...string) (string, error) {
	text, err := a.read(limits.DocumentBytes)
	nodes := 0
	for _, mark := range marks {
		nodes += strings.Count(text, mark)
	}
	if err == nil && nodes > limits.DocumentNodes {
		err = fmt.Errorf("more than the limit of %d items and keys\nJSON and CSV can hold more", limits.DocumentNodes)
	}
	return text, err
}

// withSpaceHint points out a no-break space, which text pasted from a web page
// has and no editor shows.
func withSpaceHint(text string, err error) error {
	at := strings.Index(text, "\u00a0")
	if at < 0 {
		return err
	}
	return fmt.Errorf("%w\n%w", err, errorAt(text, at, "a no-break space, which only a string may hold; retype it as a plain space"))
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
