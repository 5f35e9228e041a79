package scripttest

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
)

// A server is the server under test, as its MCP client sees it.
type server struct {
	client   *client.Client
	failure  error         // why there is no client
	patience time.Duration // for one request; 0 for no limit
	stderr   tail

	mu        sync.Mutex
	lastToken int
	open      map[string]*reply // by progress token
	faults    []error
}

// A reply is the result of a request, with the notifications that came meanwhile.
type reply struct {
	Result   json.RawMessage `json:"result"`
	Progress []client.Object `json:"progress"`
	Logs     []client.Object `json:"logs"`
}

// startServer returns a server to stop even when it fails.
func startServer(ctx context.Context, argv, env []string, patience time.Duration, a *answers) (s *server, err error) {
	s = &server{patience: patience, open: map[string]*reply{}}
	ctx, cancel := s.withPatience(ctx)
	defer cancel()
	s.client, err = client.Connect(ctx, client.Program(func() (*exec.Cmd, error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Env, cmd.Stderr = env, &s.stderr
		return cmd, nil
	}), client.Options{
		Name: "mcpscript test", Version: "1", Handshake: true,
		Capabilities: []string{"elicitation", "sampling", "roots"}, LogLevel: backend.LevelDebug,
		Notify: s.note, Stray: s.noteStray,
		Answer: func(_ context.Context, q backend.Question) backend.Answer {
			result, err := a.next(q.Method)
			if err != nil {
				return backend.Answer{Error: err.Error()}
			}
			return backend.Answer{Result: result}
		},
	})
	s.failure = err
	return s, err
}

func (s *server) withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.patience == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, s.patience, fmt.Errorf("no answer within %v; raise --timeout if it needs longer", s.patience))
}

func (s *server) request(ctx context.Context, method string, given, caller json.RawMessage) (r *reply, err error) {
	if s.failure != nil {
		return nil, s.failure
	}
	ctx, cancel := s.withPatience(ctx)
	defer cancel()
	r = &reply{Progress: []client.Object{}, Logs: []client.Object{}}
	token := s.track(r)
	defer s.forget(token)

	params := client.Object{}
	if err := json.Unmarshal(given, &params); err != nil {
		return nil, err
	}
	meta := params.Object("_meta")
	if meta["progressToken"] == nil {
		meta["progressToken"] = []byte(token)
	}
	if caller != nil {
		meta[backend.TestCallerKey] = caller
	}
	params["_meta"] = client.Encode(meta)
	statuses := 0
	r.Result, err = s.client.Do(ctx, client.Call{Method: method, Params: params, Status: func(message string) {
		if message != "" { // a status has no number, so they are counted
			statuses++
			s.note("notifications/progress", client.Object{"progressToken": []byte(token), "progress": client.Encode(statuses), "message": client.Encode(message)})
		}
	}})
	return r, err
}

func (s *server) track(r *reply) (token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastToken++
	token = strconv.Itoa(s.lastToken)
	s.open[token] = r
	return token
}

func (s *server) forget(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, token)
}

// note gives a progress report to its request, and a log to every open one.
func (s *server) note(method string, params client.Object) {
	token := string(params["progressToken"])
	delete(params, "progressToken")
	s.mu.Lock()
	defer s.mu.Unlock()
	for own, r := range s.open {
		switch {
		case method == "notifications/progress" && own == token && len(r.Progress) < limits.TestNotes:
			r.Progress = append(r.Progress, params)
		case method == "notifications/message" && len(r.Logs) < limits.TestNotes:
			r.Logs = append(r.Logs, params)
		}
	}
}

// noteStray keeps the first line that the server should not have written.
func (s *server) noteStray(line []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.faults == nil {
		s.faults = []error{fmt.Errorf("the server's stdout has a line that is not a message: %.200q", line)}
	}
}

// stop ends the server and all that it started.
func (s *server) stop() (stderr string, faults []error) {
	if s.failure == nil {
		s.client.Close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.stderr), s.faults
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-limits.TestStderrBytes):]
	return len(p), nil
}
