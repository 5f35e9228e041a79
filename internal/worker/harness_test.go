package worker

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

const testMemory = 128 << 20

func TestMain(m *testing.M) {
	if IsChild() {
		Main()
	}
	os.Exit(m.Run())
}

// A server is a Supervisor on a folder of its own.
type server struct {
	*Supervisor
	t       testing.TB
	dir     string
	log     *transcript
	changes chan string
}

type files map[string]string

func tryServe(t testing.TB, options Options, scripts files) (*server, error) {
	t.Helper()
	s := &server{t: t, dir: t.TempDir(), log: &transcript{}, changes: make(chan string, 1000)}
	for name, text := range scripts {
		s.save(name, text)
	}
	if options.Stderr == nil {
		options.Stderr = s.log
	}
	if options.MaxMemory == 0 {
		options.MaxMemory = testMemory
	}
	var err error
	if s.Supervisor, err = Start(t.Context(), backend.Config{Paths: []string{s.dir}, MaxResultBytes: 4 << 20}, options); err != nil {
		return s, err
	}
	t.Cleanup(s.Close)
	s.OnChange(func(what string) { s.changes <- what })
	return s, nil
}

func serve(t testing.TB, options Options, scripts files) *server {
	t.Helper()
	s, err := tryServe(t, options, scripts)
	testkit.Must(t, err)
	return s
}

func (s *server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *server) save(name, text string) {
	s.t.Helper()
	testkit.Must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	testkit.Must(s.t, os.WriteFile(s.path(name), []byte(text), 0o600))
}

// A pending is a call that has started, and its backend.Listener.
type pending struct {
	backend.Running
	t        testing.TB
	progress chan backend.Progress
	logs     chan string
	asked    chan []backend.Question
	done     chan backend.Outcome
}

func (p *pending) Progress(progress backend.Progress) { p.progress <- progress }
func (p *pending) Log(level backend.Level, m string)  { p.logs <- level.String() + ": " + m }
func (p *pending) Ask(questions []backend.Question)   { p.asked <- questions }

func (p *pending) Done(o backend.Outcome) {
	p.done <- backend.Outcome{Result: bytes.Clone(o.Result), Failure: o.Failure}
}

func (s *server) start(tool, arguments string) *pending {
	return s.startRequest(&backend.Request{Name: tool, Arguments: []byte(arguments), WantsProgress: true, LogLevel: backend.LevelDebug})
}

func (s *server) startRequest(req *backend.Request) *pending {
	p := &pending{
		t: s.t, progress: make(chan backend.Progress, 4), logs: make(chan string, 4),
		asked: make(chan []backend.Question, 4), done: make(chan backend.Outcome, 4),
	}
	p.Running = s.Start(req, p)
	return p
}

// running starts a tool that reports progress first, and waits for that.
func (s *server) running(tool string) *pending {
	s.t.Helper()
	p := s.start(tool, "")
	receive(s.t, p.progress)
	return p
}

func (s *server) expect(tool, want string) {
	s.t.Helper()
	s.start(tool, "").succeeds(want)
}

// text waits for the result's text, or for the failure's after "failed: ".
func (p *pending) text() string {
	p.t.Helper()
	outcome := receive(p.t, p.done)
	if outcome.Failure != nil {
		return "failed: " + outcome.Failure.Message
	}
	var result struct{ Content []struct{ Text string } }
	testkit.Must(p.t, json.Unmarshal(outcome.Result, &result))
	if len(result.Content) == 0 {
		return ""
	}
	return result.Content[0].Text
}

func (p *pending) succeeds(want string) {
	p.t.Helper()
	if got := p.text(); got != want {
		p.t.Fatalf("got %.300q, want %.300q", got, want)
	}
}

func (p *pending) fails(wants ...string) {
	p.t.Helper()
	testkit.Contains(p.t, p.text(), append(wants, "failed: ")...)
}

func receive[T any](t testing.TB, from <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(testkit.Patience):
		t.Fatal("nothing arrived")
	}
	return v
}

// until waits for something to hold of the Supervisor's state.
func (s *server) until(what string, holds func() bool) {
	s.t.Helper()
	testkit.Eventually(s.t, what, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return holds()
	})
}

func (s *server) worker() (w *instance) {
	s.t.Helper()
	s.until("a worker", func() bool { w = s.current; return w != nil })
	return w
}

func (s *server) awaitLog(want string) {
	s.t.Helper()
	testkit.Eventually(s.t, want+" on stderr", func() bool { return strings.Contains(s.log.String(), want) })
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (w *transcript) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.Write(p)
}

func (w *transcript) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.String()
}
