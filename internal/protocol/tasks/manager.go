package tasks

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Manager gives one server access to the tasks. It is safe for concurrent use. Its
// methods wait for the store, which is opened on first use.
type Manager struct {
	store *store
	warn  func(format string, args ...any)

	mu       sync.Mutex
	runs     map[string]*Run
	watching bool
	closed   bool
}

// New returns a Manager whose store is at place: an SQLite file, a PostgreSQL
// URL, or "" for memory.
func New(place string, warn func(format string, args ...any)) *Manager {
	return &Manager{store: newStore(place), warn: warn, runs: map[string]*Run{}}
}

// Check opens the store, and creates it if need be.
func (m *Manager) Check() error { return m.store.sweep() }

// A Job is what a task is begun for.
type Job struct {
	Owner   string // the caller; "" where callers are not identified
	Tool    string
	Size    int           // of the request
	Timeout time.Duration // the tool's own, or 0
}

// Begin stores a new task. Its Run must be given work with Start, or be discarded.
func (m *Manager) Begin(job Job) (*Run, error) {
	now, span := time.Now(), max(job.Timeout, limits.TaskTime)
	r := newRun(m, job, Task{
		ID: rand.Text(), Tool: job.Tool, Status: Working, Created: now, Updated: now, Expires: now.Add(span + limits.TaskResultLife),
	})
	if err := m.admit(r); err != nil {
		return nil, err
	}
	if err := m.store.insert(job.Owner, &r.first); err != nil {
		m.release(r)
		return nil, err
	}
	go r.keep(span)
	return r, nil
}

func (m *Manager) admit(r *Run) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	all, own := r.job.Size, 0
	for _, other := range m.runs {
		if all += other.job.Size; other.job.Owner == r.job.Owner {
			own += other.job.Size
		}
	}
	const share = limits.RunningTaskBytes / limits.CallerShares
	switch {
	case r.job.Owner != "" && own+r.job.Size > share:
		return fmt.Errorf("%w: a caller's running tasks may have %d MiB of arguments. Try again when some have ended", ErrFull, share>>20)
	case m.closed:
		return fmt.Errorf("%w: the server is shutting down", ErrFull)
	case len(m.runs) >= limits.RunningTasks, all > limits.RunningTaskBytes:
		return fmt.Errorf("%w: a server may run %d tasks at once, with %d MiB of arguments. Try again when some have ended",
			ErrFull, limits.RunningTasks, limits.RunningTaskBytes>>20)
	}
	m.runs[r.first.ID] = r
	if m.store.lasting() && !m.watching {
		m.watching = true
		go m.watch()
	}
	return nil
}

func (m *Manager) release(r *Run) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.runs, r.first.ID)
	close(r.done)
}

func (m *Manager) running() []*Run {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.runs))
}

// watchPeriod is how soon a task hears of an answer or a cancellation that another server took.
const watchPeriod = 250 * time.Millisecond

// watch runs while there are tasks here. It shows other servers that this one is
// alive, and wakes each task whose row they have changed.
func (m *Manager) watch() {
	for renewed := time.Now(); m.goOnWatching(); time.Sleep(watchPeriod) {
		// Round drops the monotonic clock, which may stand still while the machine sleeps.
		if time.Since(renewed.Round(0)).Abs() > limits.TaskLease/5 && m.store.renew() == nil {
			renewed = time.Now()
		}
		runs := m.running()
		versions, err := m.store.versions()
		for _, r := range runs {
			if err != nil || versions[r.first.ID] != r.version.Load() {
				signal(r.news) // it reports a store that is out of reach, too
			}
		}
	}
}

func (m *Manager) goOnWatching() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watching = len(m.runs) > 0
	return m.watching
}

// Get returns a task. Once its outcome has been read, it may make room for others.
func (m *Manager) Get(owner, id string) (*Task, error) {
	found, err := m.store.update(owner, id, func(*Task) (bool, error) { return false, nil })
	if err != nil {
		return nil, err
	}
	if found.Status.Final() {
		found.Outcome, err = m.store.collect(id)
	}
	return &found.Task, err
}

// Tool returns the name of a task's tool.
func (m *Manager) Tool(owner, id string) (string, error) {
	found, err := m.store.load(owner, id)
	if err != nil {
		return "", err
	}
	return found.Tool, nil
}

// Cancel ends a task, unless it has ended.
func (m *Manager) Cancel(owner, id string) error {
	return m.change(owner, id, func(t *Task) (bool, error) {
		t.end(Ending{status: Cancelled})
		return true, nil
	})
}

// Answer offers each open question to answerTo, which returns nil to leave it
// open. After an error, none has been answered.
func (m *Manager) Answer(owner, id string, answerTo func(Question) ([]byte, error)) error {
	return m.change(owner, id, func(t *Task) (changed bool, err error) {
		for i, q := range t.Questions {
			if q.Answer != nil {
				continue
			}
			if t.Questions[i].Answer, err = answerTo(q); err != nil {
				return false, err
			}
			changed = changed || t.Questions[i].Answer != nil
		}
		if !t.hasOpenQuestions() {
			t.Status = Working
		}
		return changed, nil
	})
}

func (m *Manager) change(owner, id string, edit func(*Task) (bool, error)) error {
	_, err := m.store.update(owner, id, edit)
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.runs[id]; r != nil && err == nil {
		signal(r.urgent)
	}
	return err
}

// Wait lets the tasks of this server end by themselves, until ctx ends. It
// returns at once if nobody could read their outcomes after the server has gone.
func (m *Manager) Wait(ctx context.Context) {
	if runs := m.running(); len(runs) > 0 && m.store.lasting() && ctx.Err() == nil {
		m.warn("waiting for %d running task(s) to end; a signal stops them", len(runs))
		await(ctx, runs)
	}
}

// Close stops the tasks of this server, and records that if the store is quick.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	runs := m.running()
	for _, r := range runs {
		r.stop(lost(r.job.Tool, "shut down"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), limits.SignalGrace)
	defer cancel()
	await(ctx, runs)
	m.store.close()
}

func await(ctx context.Context, runs []*Run) {
	for _, r := range runs {
		select {
		case <-r.done:
		case <-ctx.Done():
		}
	}
}
