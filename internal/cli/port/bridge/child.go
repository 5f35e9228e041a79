package bridge

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// queuedMessages may wait for a child that is still loading before the server waits too.
	queuedMessages = 4096
	// stopWait is how long a child has to exit before it is killed.
	stopWait = 5 * time.Second

	cancelled = "notifications/cancelled"
)

// A child is one run of `mcpscript serve`.
type child struct {
	cmd    *exec.Cmd
	conn   mcp.Connection
	outbox chan jsonrpc.Message // nil asks it to exit
	ended  chan struct{}
	prefix string // of the ids that its questions have for the client

	mu        sync.Mutex
	waiting   map[jsonrpc.ID]func(*jsonrpc.Response) // nil once it has ended
	questions map[jsonrpc.ID]jsonrpc.ID              // from the client's id to the child's
}

// startChild starts cmd, whose questions and notifications go to hear.
func startChild(cmd *exec.Cmd, hear func(*jsonrpc.Request)) (*child, error) {
	cmd.Stderr = os.Stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	transport := &mcp.IOTransport{Reader: stdout, Writer: stdin, MaxLineLength: maxLineBytes}
	conn, _ := transport.Connect(context.Background()) // it only wraps the pipes
	c := &child{
		cmd: cmd, conn: conn, prefix: rand.Text(),
		outbox: make(chan jsonrpc.Message, queuedMessages), ended: make(chan struct{}),
		waiting: map[jsonrpc.ID]func(*jsonrpc.Response){}, questions: map[jsonrpc.ID]jsonrpc.ID{},
	}
	go c.write(stdin)
	go c.read(hear)
	return c, nil
}

func (c *child) write(stdin io.Closer) {
	defer func() { _ = stdin.Close() }()
	for {
		select {
		case m := <-c.outbox:
			if m == nil || c.conn.Write(context.Background(), m) != nil {
				return
			}
		case <-c.ended:
			return
		}
	}
}

func (c *child) read(hear func(*jsonrpc.Request)) {
	for {
		m, _ := c.conn.Read(context.Background()) // how the child exits says more than the error
		switch m := m.(type) {
		case *jsonrpc.Response:
			if done := c.take(m.ID); done != nil {
				done(m)
			}
		case *jsonrpc.Request:
			hear(c.forClient(m))
		default:
			c.end(hear)
			return
		}
	}
}

// end fails the calls that the child left, and withdraws its questions.
func (c *child) end(hear func(*jsonrpc.Request)) {
	defer close(c.ended)
	_ = c.conn.Close()
	kill := time.AfterFunc(stopWait, func() { _ = c.cmd.Process.Kill() })
	defer kill.Stop()
	_ = c.cmd.Wait()
	c.mu.Lock()
	waiting, questions := c.waiting, c.questions
	c.waiting, c.questions = nil, nil
	c.mu.Unlock()
	for id := range questions {
		hear(cancellation(id))
	}
	for id, done := range waiting {
		done(&jsonrpc.Response{ID: id, Error: &lostError{fmt.Errorf(
			"mcpscript ended (%v); the server's stderr may say why, and the next request starts it again", c.cmd.ProcessState)}})
	}
}

// A lostError is a request that the script did not answer.
type lostError struct{ error }

// forClient gives a question an id that cannot be one of the SDK's.
func (c *child) forClient(m *jsonrpc.Request) *jsonrpc.Request {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case m.IsCall():
		id := stringID(c.prefix, m.ID.Raw())
		c.questions[id], m.ID = m.ID, id
	case m.Method == cancelled:
		id := stringID(c.prefix, cancelledID(m).Raw())
		delete(c.questions, id)
		return cancellation(id)
	}
	return m
}

// answer passes on the client's response, if the question was the child's.
func (c *child) answer(m *jsonrpc.Response) bool {
	c.mu.Lock()
	id, asked := c.questions[m.ID]
	delete(c.questions, m.ID)
	c.mu.Unlock()
	if asked {
		c.send(&jsonrpc.Response{ID: id, Result: m.Result, Error: m.Error})
	}
	return asked
}

// call sends a request, unless the child has ended. done hears its answer.
func (c *child) call(m *jsonrpc.Request, done func(*jsonrpc.Response)) bool {
	c.mu.Lock()
	alive := c.waiting != nil
	if alive {
		c.waiting[m.ID] = done
	}
	c.mu.Unlock()
	if alive {
		c.send(m)
	}
	return alive
}

// take stops waiting for a request, and returns what would have heard its answer.
func (c *child) take(id jsonrpc.ID) func(*jsonrpc.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	done := c.waiting[id]
	delete(c.waiting, id)
	return done
}

func (c *child) send(m jsonrpc.Message) {
	select {
	case c.outbox <- m:
	case <-c.ended:
	}
}

// stop lets the child finish what it can, and waits for its end.
func (c *child) stop() {
	kill := time.AfterFunc(stopWait, func() { _ = c.cmd.Process.Kill() })
	defer kill.Stop()
	c.send(nil)
	<-c.ended
}

func stringID(prefix string, suffix any) jsonrpc.ID {
	id, _ := jsonrpc.MakeID(fmt.Sprint(prefix, suffix)) // any string is an id
	return id
}

func cancellation(id jsonrpc.ID) *jsonrpc.Request {
	params, _ := json.Marshal(mcp.CancelledParams{RequestID: id.Raw()})
	return &jsonrpc.Request{Method: cancelled, Params: params}
}

// cancelledID returns the zero ID, which is no request's, for a malformed notice.
func cancelledID(notice *jsonrpc.Request) jsonrpc.ID {
	var params mcp.CancelledParams
	_ = json.Unmarshal(notice.Params, &params)
	id, _ := jsonrpc.MakeID(params.RequestID)
	return id
}
