package client

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// An eventStream is what lasts of server-sent events from one response to the next.
type eventStream struct {
	lastID string
	retry  time.Duration
}

// read passes on the data of each event until the body ends, however it does.
// Only an event that is too long is an error.
func (s *eventStream) read(body io.Reader, event func(data []byte)) error {
	const fieldRoom = 64
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, limits.LineBytes+fieldRoom)
	var data []byte
	for lines.Scan() {
		field, text, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		text = bytes.TrimPrefix(text, []byte(" "))
		switch string(bytes.TrimPrefix(field, []byte("\xef\xbb\xbf"))) {
		case "data":
			if data = append(append(data, text...), '\n'); len(data) > limits.LineBytes+1 {
				return errTooLong()
			}
		case "id":
			s.lastID = string(text)
		case "retry":
			if n, err := strconv.ParseUint(string(text), 10, 31); err == nil {
				s.retry = time.Duration(n) * time.Millisecond
			}
		}
		if len(lines.Bytes()) == 0 && data != nil {
			event(data)
			data = nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLong()
	}
	return nil
}
