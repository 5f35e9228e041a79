package bridge

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A relay is a transport that takes the script's messages aside before the SDK
// reads them. They pass as they were written, so the script sees the real
// client, in whichever revision that speaks, and no number is rounded.
type relay struct {
	mcp.Connection // to the client
	transport      mcp.Transport
	server         *Server

	mu       sync.Mutex
	child    *child // nil until it is needed
	stopped  bool
	settings []setting
}

// A setting is a message whose effect lasts, so that each new child must hear it.
type setting struct {
	key     string
	message *jsonrpc.Request
}

func (r *relay) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	r.Connection, err = r.transport.Connect(ctx)
	return r, err
}

// Read returns the next message that is for the SDK.
func (r *relay) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		m, err := r.Connection.Read(ctx)
		if err != nil {
			r.stop() // while its last answers can still be written
			return nil, err
		}
		if !r.divert(m) {
			return m, nil
		}
	}
}

func (r *relay) divert(m jsonrpc.Message) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch m := m.(type) {
	case *jsonrpc.Response:
		return r.child != nil && r.child.answer(m)
	case *jsonrpc.Request:
		if item, ok := r.server.Route(m.Method, m.Params); ok && m.IsCall() && r.server.IsForwarded(item) {
			r.call(m, func(answer *jsonrpc.Response) { r.reply(item, answer) })
			return true
		}
		// The SDK has no tasks, so any task is one that a forwarded tool began.
		if strings.HasPrefix(m.Method, "tasks/") && m.IsCall() {
			r.call(m, func(answer *jsonrpc.Response) { r.reply(Item{"request", m.Method}, answer) })
			return true
		}
		r.overhear(m)
	}
	return false
}

// overhear tells the script of a message that the SDK answers. It needs r.mu.
func (r *relay) overhear(m *jsonrpc.Request) {
	key, lasts := m.Method, true
	// The client may use its id again once the SDK has answered.
	told := &jsonrpc.Request{Method: m.Method, Params: m.Params}
	if m.IsCall() {
		told.ID = stringID(rand.Text(), "")
	}
	switch m.Method {
	case "initialize", "notifications/initialized", "logging/setLevel":
	case "resources/subscribe", "resources/unsubscribe":
		key, lasts = "uri "+targetOf(m.Params).URI, m.Method == "resources/subscribe"
	case "subscriptions/listen":
		key, told.ID = fmt.Sprintf("id %#v", m.ID.Raw()), m.ID
	case cancelled:
		id := cancelledID(m)
		key, lasts = fmt.Sprintf("id %#v", id.Raw()), false
		if r.child != nil {
			r.child.take(id)
		}
	default:
		return
	}
	r.settings = slices.DeleteFunc(r.settings, func(s setting) bool { return s.key == key })
	if lasts {
		r.settings = append(r.settings, setting{key, told})
	}
	if r.child != nil {
		r.child.send(told)
	}
}

// call sends a request to the script, which it starts if need be. It needs r.mu.
func (r *relay) call(m *jsonrpc.Request, done func(*jsonrpc.Response)) {
	if r.child != nil && r.child.call(m, done) {
		return
	}
	err := r.start()
	if err == nil && !r.child.call(m, done) {
		err = errors.New("mcpscript ended at once; the server's stderr may say why")
	}
	if err != nil {
		done(&jsonrpc.Response{ID: m.ID, Error: &lostError{err}})
	}
}

func (r *relay) start() error {
	if r.stopped {
		return errors.New("the server is stopping")
	}
	cmd, err := r.server.serveCommand()
	if err != nil {
		return err
	}
	if r.child, err = startChild(cmd, r.hear); err != nil {
		return err
	}
	for _, s := range r.settings {
		r.child.send(s.message)
	}
	return nil
}

func (r *relay) reply(item Item, answer *jsonrpc.Response) {
	if lost, ok := answer.Error.(*lostError); ok {
		message := fmt.Sprintf("the %s %q is not ported yet, and its script did not answer: %v", item.Kind, item.Name, lost)
		answer.Error = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: message}
		if item.Kind == Tool {
			answer.Error = nil
			answer.Result, _ = json.Marshal(map[string]any{"content": Text(message), "isError": true, "resultType": "complete"})
		}
	}
	_ = r.Write(context.Background(), answer) // Read notices a client that has gone
}

// hear takes the script's questions and notifications.
func (r *relay) hear(m *jsonrpc.Request) {
	ctx := context.Background()
	switch {
	case m.Method == "notifications/resources/updated":
		_ = r.server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: targetOf(m.Params).URI})
	case m.IsCall(), m.Method == "notifications/progress", m.Method == "notifications/message", m.Method == cancelled:
		_ = r.Write(ctx, m)
	}
}

// ask puts a request of our own to the script.
func (r *relay) ask(ctx context.Context, method string, params, result any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	answers := make(chan *jsonrpc.Response, 1)
	r.mu.Lock()
	r.call(&jsonrpc.Request{ID: stringID(rand.Text(), ""), Method: method, Params: encoded}, func(m *jsonrpc.Response) { answers <- m })
	r.mu.Unlock()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer.Error != nil {
			return answer.Error
		}
		return json.Unmarshal(answer.Result, result)
	}
}

func (r *relay) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped = true; r.child != nil {
		r.child.stop()
	}
}
