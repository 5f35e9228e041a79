package tasks

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

const (
	// statusPause spaces out the writes of a task that only reports progress.
	statusPause = 200 * time.Millisecond
	retryPause  = time.Second
)

// A Run is a task on the server that runs it. Its methods do not wait: one
// goroutine carries what they say to the store, and the client's changes back.
type Run struct {
	manager *Manager
	job     Job
	first   Task
	version atomic.Int64 // of the row, as last seen

	news, urgent chan struct{} // only urgent cuts statusPause short
	done         chan struct{}

	mu       sync.Mutex
	said     report
	cancel   func() // stops the work
	unwanted bool
}

// A report is all that the work has said so far.
type report struct {
	message   string
	round     int
	questions []Question
	answered  func([]Question) // nil unless the work waits for the round
	ending    *Ending
}

func newRun(m *Manager, job Job, first Task) *Run {
	r := &Run{manager: m, job: job, first: first, news: make(chan struct{}, 1), urgent: make(chan struct{}, 1), done: make(chan struct{})}
	r.version.Store(1) // as insert writes it
	return r
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func shorten(message string) string { return textfile.Prefix(message, limits.TaskStatusBytes) }

// Task returns the task as it was first stored.
func (r *Run) Task() *Task { return &r.first }

// Start begins the work, unless the task has ended. begin returns what stops it.
func (r *Run) Start(begin func() (cancel func())) {
	r.mu.Lock()
	unwanted := r.unwanted
	r.mu.Unlock()
	if unwanted {
		return
	}
	cancel := begin()
	r.mu.Lock()
	r.cancel, unwanted = cancel, r.unwanted
	r.mu.Unlock()
	if unwanted {
		cancel()
	}
}

func (r *Run) say(wake chan struct{}, change func(*report)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.said.ending == nil {
		change(&r.said)
		signal(wake)
	}
}

// Report sets the status message.
func (r *Run) Report(message string) {
	r.say(r.news, func(said *report) { said.message = shorten(message) })
}

// Ask puts a round of questions. answered gets them back once each has its answer.
func (r *Run) Ask(questions []Question, answered func([]Question)) {
	r.say(r.urgent, func(said *report) { said.round, said.questions, said.answered = said.round+1, questions, answered })
}

// End records how the work ended. The first ending counts.
func (r *Run) End(e Ending) { r.say(r.urgent, func(said *report) { said.ending = &e }) }

// Cancel stops a task that its client was never told of.
func (r *Run) Cancel() { r.stop(Ending{status: Cancelled}) }

func (r *Run) stop(e Ending) {
	r.End(e)
	r.mu.Lock()
	cancel := r.cancel
	r.cancel, r.unwanted = nil, true
	r.mu.Unlock()
	if cancel != nil {
		cancel()
	}
}

// keep follows the task until its end is in the store.
func (r *Run) keep(span time.Duration) {
	defer r.manager.release(r)
	defer time.AfterFunc(span, func() {
		r.stop(ToolError(fmt.Sprintf("%s: the task was stopped after %v (the tool's timeout= option changes the time limit)", r.job.Tool, span)))
	}).Stop()
	for failing := false; ; {
		select {
		case <-r.news:
		case <-r.urgent:
		}
		ended, err := r.exchange()
		switch {
		case ended:
			r.Cancel() // another server may have ended it
			return
		case errors.Is(err, errClosed):
			return
		case err != nil:
			if !failing {
				r.manager.warn("a task of %s goes on, and will be recorded when that is possible: %v", r.job.Tool, err)
			}
			time.Sleep(retryPause)
			signal(r.urgent)
		default:
			select {
			case <-time.After(statusPause):
			case <-r.urgent:
				signal(r.urgent)
			}
		}
		failing = err != nil
	}
}

// exchange writes what the work has said, and hands it the answers that have come.
func (r *Run) exchange() (ended bool, err error) {
	r.mu.Lock()
	said := r.said
	r.mu.Unlock()
	found, err := r.manager.store.update(r.job.Owner, r.first.ID, said.applyTo)
	if errors.Is(err, ErrFull) {
		said.ending = new(ToolError(fmt.Sprintf("%s: the task ran, but its result was dropped, because %v", r.job.Tool, err)))
		found, err = r.manager.store.update(r.job.Owner, r.first.ID, said.applyTo)
	}
	switch {
	case errors.Is(err, ErrNotFound):
		r.manager.warn("a task of %s was stopped, because it is no longer in the task store", r.job.Tool)
		return true, nil
	case err != nil:
		return false, err
	case found.Status.Final():
		return true, nil
	}
	r.version.Store(found.version)
	if said.answered != nil && !found.hasOpenQuestions() {
		r.say(r.news, func(said *report) { said.questions, said.answered = nil, nil })
		said.answered(found.Questions)
	}
	return false, nil
}

// applyTo may be repeated, since a write whose answer was lost may have happened.
func (said report) applyTo(t *Task) (changed bool, _ error) {
	if said.ending != nil {
		t.end(*said.ending)
		return true, nil
	}
	changed, t.Message = t.Message != said.message, said.message
	switch {
	case said.round > t.Round:
		t.Status, t.Round, t.Questions = InputRequired, said.round, slices.Clone(said.questions)
	case said.answered == nil && t.Questions != nil:
		t.Questions = nil
	default:
		return changed, nil
	}
	return true, nil
}
