package fs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// blockBytes is how much is read at a time, and so between two looks at the call's context.
const blockBytes = 64 << 10

type linesArgs struct {
	Path string `arg:"path" doc:"the file"`
	document.EncodingArg
}

// A lineReader hands out a file's lines from one block at a time.
type lineReader struct {
	reading sync.Mutex // a script can share the reader between calls, or branches of parallel
	file    source
	data    io.Reader // the file, unpacked; nil after its end
	parts   textfile.Parts
	partial []byte // read, and not yet a whole line
	block   string // whole lines that end in LF, but for the file's last
	line    int    // how many were handed out
	failure error
}

func lines(c *builtin.Call, args linesArgs) (value.Value, error) {
	r := new(lineReader)
	if err := c.Wait(func() error { return r.open(c, args) }); err != nil {
		return nil, err
	}
	return &builtin.Iterator{Name: "fs.lines", Next: r.next}, nil
}

func (r *lineReader) open(c *builtin.Call, args linesArgs) error {
	file, err := openSource(c, args.Path)
	if err != nil {
		return err
	}
	c.Defer(func() { _ = file.Close() }) // a loop may be left early
	r.file = file
	data := bufio.NewReaderSize(file.File, textfile.SampleBytes)
	if start, _ := data.Peek(3); string(start) == document.GzipMagic {
		unpacked, err := document.Gunzip(data)
		if err != nil {
			return r.explain(err)
		}
		data = bufio.NewReaderSize(unpacked, textfile.SampleBytes)
	}
	start, err := data.Peek(textfile.SampleBytes)
	if err != nil && err != io.EOF {
		return r.explain(err)
	}
	if r.parts, err = textfile.NewParts(string(start), args.Encoding); err != nil {
		return r.explain(err)
	}
	r.data, r.parts = r.parts.Narrow(data)
	return nil
}

func (r *lineReader) next(c *builtin.Call) (value.Value, error) {
	if !r.reading.TryLock() {
		return nil, errors.New("another call or branch is reading these lines\ngive each its own fs.lines")
	}
	defer r.reading.Unlock()
	for r.block == "" && r.failure == nil {
		if r.data == nil {
			return nil, nil
		}
		r.failure = c.Wait(func() error { return r.explain(r.fill()) })
	}
	if r.failure != nil {
		return nil, r.failure
	}
	var line string
	line, r.block, _ = strings.Cut(r.block, "\n")
	r.line++
	return value.String(strings.Clone(line)), nil // a line that is kept must not keep its block
}

// fill reads one more block, which may end no line.
func (r *lineReader) fill() error {
	before := len(r.partial)
	r.partial = slices.Grow(r.partial, blockBytes)
	n, err := r.data.Read(r.partial[before : before+blockBytes])
	r.partial = r.partial[:before+n]
	end := len(r.partial)
	switch {
	case err == io.EOF:
		r.data = nil
		_ = r.file.Close()
	case err != nil:
		return err
	default:
		// A CR at the very end may be half of a CRLF.
		from := max(0, before-1)
		last := bytes.LastIndexAny(bytes.TrimSuffix(r.partial[from:], []byte("\r")), "\r\n")
		if end = from + last + 1; last >= 0 {
			break
		}
		if len(r.partial) > limits.FileLineBytes {
			return fmt.Errorf("line %d is longer than the limit of %d MiB\nread ranges with fs.read_bytes", r.line+1, limits.FileLineBytes>>20)
		}
		return nil
	}
	text, err := r.parts.Decode(string(r.partial[:end]), r.line+1)
	r.block, r.partial = textfile.WithLF(text), r.partial[:copy(r.partial, r.partial[end:])]
	return err
}

func (r *lineReader) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, os.ErrClosed):
		return fmt.Errorf("%s was closed when the call that opened it ended\ncall fs.lines in the function that reads the lines", r.file.name)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s: the gzip data is cut short, after line %d", r.file.name, r.line)
	}
	return r.file.named(err)
}
