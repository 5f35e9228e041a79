package fs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// A source is a file that is open for reading.
type source struct {
	*os.File
	name string
	size int64 // 0 for files that the system makes up as they are read
}

var errFolder = errors.New("is a folder, not a file")

func openSource(c *builtin.Call, name string) (source, error) {
	file, err := c.Script.Grants.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return source{}, err
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = fmt.Errorf("%s %w", name, errFolder)
	}
	if err != nil {
		_ = file.Close()
		return source{}, err
	}
	return source{file, name, info.Size()}, nil
}

func readFile(c *builtin.Call, name string, read func(source) (string, error)) (data string, err error) {
	err = c.Wait(func() error {
		file, err := openSource(c, name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		data, err = read(file)
		return err
	})
	return data, err
}

// part returns at most length bytes from offset.
func (s source) part(offset, length int64) (string, error) {
	expected := max(0, min(length, s.size-offset))
	if expected > limits.FileReadBytes {
		return "", s.tooLarge()
	}
	var data strings.Builder
	data.Grow(int(expected))
	buffer := make([]byte, min(max(expected, 512), 256<<10))
	_, err := io.CopyBuffer(&data, io.NewSectionReader(s.File, offset, min(length, limits.FileReadBytes+1)), buffer)
	if data.Len() > limits.FileReadBytes {
		return "", s.tooLarge()
	}
	return data.String(), s.named(err)
}

// named puts the file's name, as the script wrote it, before an error.
func (s source) named(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

func (s source) all() (string, error) { return s.part(0, limits.FileReadBytes+1) }

func (s source) tooLarge() error {
	return fmt.Errorf("%s: too large to read at once: the limit is %d MiB\n"+
		"read a few lines with head or tail, each in turn with fs.lines, or a range with fs.read_bytes", s.name, limits.FileReadBytes>>20)
}

type readArgs struct {
	Path string `arg:"path" doc:"the file"`
	Head *int   `arg:"head,optional" doc:"read only the first lines, this many"`
	Tail *int   `arg:"tail,optional" doc:"read only the last lines, this many"`
	document.EncodingArg
}

func read(c *builtin.Call, args readArgs) (value.Value, error) {
	switch {
	case args.Head != nil && args.Tail != nil:
		return nil, errors.New("give head or tail, not both")
	case args.Head != nil && *args.Head < 0, args.Tail != nil && *args.Tail < 0:
		return nil, errors.New("head and tail cannot be negative")
	}
	text, err := readFile(c, args.Path, func(file source) (string, error) {
		switch {
		case args.Head != nil:
			return file.head(*args.Head, args.Encoding)
		case args.Tail != nil:
			return file.tail(*args.Tail, args.Encoding)
		}
		return file.text(args.Encoding)
	})
	return value.String(text), err
}

func (s source) text(encoding string) (string, error) {
	data, err := s.all()
	if err != nil {
		return "", err
	}
	text, err := textfile.Read(data, encoding)
	return text, s.named(err)
}

func (s source) parts(encoding string) (textfile.Parts, error) {
	start, err := s.part(0, textfile.SampleBytes)
	if err != nil {
		return textfile.Parts{}, err
	}
	parts, err := textfile.NewParts(start, encoding)
	return parts, s.named(err)
}

// widestUnit is the size of a character, and of a byte order mark, in UTF-32.
const widestUnit = 4

// The window that head and tail look through starts small and grows until it
// holds enough lines. Its size is a multiple of any encoding's unit.
const firstWindow, windowGrowth = 16 << 10, 4

func (s source) head(lines int, encoding string) (string, error) {
	parts, err := s.parts(encoding)
	if err != nil {
		return "", err
	}
	for window := int64(firstWindow); ; window *= windowGrowth {
		data, err := s.part(0, window)
		if err != nil {
			return "", err
		}
		whole := int64(len(data)) < window
		if !whole && !parts.Wide() {
			data = data[:strings.LastIndexByte(data, '\n')+1] // half a character would pass for another encoding
		}
		text, err := parts.Decode(data, 1)
		if text, enough := firstLines(text, lines); err != nil || enough || whole {
			return text, s.named(err)
		}
	}
}

func (s source) tail(lines int, encoding string) (string, error) {
	parts, err := s.parts(encoding)
	if err != nil {
		return "", err
	}
	for window := int64(firstWindow); window < s.size; window *= windowGrowth {
		offset := (s.size - window + widestUnit - 1) &^ (widestUnit - 1)
		data, err := s.part(offset, s.size-offset)
		if err != nil {
			return "", err
		}
		if !parts.Wide() {
			start := strings.IndexByte(data, '\n')
			if start < 0 {
				continue
			}
			data = data[start:]
		}
		// The first line here may be partial, so it does not count.
		text, err := parts.Decode(data, 0)
		if text, enough := lastLines(text, lines); err != nil || enough {
			return text, s.named(err)
		}
	}
	text, err := s.text(encoding)
	text, _ = lastLines(text, lines)
	return text, err
}

func firstLines(text string, n int) (lines string, enough bool) {
	end := 0
	for range n {
		i := strings.IndexByte(text[end:], '\n')
		if i < 0 {
			return text, false
		}
		end += i + 1
	}
	return text[:end], true
}

func lastLines(text string, n int) (lines string, enough bool) {
	end := len(strings.TrimSuffix(text, "\n"))
	for range n {
		if end = strings.LastIndexByte(text[:end], '\n'); end < 0 {
			return text, false
		}
	}
	return text[min(end+1, len(text)):], true
}

type readBytesArgs struct {
	Path   string `arg:"path" doc:"the file"`
	Offset int    `arg:"offset" default:"0" doc:"where to start; a negative one counts from the end"`
	Length *int   `arg:"length,optional" doc:"the most bytes to read"`
}

func readBytes(c *builtin.Call, args readBytesArgs) (value.Value, error) {
	length := int64(limits.FileReadBytes + 1)
	if args.Length != nil {
		if length = int64(*args.Length); length < 0 {
			return nil, errors.New("length cannot be negative")
		}
	}
	data, err := readFile(c, args.Path, func(file source) (string, error) {
		offset := int64(args.Offset)
		if offset < 0 {
			offset = max(0, file.size+offset)
		}
		return file.part(offset, length)
	})
	return value.Bytes(data), err
}
