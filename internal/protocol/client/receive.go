package client

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// A route is what a transport knows about the request that a message belongs to.
type route struct {
	request *pending // nil for none
	unknown bool     // as on stdio
}

// A givenUp request may go on at the server, whose questions and logs for it must
// not reach another owner.
type givenUp struct {
	id, owner string
	at        time.Time
}

// recentlyGivenUp needs c.mu.
func (c *Client) recentlyGivenUp() []givenUp {
	for len(c.givenUp) > 0 && time.Since(c.givenUp[0].at) > limits.ServerStrayWait {
		c.givenUp = c.givenUp[1:]
	}
	return c.givenUp
}

// receive takes what the server sent, and reports whether it is JSON-RPC.
func (c *Client) receive(data []byte, via route) bool {
	messages, ok := parse(data)
	for _, m := range messages {
		c.mu.Lock()
		c.silent = false
		p := c.addressee(m, via)
		c.mu.Unlock()
		switch {
		case m.Method == "":
			deliver(p, m)
		case p != nil:
			select {
			case p.related <- m:
			default: // the call is not keeping up, so reports are dropped
				if m.ID != nil {
					go c.answerAside(m)
				}
			}
		case m.ID != nil:
			go c.answerAside(m)
		case c.options.Notify != nil:
			c.options.Notify(m.Method, ObjectOf(m.Params))
		}
	}
	return ok
}

func deliver(p *pending, response *message) {
	switch {
	case p == nil: // it was given up
	case response.Error != nil:
		p.settle(nil, response.Error)
	case len(response.Result) == 0 || response.Result[0] != '{':
		p.settle(nil, errors.New("the server's answer to "+p.Method+" has neither an error nor a result that is an object"))
	default:
		p.settle(response.Result, nil)
	}
}

// addressee needs c.mu, and returns the request that takes a message, or nil.
func (c *Client) addressee(m *message, via route) *pending {
	var takes func(p *pending) bool
	switch {
	case m.Method == "" && m.ID == nil:
		return via.request
	case m.Method == "":
		id := strings.Trim(string(m.ID), `"`)
		c.givenUp = slices.DeleteFunc(c.givenUp, func(g givenUp) bool { return g.id == id })
		return c.pending[id]
	case m.Method == "notifications/progress":
		if p := c.pending[strings.Trim(string(ObjectOf(m.Params)["progressToken"]), `"`)]; p != nil && p.Progress != nil {
			return p
		}
		return nil
	case m.Method == "notifications/message":
		takes = func(p *pending) bool { return p.Log != nil }
	case m.ID != nil && m.Method != "ping":
		takes = func(p *pending) bool { return p.Ask != nil }
	default:
		return nil
	}
	if via.request != nil && takes(via.request) {
		return via.request
	}
	// Some servers put a call's questions on their standing stream, so that is as good as unknown.
	if via.request != nil || !via.unknown && m.ID == nil {
		return nil
	}
	var newest *pending
	for _, p := range c.pending {
		switch {
		case !takes(p):
		case newest != nil && p.Owner != newest.Owner:
			return nil
		case newest == nil || p.number > newest.number:
			newest = p
		}
	}
	if newest != nil && slices.ContainsFunc(c.recentlyGivenUp(), func(g givenUp) bool { return g.owner != newest.Owner }) {
		return nil
	}
	return newest
}

// relate hands a call one of its messages.
func (c *Client) relate(ctx context.Context, call *Call, m *message) error {
	switch {
	case m.ID != nil:
		return c.answer(ctx, call, m)
	case m.Method == "notifications/progress":
		params := ObjectOf(m.Params)
		delete(params, "progressToken")
		call.Progress(params)
	default:
		call.Log(ObjectOf(m.Params))
	}
	return nil
}

// answerAside answers a request of the server that no call takes.
func (c *Client) answerAside(request *message) {
	if request.Method == "ping" {
		c.post(c.life, message{ID: request.ID, Result: []byte("{}")})
		return
	}
	_ = c.answer(c.life, nil, request) // only a call's Ask fails
}

func (c *Client) answer(ctx context.Context, call *Call, request *message) error {
	answers, err := c.ask(ctx, call, []backend.Question{question("", request.Method, request.Params)})
	if err != nil {
		answers = []backend.Answer{{Error: err.Error()}}
	}
	response := message{ID: request.ID, Result: answers[0].Result}
	if answers[0].Error != "" {
		response = message{ID: request.ID, Error: &Error{Code: codeInternal, Message: answers[0].Error}}
	}
	go c.post(c.life, response)
	return err
}

// Watch has the server report changes to its lists, and to those resources, to
// Options.Notify. It returns when the server stops doing so or ctx ends, and at
// once, with false, if the server never will.
func (c *Client) Watch(ctx context.Context, uris []string) (again bool) {
	if string(c.Capabilities.Object("resources")["subscribe"]) != "true" {
		uris = nil
	}
	if c.stateless {
		filter := Object{}
		for _, list := range []string{"tools", "prompts", "resources"} {
			if string(c.Capabilities.Object(list)["listChanged"]) == "true" {
				filter[list+"ListChanged"] = []byte("true")
			}
		}
		if len(uris) > 0 {
			filter["resourceSubscriptions"] = Encode(uris)
		}
		if len(filter) == 0 {
			return false
		}
		_, err := c.Request(ctx, "subscriptions/listen", Object{"notifications": Encode(filter)})
		_, refused := errors.AsType[*Error](err)
		return !refused
	}
	for _, uri := range uris {
		_, _ = c.Request(ctx, "resources/subscribe", Object{"uri": Encode(uri)}) // it only costs the news
	}
	if h, ok := c.transport.(*overHTTP); ok {
		return h.listen(ctx, c.Revision)
	}
	select {
	case <-ctx.Done():
	case <-c.Done():
	}
	return true
}
