package scripttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
)

const (
	clientInfo   = `{"name":"mcpscript test","version":"1"}`
	capabilities = `{"elicitation":{},"sampling":{},"roots":{}}`
)

// An object is a JSON object whose members stay as they were written.
type object map[string]json.RawMessage

func encode(v any) json.RawMessage {
	text, _ := json.Marshal(v) // only strings and checked JSON come here
	return text
}

// A server is the server under test, as its MCP client sees it.
type server struct {
	*connection
	patience time.Duration // for one request; 0 for no limit
	answers  *answers
	meta     object // what each request must carry, when there is no handshake

	replies   sync.Mutex
	lastToken int
	open      map[string]*reply // by progress token
}

// A reply is the result of a request, with the notifications that came meanwhile.
type reply struct {
	Result   json.RawMessage `json:"result"`
	Progress []object        `json:"progress"`
	Logs     []object        `json:"logs"`
}

// startServer returns a server to stop even when the handshake fails.
func startServer(ctx context.Context, argv, env []string, patience time.Duration, a *answers) (*server, error) {
	c, stdout, err := connect(argv, env)
	if err != nil {
		return nil, err
	}
	s := &server{connection: c, patience: patience, answers: a, open: map[string]*reply{}}
	go c.listen(stdout, s.handle)
	return s, s.handshake(ctx)
}

func (s *server) handshake(ctx context.Context) error {
	ctx, cancel := s.withPatience(ctx)
	defer cancel()
	newest, newestWithHandshake := mcp.Revisions()[0], slices.DeleteFunc(mcp.Revisions(), mcp.IsStateless)[0]
	result, err := s.call(ctx, "initialize", encode(object{
		"protocolVersion": encode(newestWithHandshake), "capabilities": []byte(capabilities), "clientInfo": []byte(clientInfo),
	}))
	if _, refused := errors.AsType[*answerError](err); refused {
		const prefix = "io.modelcontextprotocol/"
		s.meta = object{
			prefix + "protocolVersion": encode(newest), prefix + "logLevel": encode("debug"),
			prefix + "clientCapabilities": []byte(capabilities), prefix + "clientInfo": []byte(clientInfo),
		}
		return nil
	}
	if err != nil {
		return err
	}
	s.send(message{Method: "notifications/initialized"})
	if jsonrpc.Member(jsonrpc.Member(result, "capabilities"), "logging") != nil {
		_, err = s.call(ctx, "logging/setLevel", []byte(`{"level":"debug"}`))
	}
	return err
}

func (s *server) withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.patience == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, s.patience, fmt.Errorf("no answer within %v; raise --timeout if it needs longer", s.patience))
}

func (s *server) request(ctx context.Context, method string, given json.RawMessage) (*reply, error) {
	ctx, cancel := s.withPatience(ctx)
	defer cancel()
	r := &reply{Progress: []object{}, Logs: []object{}}
	token := s.track(r)
	defer s.forget(token)

	params, meta := object{}, object{"progressToken": []byte(token)}
	maps.Copy(meta, s.meta)
	if err := json.Unmarshal(given, &params); err != nil {
		return nil, err
	}
	jsonrpc.Members(params["_meta"], func(name, value []byte) { meta[string(name)] = value })
	params["_meta"] = encode(meta)
	for range limits.TestRounds {
		result, err := s.call(ctx, method, encode(params))
		if err != nil || string(jsonrpc.Member(result, "resultType")) != `"input_required"` {
			r.Result = result
			return r, err
		}
		if params["inputResponses"], err = s.answerRound(result); err != nil {
			return nil, err
		}
		if params["requestState"] = jsonrpc.Member(result, "requestState"); params["requestState"] == nil {
			delete(params, "requestState")
		}
	}
	return nil, fmt.Errorf("the server still asks for input after %d rounds", limits.TestRounds)
}

func (s *server) answerRound(result []byte) (_ json.RawMessage, err error) {
	responses := object{}
	jsonrpc.Members(jsonrpc.Member(result, "inputRequests"), func(key, question []byte) {
		if method, _ := jsonrpc.String(jsonrpc.Member(question, "method")); err == nil {
			responses[string(key)], err = s.answers.next(method)
		}
	})
	return encode(responses), err
}

func (s *server) track(r *reply) (token string) {
	s.replies.Lock()
	defer s.replies.Unlock()
	s.lastToken++
	token = strconv.Itoa(s.lastToken)
	s.open[token] = r
	return token
}

func (s *server) forget(token string) {
	s.replies.Lock()
	defer s.replies.Unlock()
	delete(s.open, token)
}

// handle answers the server's requests, and notes its notifications.
func (s *server) handle(m message) {
	if m.ID != nil {
		answer := message{ID: m.ID}
		var err error
		if answer.Result, err = s.answers.next(m.Method); err != nil {
			answer.Error = &answerError{jsonrpc.CodeInternal, err.Error()}
		}
		s.send(answer)
		return
	}
	var params object
	if json.Unmarshal(m.Params, &params) != nil {
		return
	}
	token := string(params["progressToken"])
	delete(params, "progressToken")
	s.replies.Lock()
	defer s.replies.Unlock()
	for own, r := range s.open {
		switch {
		case m.Method == "notifications/progress" && own == token && len(r.Progress) < limits.TestNotes:
			r.Progress = append(r.Progress, params)
		case m.Method == "notifications/message" && len(r.Logs) < limits.TestNotes:
			r.Logs = append(r.Logs, params)
		}
	}
}
