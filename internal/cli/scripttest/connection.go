package scripttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/process"
	"github.com/mcpscript/mcpscript/stdio"
)

// A message is any JSON-RPC message, in either direction.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *answerError    `json:"error,omitempty"`
}

type answerError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *answerError) Error() string { return fmt.Sprintf("error %d: %s", e.Code, e.Message) }

// A connection is JSON-RPC to a child process.
type connection struct {
	cmd    *exec.Cmd
	group  *process.Group
	stdin  io.Closer
	out    *stdio.Writer
	stderr tail
	ended  chan struct{} // closed at the end of its stdout

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan message
	faults  []error
}

// connect starts a command, and returns its stdout for listen.
func connect(argv, env []string) (*connection, io.Reader, error) {
	c := &connection{cmd: exec.Command(argv[0], argv[1:]...), ended: make(chan struct{}), waiting: map[string]chan message{}}
	c.cmd.Env, c.cmd.Stderr, c.cmd.WaitDelay = env, &c.stderr, limits.TestStopWait
	stdin, inErr := c.cmd.StdinPipe()
	stdout, outErr := c.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		c.group, err = process.Start(c.cmd)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot start the server: %w", err)
	}
	c.stdin, c.out = stdin, stdio.NewWriter(stdin, func() {})
	return c, stdout, nil
}

// listen delivers answers, and hands every other message to handle.
func (c *connection) listen(stdout io.Reader, handle func(message)) {
	defer close(c.ended)
	for lines := stdio.NewReader(stdout, limits.LineBytes); ; {
		line, err := lines.Next()
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(line, &m) != nil || m.JSONRPC != "2.0" {
			c.fault(fmt.Errorf("the server's stdout has a line that is not a message: %.200q", line))
			continue
		}
		if m.Method != "" {
			handle(m)
			continue
		}
		c.mu.Lock()
		if answer, ok := c.waiting[string(m.ID)]; ok {
			answer <- m
			delete(c.waiting, string(m.ID))
		}
		c.mu.Unlock()
	}
}

// fault keeps the first thing that the server did wrong.
func (c *connection) fault(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.faults == nil {
		c.faults = []error{err}
	}
}

func (c *connection) send(m message) {
	m.JSONRPC = "2.0"
	line, _ := json.Marshal(m) // its raw parts have been checked
	c.out.Send(line)
}

func (c *connection) call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	answer := make(chan message, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.waiting[id] = answer
	c.mu.Unlock()
	c.send(message{ID: json.RawMessage(id), Method: method, Params: params})
	var m message
	select {
	case m = <-answer:
	case <-ctx.Done():
		return nil, fmt.Errorf("%s: %w", method, context.Cause(ctx))
	case <-c.ended:
		if len(answer) == 0 {
			return nil, errors.New("the server ended before it answered " + method)
		}
		m = <-answer
	}
	if m.Error != nil {
		return nil, m.Error
	}
	return m.Result, nil
}

// stop ends the server and all that it started.
func (c *connection) stop() (stderr string, faults []error) {
	c.out.Close()
	_ = c.stdin.Close()
	select {
	case <-c.ended:
	case <-time.After(limits.TestStopWait):
	}
	c.group.Kill()
	_ = c.cmd.Wait() // how it exits is not under test
	<-c.ended
	return string(c.stderr), c.faults
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-limits.TestStderrBytes):]
	return len(p), nil
}
