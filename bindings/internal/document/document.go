// Package document holds what the modules that read and write a format share.
package document

import (
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// DecodeArgs is the first argument of a decoder.
type DecodeArgs struct {
	Text builtin.Data `arg:"text" doc:"the text, or a file's bytes"`
}

// Read returns the text as UTF-8. A Markdown fence around all of it, as a model
// writes one, is taken off and leaves the line numbers as they were.
func (a DecodeArgs) Read(maxBytes int) (string, error) {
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

// ReadTree is Read for a format whose parser builds a whole tree and cannot
// be stopped. Each item or key of the format comes with one of the marks.
func (a DecodeArgs) ReadTree(marks ...string) (string, error) {
	text, err := a.Read(limits.DocumentBytes)
	nodes := 0
	for _, mark := range marks {
		nodes += strings.Count(text, mark)
	}
	if err == nil && nodes > limits.DocumentNodes {
		err = fmt.Errorf("more than the limit of %d items and keys\nJSON and CSV can hold more", limits.DocumentNodes)
	}
	return text, err
}

// WithSpaceHint points out a no-break space, which text pasted from a web page
// has and no editor shows.
func WithSpaceHint(text string, err error) error {
	at := strings.Index(text, "\u00a0")
	if at < 0 {
		return err
	}
	return fmt.Errorf("%w\n%w", err, ErrorAt(text, at, "a no-break space, which only a string may hold; retype it as a plain space"))
}

// EncodeArgs is the first argument of an encoder.
type EncodeArgs struct {
	Value value.Value `arg:"value" doc:"the value to write"`
}

// ErrorAt places an error at a byte offset in text.
func ErrorAt(text string, offset int, reason string) error {
	line, column := textfile.Position(text, offset)
	return fmt.Errorf("line %d, column %d: %s", line, column, reason)
}

// Fields builds a dict of any size in linear time.
type Fields struct {
	Dict  value.Dict
	Index map[string]int
}

func (f *Fields) Get(key string) value.Value {
	if i, ok := f.Index[key]; ok {
		return f.Dict[i].Value
	}
	return nil
}

func (f *Fields) Set(key string, v value.Value) {
	if i, ok := f.Index[key]; ok {
		f.Dict[i].Value = v
		return
	}
	if f.Index == nil {
		f.Index = map[string]int{}
	}
	f.Index[key] = len(f.Dict)
	f.Dict = append(f.Dict, value.F(key, v))
}
