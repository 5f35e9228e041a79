// Package timers runs the scripts' work between calls. The clock is the
// server's, and each run is a request. So a timer is contained as a call is,
// keeps its schedule across a reload, and never runs in two workers at once.
package timers

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// handOver is how long the worker before this one gets to end its programs.
const handOver = 250 * time.Millisecond

// A Scheduler keeps the timers of the catalog that is being served.
type Scheduler struct {
	stderr io.Writer
	loads  chan struct{}
	stop   context.CancelFunc
	done   sync.WaitGroup
}

// New returns a Scheduler that reports failures to stderr.
func New(stderr io.Writer) *Scheduler {
	return &Scheduler{stderr: stderr, loads: make(chan struct{}, 1), stop: func() {}}
}

// Loaded tells s that a worker has taken over. It does not block.
func (s *Scheduler) Loaded(*backend.Catalog) {
	select {
	case s.loads <- struct{}{}:
	default:
	}
}

// Start runs the timers of scripts until Stop.
func (s *Scheduler) Start(scripts backend.Backend) {
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	s.done.Go(func() { s.loop(ctx, scripts) })
}

// Stop cancels the timers that are running, and starts no more.
func (s *Scheduler) Stop() {
	s.stop()
	s.done.Wait()
}

type timer struct {
	backend.Timer
	last    time.Time // when it last started, or was declared
	retired bool      // it is no longer declared, or has had its one run
	running backend.Running
	note    []byte
}

func (t *timer) due() time.Time {
	if t.Every == 0 {
		return t.last.Add(handOver)
	}
	return t.last.Add(t.Every)
}

type ending struct {
	*timer
	outcome backend.Outcome
}

func (s *Scheduler) loop(ctx context.Context, scripts backend.Backend) {
	all, ended := map[string]*timer{}, make(chan ending)
	for {
		var alarm <-chan time.Time
		next := earliest(all)
		if next != nil {
			alarm = time.After(time.Until(next.due()))
		}
		select {
		case <-ctx.Done():
			for _, t := range all {
				if t.running != nil {
					t.running.Cancel()
				}
			}
			return
		case <-s.loads:
			update(all, scripts.Catalog().Timers)
		case e := <-ended:
			s.finish(e)
		case <-alarm:
			start(ctx, scripts, next, ended)
		}
	}
}

func earliest(all map[string]*timer) (next *timer) {
	for _, t := range all {
		if !t.retired && t.running == nil && (next == nil || t.due().Before(next.due())) {
			next = t
		}
	}
	return next
}

func update(all map[string]*timer, declared []backend.Timer) {
	for name, t := range all {
		t.retired = t.retired || !slices.ContainsFunc(declared, func(d backend.Timer) bool { return d.Name == name })
	}
	for _, d := range declared {
		t := all[d.Name]
		if t == nil {
			t = &timer{retired: true}
			all[d.Name] = t
		}
		if t.retired || d.Every == 0 {
			t.last, t.note = time.Now(), nil
		}
		t.Timer, t.retired = d, false
	}
}

func start(ctx context.Context, scripts backend.Backend, t *timer, ended chan<- ending) {
	// It keeps its beat, but does not make up for runs that it missed.
	if t.last = t.due(); time.Since(t.last) > t.Every/2 {
		t.last = time.Now()
	}
	t.retired = t.Every == 0
	l := &listener{started: make(chan struct{}), done: func(o backend.Outcome) {
		select {
		case ended <- ending{t, o}:
		case <-ctx.Done():
		}
	}}
	t.running = scripts.Start(&backend.Request{Method: backend.RunTimer, Name: t.Name, Arguments: t.note}, l)
	l.running = t.running
	close(l.started)
}

func (s *Scheduler) finish(e ending) {
	e.running = nil
	switch failure := e.outcome.Failure; {
	case failure == nil:
		e.note = e.outcome.Result
	case failure.Kind != backend.NotFound: // a reload took it away as it started
		_, _ = fmt.Fprintf(s.stderr, "mcpscript: %s failed, and will run again: %s\n", e.Name, failure.Message) // there is nowhere to report a failure
	}
}

// A listener stands for the client that a timer does not have.
type listener struct {
	done    func(backend.Outcome)
	started chan struct{} // closed once running is set
	running backend.Running
}

func (*listener) Progress(backend.Progress) {}
func (*listener) Log(backend.Level, string) {}

func (l *listener) Ask(questions []backend.Question) {
	answers := slices.Repeat([]backend.Answer{{Error: "a timer has no client to ask"}}, len(questions))
	go func() {
		<-l.started
		l.running.Answer(answers)
	}()
}

func (l *listener) Done(o backend.Outcome) {
	o.Result = slices.Clone(o.Result)
	go l.done(o)
}
