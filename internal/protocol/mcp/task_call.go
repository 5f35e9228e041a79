package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/tasks"
)

var taskCreated = kind(`,"resultType":"task"`)

// startAsTask reports false if the call is an ordinary one, and leaves it alone.
func (c *call) startAsTask() bool {
	v, r, name := c.server.view(), c.request, c.job.Name
	if !v.hasTasks || c.job.Method != backend.CallTool {
		return false
	}
	if v.Search && backend.IsIndirect(&c.job) {
		name = backend.NamedTool(&c.job)
	}
	tool := v.directory().Tool(name)
	switch {
	case tool == nil || tool.Task == backend.NoTask || !c.job.Caller.Has(tool.Scopes):
		return false
	case r.hasTasks():
		go (&taskCall{call: c, peer: r.peer, started: make(chan struct{})}).start(tool)
	case tool.Task == backend.TaskRequired:
		r.Fail(lacksTasks(fmt.Sprintf("tool %q runs only as a task, so it", name)))
	default:
		return false
	}
	return true
}

// A taskCall is a call that has a task, and its backend.Listener. Until the client
// is told of the task, it behaves as the call does.
type taskCall struct {
	call    *call
	peer    peer // of the request that began it
	run     *tasks.Run
	told    atomic.Bool
	running backend.Running
	started chan struct{} // closed once running is set
}

// start stores the task before the tool runs, so that a refusal has no effects.
func (t *taskCall) start(tool *backend.Tool) {
	c, r := t.call, t.call.request
	defer r.Recover()
	var err error
	t.run, err = c.server.tasks().Begin(tasks.Job{Owner: c.job.Caller.Key(), Tool: tool.Name, Size: c.size, Timeout: tool.Timeout})
	if err != nil {
		message := fmt.Sprintf("tool %q did not run, because %v", tool.Name, err)
		if !errors.Is(err, tasks.ErrFull) {
			c.server.warn("%s", message)
		}
		c.fail(r, &backend.Failure{Message: message})
		return
	}
	if c.job.WantsProgress = true; tool.Timeout == 0 {
		c.job.Timeout = backend.NoTimeout // the task has its own
	}
	if r.OnCancel(t.run); tool.Task != backend.TaskOnProgress {
		t.tell()
	}
	t.run.Start(func() func() {
		t.running = c.server.backend.Start(&c.job, t)
		close(t.started)
		c.watch(r, t)
		return t.stop
	})
}

// tell answers the request with the task. It does nothing while the call waits
// for answers that it asked for as an ordinary one.
func (t *taskCall) tell() {
	t.call.mu.Lock()
	r, asking := t.call.request, t.call.asking
	if r == nil || asking != nil && slices.ContainsFunc(asking.answers, isOpen) {
		t.call.mu.Unlock()
		return
	}
	t.call.request = nil
	t.call.mu.Unlock()
	t.told.Store(true)
	if err := r.reply(describeTask(t.run.Task()).end(), taskCreated); err != nil {
		t.run.Cancel()
		r.Fail(err)
	}
}

// stop is what the task does to its work. A request may still wait for that.
func (t *taskCall) stop() {
	t.running.Cancel()
	t.call.Done(backend.Outcome{Failure: &backend.Failure{Message: t.call.job.Name + ": the call was stopped before it became a task. Its effects are unknown"}})
}

// Cancel, Park and Answer make a taskCall the call's backend.Running, so that
// giving the call up ends the task too.
func (t *taskCall) Cancel()                         { t.run.Cancel() }
func (t *taskCall) Park()                           { t.running.Park() }
func (t *taskCall) Answer(answers []backend.Answer) { t.running.Answer(answers) }

func (t *taskCall) Progress(p backend.Progress) {
	if !t.told.Load() {
		t.tell()
	}
	t.run.Report(statusOf(p))
}

// statusOf words a report as "copying (3/10)", with whichever parts it has.
func statusOf(p backend.Progress) string {
	count := strconv.FormatFloat(p.Done, 'f', -1, 64)
	if p.Total != 0 {
		count += "/" + strconv.FormatFloat(p.Total, 'f', -1, 64)
	}
	switch message := strings.TrimSpace(p.Message); {
	case message == "":
		return count
	case p.Total == 0:
		return message
	default:
		return message + " (" + count + ")"
	}
}

// Log reaches the client only while a request waits. The extension has no logs.
func (t *taskCall) Log(level backend.Level, message string) { t.call.Log(level, message) }

// WhenRoom implements backend.Pacer.
func (t *taskCall) WhenRoom(proceed func()) { t.call.WhenRoom(proceed) }

func (t *taskCall) Ask(questions []backend.Question) {
	if !t.told.Load() {
		t.call.Ask(questions)
		return
	}
	answers, open := t.sort(questions)
	go func() { // the backend's Start may not have returned yet
		if <-t.started; len(open) == 0 {
			t.running.Answer(answers)
			return
		}
		t.running.Park()
		t.run.Ask(open, func(answered []tasks.Question) {
			for i := range answers {
				if isOpen(answers[i]) {
					answers[i].Result, answered = answered[0].Answer, answered[1:]
				}
			}
			t.running.Answer(answers)
		})
	}()
}

// sort refuses the questions that the client cannot take, and returns the others.
func (t *taskCall) sort(questions []backend.Question) (answers []backend.Answer, open []tasks.Question) {
	c := t.call
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asking == nil {
		c.asking = newAsking(nil)
	}
	answers, size := make([]backend.Answer, len(questions)), 0
	for i, q := range questions {
		if err := c.checkQuestion(&t.peer, q); err != nil {
			answers[i].Error = err.Error()
		} else if size += len(q.Params); size > limits.TaskQuestionBytes {
			answers[i].Error = fmt.Sprintf("a task's questions may hold %d MiB at a time", limits.TaskQuestionBytes>>20)
		} else {
			open = append(open, tasks.Question{Key: q.Key, Method: q.Method, Params: bytes.Clone(q.Params)})
		}
	}
	return answers, open
}

func (t *taskCall) Done(outcome backend.Outcome) {
	if t.told.Load() {
		t.run.End(t.ending(outcome))
		return
	}
	t.call.Done(outcome)
	t.run.Cancel()
}

// ending gives the task what the request would have been answered with.
func (t *taskCall) ending(outcome backend.Outcome) tasks.Ending {
	const envelope = 64 << 10 // what tasks/get adds, and more
	c, f := t.call, outcome.Failure
	if f != nil {
		if err := c.protocolError(t.peer.rev, f); err != nil {
			return tasks.Failure(err)
		}
		return tasks.ToolError(f.Message)
	}
	if size := len(outcome.Result) + len(outcome.Meta); size > limits.LineBytes-envelope {
		return tasks.ToolError(fmt.Sprintf("%s: the result is %d bytes, and a message may hold %d MiB: return less at a time", c.job.Name, size, limits.LineBytes>>20))
	}
	c.server.warnOfLargeResult(c.job.Name, outcome.Result)
	result := object(slices.Concat(outcome.Result[:len(outcome.Result)-1], notCached))
	return tasks.Result(result.raw("_meta", outcome.Meta).end())
}
