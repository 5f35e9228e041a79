// Package trace records the messages of a server, one JSON line each.
package trace

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// A Recorder writes the trace of every client of a server.
type Recorder struct {
	mu     sync.Mutex
	out    io.Writer
	file   *os.File
	stderr io.Writer
}

// Open appends to the file at path, or with "-" writes to stderr.
func Open(path string, stderr io.Writer) (*Recorder, error) {
	if path == "-" {
		return &Recorder{out: stderr, stderr: stderr}, nil
	}
	if info, err := os.Stat(path); err == nil {
		stdout, _ := os.Stdout.Stat()
		if !info.Mode().IsRegular() || os.SameFile(info, stdout) {
			return nil, fmt.Errorf("--trace %s: want a regular file that is not the server's stdout, or - for stderr", path)
		}
	}
	// Arguments and results may hold secrets.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--trace: %w", err)
	}
	return &Recorder{out: file, file: file, stderr: stderr}, nil
}

// Close ends the trace.
func (r *Recorder) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.out = io.Discard; r.file != nil {
		_ = r.file.Close() // every line has been written already
	}
}

// Session returns the function that records one client's messages.
func (r *Recorder) Session() func(incoming bool, message []byte) {
	return (&session{r, map[requestKey]request{}}).record
}

type session struct {
	*Recorder
	open map[requestKey]request
}

// The client and the server each number their own requests.
type requestKey struct {
	incoming bool
	id       string
}

type request struct {
	start   time.Time
	traceID string
}

func (s *session) record(incoming bool, message []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	scanner := rawjson.Scan(message)
	switch {
	case rawjson.Check(message) != nil:
		s.write(incoming, request{}, `"text":`, rawjson.AppendBytes(nil, message))
	case scanner.Peek() == '[' && len(message) > len("[]"):
		jsonrpc.Every(message, func(member []byte) bool {
			s.write(incoming, s.match(incoming, member), `"message":`, member)
			return true
		})
	default:
		s.write(incoming, s.match(incoming, message), `"message":`, message)
	}
}

// match returns the request that a message belongs to, with its start only for an answer.
func (s *session) match(incoming bool, message []byte) request {
	var id, method, params []byte
	jsonrpc.Members(message, func(name, value []byte) {
		switch string(name) {
		case "id":
			id = value
		case "method":
			method = value
		case "params":
			params = value
		}
	})
	if method == nil {
		return s.finish(requestKey{!incoming, string(id)})
	}
	if string(method) == `"notifications/cancelled"` {
		return s.finish(requestKey{incoming, string(jsonrpc.Member(params, "requestId"))})
	}
	var traceID string
	parent, _ := jsonrpc.String(jsonrpc.Member(jsonrpc.Member(params, "_meta"), "traceparent"))
	if fields := strings.Split(parent, "-"); len(fields) >= 4 { // version-trace-span-flags
		traceID = fields[1]
	}
	if id != nil {
		s.open[requestKey{incoming, string(id)}] = request{time.Now(), traceID}
	}
	return request{traceID: traceID}
}

func (s *session) finish(key requestKey) request {
	defer delete(s.open, key)
	return s.open[key]
}

func (s *session) write(incoming bool, of request, key string, message []byte) {
	direction := "out"
	if incoming {
		direction = "in"
	}
	line := fmt.Appendf(nil, `{"time":%q,"direction":%q,`, time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), direction)
	if !of.start.IsZero() {
		line = fmt.Appendf(line, `"duration_ms":%.3f,`, time.Since(of.start).Seconds()*1000)
	}
	if of.traceID != "" {
		line = append(rawjson.AppendString(append(line, `"trace_id":`...), of.traceID), ',')
	}
	line = append(append(line, key...), message...)
	for i, c := range line { // over HTTP a message may span lines, but only between tokens
		if c == '\n' || c == '\r' {
			line[i] = ' '
		}
	}
	if _, err := s.out.Write(append(line, "}\n"...)); err != nil {
		s.out = io.Discard
		_, _ = fmt.Fprintf(s.stderr, "mcpscript: the trace stops here: %v\n", err)
	}
}
