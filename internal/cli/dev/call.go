package dev

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/lint"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
)

// A Request is what the page asks to run.
type Request struct {
	Kind      string          `json:"kind"`
	Name      string          `json:"name"`      // for a resource, its URI or template
	Arguments json.RawMessage `json:"arguments"` // an object
	ByView    bool            `json:"byView,omitempty"`
}

// URI returns the resource that r names, with a template filled in.
func (r Request) URI() string {
	template, err := uritemplate.New(r.Name)
	if err != nil || len(template.Varnames()) == 0 {
		return r.Name
	}
	given, values := client.ObjectOf(r.Arguments), uritemplate.Values{}
	for name, raw := range given {
		if text := given.Text(name); raw[0] == '"' {
			values.Set(name, uritemplate.String(text))
		} else {
			values.Set(name, uritemplate.String(string(raw)))
		}
	}
	uri, err := template.Expand(values)
	if err != nil {
		return r.Name // the server then says that there is no such resource
	}
	return uri
}

// A call is a Request that has begun.
type call struct {
	Request
	server  *Server
	number  int
	cancel  context.CancelFunc
	asking  *question  // guarded by the Server's mu
	answers []answered // so far
}

// An ending is how a call ended.
type ending struct {
	Result       json.RawMessage `json:"result,omitempty"`
	Error        string          `json:"error,omitempty"`
	Cancelled    bool            `json:"cancelled,omitempty"`
	Milliseconds float64         `json:"milliseconds"`
	Tokens       int             `json:"tokens"`
	Loads        int             `json:"loads"` // of the state when the call began
	Test         string          `json:"test,omitempty"`
	Command      string          `json:"command"`
}

// begin starts a call, and returns its number. The journal tells the rest.
func (s *Server) begin(ctx context.Context, r Request) (client.Object, error) {
	scripts, err := s.backend()
	if err != nil {
		return nil, err
	}
	if r.Kind != Tool && r.Kind != Resource && r.Kind != Prompt {
		return nil, fmt.Errorf("kind: want tool, resource or prompt, got %.50q", r.Kind)
	}
	if len(r.Arguments) == 0 || r.Arguments[0] != '{' {
		return nil, errors.New("the arguments must be a JSON object")
	}
	if tool := backend.NewDirectory(scripts.Catalog()).Tool(r.Name); r.ByView && tool != nil && isKeptFromViews(*tool) {
		return nil, fmt.Errorf(`a view may not call %q, since the visibility in its meta lacks "app"`, r.Name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.calls) >= limits.DevRunningCalls {
		return nil, fmt.Errorf("%d calls are still running\ncancel one of them in the history", len(s.calls))
	}
	s.lastCall++
	c := &call{Request: r, server: s, number: s.lastCall}
	ctx, c.cancel = context.WithCancel(ctx)
	s.calls[c.number] = c
	s.journal.open(c.number)
	s.journal.put(c.number, "begin", "", r)
	go c.run(ctx, scripts.Catalog(), s.loads)
	return client.Object{"call": client.Encode(c.number)}, nil
}

func (c *call) run(ctx context.Context, catalog *backend.Catalog, loads int) {
	s, start := c.server, time.Now()
	defer c.cancel()
	result, err := s.do(ctx, c.number, c.protocolCall(catalog))
	end := ending{Result: result, Milliseconds: float64(time.Since(start).Microseconds()) / 1000, Tokens: tokensOf(result), Loads: loads}
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		end.Error = fmt.Sprintf("%s (error %d)", refusal.Message, refusal.Code)
	} else if err != nil {
		end.Error, end.Cancelled = err.Error(), ctx.Err() != nil
	}
	end.Test, end.Command = c.asTest(catalog, client.ObjectOf(result)), s.options.Command(catalog, c.Request)
	s.mu.Lock()
	delete(s.calls, c.number)
	s.mu.Unlock()
	s.journal.put(c.number, "end", "", end)
}

func (c *call) protocolCall(catalog *backend.Catalog) client.Call {
	journal := c.server.journal
	request := client.Call{
		Method: "prompts/get", Params: client.Object{"name": client.Encode(c.Name), "arguments": c.Arguments}, Ask: c.ask,
		Progress: func(params client.Object) { journal.put(c.number, "progress", "", params) },
		Status: func(message string) {
			journal.put(c.number, "progress", "", client.Object{"message": client.Encode(message)})
		},
	}
	switch c.Kind {
	case Tool:
		tool := backend.NewDirectory(catalog).Tool(c.Name)
		request.Method, request.Tasks = "tools/call", tool != nil && tool.Task != backend.NoTask
	case Resource:
		request.Method, request.Params = "resources/read", client.Object{"uri": client.Encode(c.URI())}
	}
	return request
}

type callNumber struct {
	Call int `json:"call"`
}

func (s *Server) cancel(_ context.Context, which callNumber) (client.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.calls[which.Call]; c != nil { // else it has just ended
		c.cancel()
	}
	return nil, nil
}

// textsOf returns the text of each block of a tool's, a resource's or a prompt's result.
func textsOf(result client.Object) (texts []string) {
	blocks := append(result.Items("content"), result.Items("contents")...)
	for _, message := range result.Items("messages") {
		blocks = append(blocks, client.ObjectOf(message)["content"])
	}
	for _, raw := range blocks {
		if block := client.ObjectOf(raw); block["text"] != nil {
			texts = append(texts, block.Text("text"))
		} else if block.Object("resource")["text"] != nil {
			texts = append(texts, block.Object("resource").Text("text"))
		}
	}
	return texts
}

// tokensOf leaves out images and sound, whose cost depends on the model.
func tokensOf(raw json.RawMessage) int {
	result, size := client.ObjectOf(raw), 0
	for _, text := range textsOf(result) {
		size += len(text)
	}
	return lint.TokensIn(cmp.Or(size, len(result["structuredContent"])))
}
