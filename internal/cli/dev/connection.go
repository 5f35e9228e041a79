package dev

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/script/view"
)

// capabilities are those of a host that can do everything.
const capabilities = `{"elicitation":{"form":{},"url":{}},"sampling":{},"roots":{},` +
	`"extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["` + view.MIMEType + `"]}}}`

func (s *Server) backend() (backend.Backend, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.scripts == nil {
		return nil, errors.New("the scripts have not loaded yet")
	}
	return s.scripts, nil
}

// do makes a request through the protocol, as a host would. Each has a connection
// of its own, so that every message and every printed line has one owner.
func (s *Server) do(ctx context.Context, number int, request client.Call) (json.RawMessage, error) {
	scripts, err := s.backend()
	if err != nil {
		return nil, err
	}
	server := mcp.NewServer(numbered{scripts, number}, mcp.Options{Stderr: s.options.Stderr})
	defer func() { server.Tasks().Close() }()
	session := recorded{server.NewSession(""), s.journal, number}
	c, err := client.Connect(ctx, client.InProcess(session), client.Options{Name: "mcpscript dev", Version: s.options.Version, LogLevel: backend.LevelDebug})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	request.Capabilities = client.ObjectOf([]byte(capabilities))
	return c.Do(ctx, request)
}

// numbered labels what a call prints with the call's number.
type numbered struct {
	backend.Backend
	number int
}

func (n numbered) Start(req *backend.Request, l backend.Listener) backend.Running {
	labelled := *req
	labelled.ID = strconv.Itoa(n.number)
	return n.Backend.Start(&labelled, l)
}

// OnChange leaves the changes to the Server, which outlasts a connection.
func (numbered) OnChange(func(string)) {}

// recorded enters a call's messages in the journal.
type recorded struct {
	client.Session
	journal *journal
	number  int
}

func (r recorded) Exchange(ctx context.Context, message []byte, related func([]byte)) ([]byte, error) {
	if r.number == noCall || client.ObjectOf(message).Text("method") == "server/discover" {
		return r.Session.Exchange(ctx, message, related)
	}
	r.journal.add(r.number, "message", "sent", string(message))
	answer, err := r.Session.Exchange(ctx, message, func(message []byte) {
		if r.journal.add(r.number, "message", "received", string(message)); related != nil {
			related(message)
		}
	})
	if answer != nil {
		r.journal.add(r.number, "message", "received", string(answer))
	}
	return answer, err
}

// complete passes on the params of a completion/complete.
func (s *Server) complete(ctx context.Context, params client.Object) (client.Object, error) {
	result, err := s.do(ctx, noCall, client.Call{Method: "completion/complete", Params: params})
	return client.ObjectOf(result).Object("completion"), err
}
