package http

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// reader returns what takes the body in place of the response, or nil. It runs inside c.Wait.
func (args requestArgs) reader(ctx context.Context, c *builtin.Call) (reader, error) {
	switch {
	case args.OnLine != nil && args.OnEvent != nil, args.SaveTo != "" && cmp.Or(args.OnLine, args.OnEvent) != nil:
		return nil, errors.New("give only one of save_to, on_line and on_event")
	case args.SaveTo != "":
		if _, err := c.Script.Grants.Path(args.SaveTo, grant.Write); err != nil { // before the request has any effect
			return nil, fmt.Errorf("save_to: %w", err)
		}
		return func(resp *http.Response) error { return save(c.Script.Grants, args.SaveTo, resp.Body) }, nil
	case args.OnLine != nil:
		return stream{ctx, c, args.OnLine}.lines, nil
	case args.OnEvent != nil:
		return stream{ctx, c, args.OnEvent}.events, nil
	}
	return nil, nil
}

// save replaces the file only once the whole body has come.
func save(grants *grant.Set, path string, body io.Reader) error {
	from := &watchedReader{Reader: body}
	err := grants.WriteFile(path, from, 0o666)
	if err != nil && from.err == nil {
		return finalError{fmt.Errorf("save_to: %w", err)}
	}
	return from.err
}

// A watchedReader tells the network's errors from the disk's.
type watchedReader struct {
	io.Reader
	err error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != io.EOF {
		w.err = err
	}
	return n, err
}

// A stream gives a body to a script's function, piece by piece.
type stream struct {
	ctx context.Context
	c   *builtin.Call
	fn  builtin.Function
}

var (
	errEnough        = errors.New("the function wants no more")
	errEventTooLarge = fmt.Errorf("a line or event of the stream is longer than the limit of %d MiB", limits.HTTPEventBytes>>20)
)

func (s stream) give(v value.Value) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	return s.c.Work(func() error {
		result, err := s.fn.Call(s.c, v)
		if err != nil {
			return finalError{err}
		}
		if result != nil && result.Kind() == value.KindBool {
			if more, _ := value.Plain(result); more == value.Bool(false) {
				return errEnough
			}
		}
		return nil
	})
}

func (s stream) lines(resp *http.Response) error {
	return s.scan(resp, func(line string) error { return s.give(value.String(line)) })
}

// events follows the HTML standard's "Interpreting an event stream".
func (s stream) events(resp *http.Response) error {
	if mediaType := resp.Header.Get("Content-Type"); strings.Contains(mediaType, "json") || strings.Contains(mediaType, "html") {
		return fmt.Errorf("the response is %s, not an event stream\nleave out on_event, or use on_line", mediaType)
	}
	var name, id string
	var data strings.Builder
	return s.scan(resp, func(line string) (err error) {
		field, text, _ := strings.Cut(line, ":")
		switch text = strings.TrimPrefix(text, " "); {
		case line == "":
			if data.Len() > 0 {
				err = s.give(value.Dict{
					value.F("event", value.String(cmp.Or(name, "message"))),
					value.F("data", value.String(strings.TrimSuffix(data.String(), "\n"))),
					value.F("id", value.String(id)),
				})
			}
			name = ""
			data.Reset()
		case field == "event":
			name = text
		case field == "id":
			id = text
		case field == "data":
			if data.WriteString(text + "\n"); data.Len() > limits.HTTPEventBytes {
				return errEventTooLarge
			}
		}
		return err
	})
}

// scan's errors are final, since a retry would repeat what the function has seen.
func (s stream) scan(resp *http.Response, each func(line string) error) (err error) {
	body := &watchedReader{Reader: resp.Body}
	lines := bufio.NewScanner(narrowed(resp, body))
	lines.Buffer(nil, limits.HTTPEventBytes)
	lines.Split(splitLines(body))
	for start := "\ufeff"; err == nil && lines.Scan(); start = "" {
		line := strings.TrimPrefix(lines.Text(), start)
		if !utf8.ValidString(line) {
			line = Text(resp, line)
		}
		err = each(line)
	}
	switch err = cmp.Or(err, lines.Err()); err {
	case nil, errEnough:
		return nil
	case bufio.ErrTooLong:
		err = errEventTooLarge
	}
	return finalError{describe(s.ctx, err, resp.Request.URL, resp.Request.URL)}
}

// narrowed turns a body in UTF-16, where a byte 10 need not end a line, into UTF-8.
func narrowed(resp *http.Response, body io.Reader) io.Reader {
	_, params, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")) // a broken one names no charset
	charset, data := params["charset"], bufio.NewReader(body)
	// One byte tells the marks apart, and a stream may pause after it. Neither starts UTF-8.
	switch first, err := data.Peek(1); {
	case err != nil:
		return failedReader{err}
	case first[0] == 0xff || first[0] == 0xfe:
		mark, _ := data.Peek(2) // a shorter body has no mark
		charset = cmp.Or(map[string]string{"\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be"}[string(mark)], charset)
	}
	if named, err := textfile.Lookup(charset); err == nil && named.Wide {
		return named.NewDecoder().Reader(data)
	}
	return data
}

type failedReader struct{ err error }

func (f failedReader) Read([]byte) (int, error) { return 0, f.err }

// splitLines ends a line at LF, CRLF or CR, without waiting to see what follows a CR.
// A line that a lost connection has cut short is dropped.
func splitLines(body *watchedReader) bufio.SplitFunc {
	afterCR := false
	return func(data []byte, atEnd bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		if i := bytes.IndexAny(data[start:], "\r\n"); i >= 0 {
			afterCR = data[start+i] == '\r'
			return start + i + 1, data[start : start+i], nil
		}
		if atEnd && len(data) > start && body.err == nil {
			return len(data), data[start:], nil
		}
		return 0, nil, nil
	}
}
