package scripttest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// A test is one run of a test function. It is the backend.Listener of that call.
type test struct {
	*runner
	script string
	rounds chan []backend.Question
	done   chan *backend.Failure

	mu sync.Mutex // requests inside parallel run at once
	Report
	server  *server
	answers answers
	caller  json.RawMessage // of test.caller
	faults  []error         // that fail the test even if the server got over them
}

func (t *test) Progress(backend.Progress) {}
func (t *test) Log(backend.Level, string) {}
func (t *test) Done(o backend.Outcome)    { t.done <- o.Failure }

func (t *test) Ask(questions []backend.Question) {
	questions = slices.Clone(questions)
	for i := range questions {
		questions[i].Params = slices.Clone(questions[i].Params)
	}
	t.rounds <- questions
}

func (t *test) run(ctx context.Context, tests backend.Backend) {
	t.rounds, t.done = make(chan []backend.Question, 1), make(chan *backend.Failure, 1)
	var err error
	if t.Dir, err = os.MkdirTemp(t.temp, "test"); err == nil {
		t.web.reset()
		err = t.drive(ctx, tests.Start(&backend.Request{Name: t.Name}, t))
		t.stopServer()
	}
	if err = errors.Join(slices.Concat(t.web.unmatched(), t.faults, []error{err})...); err != nil {
		t.Status, t.Message = Failed, t.mask(err.Error())
	} else if t.Status == "" {
		t.Status = Passed
	}
}

// mask hides the values of --env-file, which a test can meet in test.http_requests.
func (t *test) mask(message string) string {
	return secret.SetOf(t.Config.Env).MaskMessage(message)
}

// drive answers the test function's questions until it ends.
func (t *test) drive(ctx context.Context, call backend.Running) error {
	defer call.Cancel()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case failure := <-t.done:
			if failure != nil {
				return errors.New(failure.Message)
			}
			return nil
		case questions := <-t.rounds:
			call.Park() // the server's time is not the test's
			answers := t.answerAll(ctx, questions)
			if t.Status == Skipped {
				return nil
			}
			call.Answer(answers)
		}
	}
}

func (t *test) answerAll(ctx context.Context, questions []backend.Question) []backend.Answer {
	answers := make([]backend.Answer, len(questions))
	exchanges := make([]Exchange, len(questions))
	var all sync.WaitGroup
	for i, q := range questions {
		all.Go(func() {
			var reply any
			var err error
			if q.Method == backend.TestRequest {
				reply, err = t.request(ctx, q.Params, &exchanges[i])
			} else {
				reply, err = t.prepare(ctx, q)
			}
			if err == nil {
				answers[i].Result, err = json.Marshal(reply)
			}
			if err != nil {
				answers[i].Error = err.Error()
			}
		})
	}
	all.Wait()
	t.Exchanges = append(t.Exchanges, slices.DeleteFunc(exchanges, func(e Exchange) bool { return e.Method == "" })...)
	return answers
}

func (t *test) request(ctx context.Context, params []byte, e *Exchange) (*reply, error) {
	err := json.Unmarshal(params, e)
	t.mu.Lock()
	if t.server == nil && err == nil {
		err = t.startServer(ctx, settings{})
	}
	server, caller := t.server, t.caller
	t.mu.Unlock()
	var r *reply
	if err == nil {
		r, err = server.request(ctx, e.Method, e.Params, caller)
	}
	if err != nil {
		e.Error = err.Error()
		return nil, err
	}
	e.Result = r.Result
	return r, nil
}

// prepare does what any builtin but a request asks for.
func (t *test) prepare(ctx context.Context, q backend.Question) (any, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch q.Method {
	case backend.TestDir:
		return map[string]string{"path": t.Dir}, nil
	case backend.TestHTTPRequests:
		return map[string][]httpRequest{"requests": t.web.requests()}, nil
	case backend.TestServe:
		return with(q, func(s settings) error { return t.startServer(ctx, s) })
	case backend.TestOnHTTP:
		return with(q, t.web.add)
	case backend.TestOnQuestion:
		return with(q, t.answers.add)
	case backend.TestCaller:
		t.caller = q.Params
		return struct{}{}, nil
	case backend.TestSkip:
		return with(q, func(p struct{ Reason string }) error {
			t.Status, t.Message = Skipped, p.Reason
			return nil
		})
	}
	return nil, fmt.Errorf("a test has no client to ask for %s", q.Method)
}

// with decodes a question's params for do, whose reply is empty.
func with[P any](q backend.Question, do func(P) error) (struct{}, error) {
	var params P
	if err := json.Unmarshal(q.Params, &params); err != nil {
		return struct{}{}, err
	}
	return struct{}{}, do(params)
}

// settings are the arguments of test.serve.
type settings struct {
	Args      []string
	Env       map[string]string
	Network   bool
	Upstreams map[string]string // the paths of the stand-ins
}

func (t *test) startServer(ctx context.Context, s settings) (err error) {
	t.stopServer()
	argv, patience := slices.Concat(t.Against, s.Args), t.Worker.Timeout
	if t.Against == nil {
		// Our own server enforces each tool's timeout, which may be longer.
		argv, patience = slices.Concat(t.Serve, []string{"--allow-write", t.Dir, t.script, "--"}, s.Args), 0
	}
	env := append(os.Environ(), backend.TestDirVariable+"="+t.Dir)
	if !s.Network {
		env = append(env, t.web.environment()...)
	}
	var given []string
	for _, variables := range []map[string]string{t.Config.Env, s.Env} {
		for name, text := range variables {
			env, given = append(env, name+"="+text), append(given, name)
		}
	}
	env = append(env, backend.TestSettingsVariable+"="+strings.Join(given, ","))
	standIns := map[string][]string{}
	for part, script := range s.Upstreams {
		standIns[part] = slices.Concat(t.Serve, []string{"--allow-write", t.Dir, script})
	}
	env = append(env, backend.TestUpstreamsVariable+"="+string(client.Encode(standIns)))
	t.server, err = startServer(ctx, argv, env, patience, &t.answers)
	return err
}

func (t *test) stopServer() {
	if t.server != nil {
		stderr, faults := t.server.stop()
		t.Stderr, t.faults, t.server = t.Stderr+stderr, append(t.faults, faults...), nil
	}
}
