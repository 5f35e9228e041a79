// Package document holds what the modules that read and write a format share.
package document

import (
	"context"
	"fmt"
	"io"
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

// EncodingArg is the option of a reader whose files come in any encoding.
type EncodingArg struct {
	Encoding string `arg:"encoding,optional" doc:"such as \"windows-1251\" or \"shift_jis\"; by default Unicode and Windows-1252 are recognised"`
}

// Read returns the text as UTF-8. A Markdown fence around all of it, as a model
// writes one, is taken off and leaves the line numbers as they were.
func (a DecodeArgs) Read(maxBytes int, encoding string) (string, error) {
	const fence = "```"
	text, err := a.Text.Text(maxBytes, encoding)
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

// CheckNodes refuses a text with too many items and keys for a parser that builds
// a whole tree. Each of them comes with one of the marks.
func CheckNodes(text string, marks ...string) error {
	nodes := 0
	for _, mark := range marks {
		nodes += strings.Count(text, mark)
	}
	if nodes > limits.DocumentNodes {
		return fmt.Errorf("more than the limit of %d items and keys\nJSON and CSV can hold more", limits.DocumentNodes)
	}
	return nil
}

// Decode runs a decoder so that it, and the copying of its result into the
// script, stop when the call does. decode must have no effects.
func Decode(c *builtin.Call, input builtin.Data, decode func() (value.Value, error)) (value.Value, error) {
	v, err := builtin.Compute(c, len(input), decode)
	if err != nil || v == nil {
		return nil, err
	}
	return value.Until(c, v), nil
}

// Until returns a reader that fails once ctx has ended, which stops the parser that reads it.
func Until(ctx context.Context, r io.Reader) io.Reader { return stoppable{ctx, r} }

type stoppable struct {
	ctx context.Context
	r   io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.r.Read(p)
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
