package jsonrpc

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// ErrPeerGone is the outcome of a request of ours that the peer can no longer answer.
var ErrPeerGone = errors.New("no answer can come: the client went away, or the server is stopping")

// An outgoingCall is a request of ours that waits for its response.
type outgoingCall struct {
	done func(result []byte, err error)
}

// Call sends the peer a request that belongs to r, and returns its id. Unless
// Forget comes first, done is called once, on any goroutine. An error response
// arrives as an *Error. When Call itself fails, done is never called.
func (r *Request) Call(method string, params []byte, done func(result []byte, err error)) (id string, err error) {
	c := r.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if r.done || c.idle != nil {
		return "", ErrPeerGone
	}
	c.lastCall++
	id = strconv.Itoa(c.lastCall)
	message := outgoing(`"id":`+id+`,`, method, params)
	if len(message) > limits.LineBytes {
		return "", fmt.Errorf("the request is %d bytes, and a message may hold %d MiB", len(message), limits.LineBytes>>20)
	}
	if r.out.Queued()+len(message) > limits.UnreadResultBytes {
		return "", errors.New("the client is not reading its messages")
	}
	if c.calls == nil {
		c.calls = map[string]*outgoingCall{}
	}
	c.calls[id] = &outgoingCall{done}
	r.out.Send(message)
	return id, nil
}

// Forget stops waiting for the response to a Call, and reports whether it was
// still awaited.
func (c *Conn) Forget(id string) bool { return c.takeCall(id) != nil }

func (c *Conn) takeCall(id string) *outgoingCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := c.calls[id]
	delete(c.calls, id)
	return call
}

func (c *Conn) deliver(response *Message) {
	switch call := c.takeCall(string(response.ID)); {
	case call == nil:
	case response.failure != nil:
		call.done(nil, parseError(response.failure))
	default:
		call.done(response.result, nil)
	}
}
