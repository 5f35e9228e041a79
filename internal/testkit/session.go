package testkit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// T is the part of a test that a Session reports to.
type T interface {
	Fatalf(format string, args ...any)
}

// A Message is one line from the server.
type Message struct {
	JSONRPC string
	ID      json.RawMessage
	Method  string
	Params  json.RawMessage
	Result  json.RawMessage
	Error   *struct {
		Code    int
		Message string
		Data    json.RawMessage
	}
	Line string `json:"-"`
}

// A Result is the result of a tool.
type Result struct {
	Text       string // of all its text blocks, one to a line
	IsError    bool
	Structured json.RawMessage
	JSON       string // the whole result
}

// A Session is a running server, driven from one goroutine. Any line on its
// stdout that is not a JSON-RPC message fails the test.
type Session struct {
	Cmd   *exec.Cmd
	Stdin io.WriteCloser
	// Others are the messages that came while waiting for a different one.
	Others []Message

	t      T
	lines  chan string
	lastID int
	stderr LockedBuffer
}

// Serve starts `mcpscript serve args...`, and stops it when the test ends.
func Serve(t testing.TB, args ...string) *Session {
	t.Helper()
	s := Start(t, exec.Command(Binary(t), append([]string{"serve"}, args...)...))
	t.Cleanup(s.Stop)
	return s
}

// Start starts any stdio server. Stop must follow.
func Start(t T, cmd *exec.Cmd) *Session {
	s := &Session{Cmd: cmd, t: t, lines: make(chan string, 1<<16)}
	if cmd.Stderr == nil {
		cmd.Stderr = &s.stderr
	}
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatalf("starting %s: %v", cmd, err)
	}
	s.Stdin = stdin
	go func() {
		defer close(s.lines)
		for r := bufio.NewReader(stdout); ; {
			line, err := r.ReadString('\n')
			if line != "" {
				s.lines <- line
			}
			if err != nil {
				return
			}
		}
	}()
	return s
}

// Send writes one line.
func (s *Session) Send(line string) {
	if _, err := io.WriteString(s.Stdin, line+"\n"); err != nil {
		s.t.Fatalf("writing to the server: %v\nstderr:\n%s", err, s.Stderr())
	}
}

// Begin sends a request and returns its id. params is JSON, or "" for none.
func (s *Session) Begin(method, params string) int {
	if s.lastID++; params != "" {
		params = `,"params":` + params
	}
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q%s}`, s.lastID, method, params))
	return s.lastID
}

// BeginCall sends a tools/call and returns its id. args is JSON, or "" for none.
func (s *Session) BeginCall(tool, args string) int {
	if args != "" {
		args = `,"arguments":` + args
	}
	name, _ := json.Marshal(tool)
	return s.Begin("tools/call", fmt.Sprintf(`{"name":%s%s}`, name, args))
}

// Request sends a request and waits for its answer.
func (s *Session) Request(method, params string) Message { return s.Answer(s.Begin(method, params)) }

// Call calls a tool and waits for its result.
func (s *Session) Call(tool, args string) Result { return s.Result(s.BeginCall(tool, args)) }

// Answer waits for the answer to a request.
func (s *Session) Answer(id int) Message {
	return s.Await(func(m Message) bool { return m.Method == "" && string(m.ID) == fmt.Sprint(id) })
}

// Result waits for the result of a tools/call. A protocol error fails the test.
func (s *Session) Result(id int) Result {
	m := s.Answer(id)
	var result struct {
		Content           []struct{ Type, Text string }
		IsError           bool
		StructuredContent json.RawMessage
	}
	if err := json.Unmarshal(m.Result, &result); err != nil {
		s.t.Fatalf("want a tool's result, got %.2000s", m.Line)
	}
	var texts []string
	for _, block := range result.Content {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return Result{strings.Join(texts, "\n"), result.IsError, result.StructuredContent, string(m.Result)}
}

// Await returns the first message that is wanted, from Others or as it comes.
func (s *Session) Await(wanted func(Message) bool) Message {
	for i, m := range s.Others {
		if wanted(m) {
			s.Others = append(s.Others[:i], s.Others[i+1:]...)
			return m
		}
	}
	for {
		m, ok := s.next()
		if !ok {
			s.t.Fatalf("the server closed stdout\nstderr:\n%s", s.Stderr())
		}
		if wanted(m) {
			return m
		}
		s.Others = append(s.Others, m)
	}
}

func (s *Session) next() (m Message, ok bool) {
	select {
	case m.Line, ok = <-s.lines:
	case <-time.After(Patience):
		s.t.Fatalf("nothing from the server for %v\nstderr:\n%s", Patience, s.Stderr())
	}
	if ok && (json.Unmarshal([]byte(m.Line), &m) != nil || m.JSONRPC != "2.0" || !strings.HasSuffix(m.Line, "\n")) {
		s.t.Fatalf("stdout has a line that is not a message: %.2000q", m.Line)
	}
	return m, ok
}

// Stderr returns what the server has written to stderr so far.
func (s *Session) Stderr() string { return s.stderr.String() }

// AwaitStderr waits until stderr matches a regular expression.
func (s *Session) AwaitStderr(pattern string) {
	wanted := regexp.MustCompile("(?m)" + pattern)
	for start := time.Now(); !wanted.MatchString(s.Stderr()); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > Patience {
			s.t.Fatalf("stderr never matched %q:\n%s", pattern, s.Stderr())
		}
	}
}

// Close closes stdin, adds what is still sent to Others, and returns the exit code.
func (s *Session) Close() int {
	_ = s.Stdin.Close()
	for m, ok := s.next(); ok; m, ok = s.next() {
		s.Others = append(s.Others, m)
	}
	_ = s.Cmd.Wait() // the exit code says it all
	return s.Cmd.ProcessState.ExitCode()
}

// Stop kills the server if it still runs, and fails the test if it saw a data race.
func (s *Session) Stop() {
	if s.Cmd.ProcessState == nil {
		_ = s.Cmd.Process.Kill()
		_ = s.Cmd.Wait()
	}
	if strings.Contains(s.Stderr(), "WARNING: DATA RACE") {
		s.t.Fatalf("%s", s.Stderr())
	}
}

// A LockedBuffer collects output that a test reads while it is being written.
type LockedBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *LockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *LockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}
