// Package tasks keeps calls that outlive their requests. Every task is a row in
// a store, in memory or shared by replicas. Any server can read, answer or cancel
// a task by changing its row, and the server that runs it follows that row.
package tasks

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// Status is where a task stands, in the protocol's words.
type Status string

// The statuses. The last three are final.
const (
	Working       Status = "working"
	InputRequired Status = "input_required"
	Completed     Status = "completed"
	Failed        Status = "failed"
	Cancelled     Status = "cancelled"
)

// Final reports whether the status can no longer change.
func (s Status) Final() bool { return s != Working && s != InputRequired }

// A Task is what a store holds of one task. Its JSON is part of the store's format.
type Task struct {
	ID        string     `json:"-"`
	Tool      string     `json:"tool"`
	Status    Status     `json:"status"`
	Message   string     `json:"message,omitempty"`
	Created   time.Time  `json:"created"`
	Updated   time.Time  `json:"updated"`
	Expires   time.Time  `json:"expires"`
	Round     int        `json:"round,omitempty"` // counts the rounds of questions
	Questions []Question `json:"questions,omitempty"`
	// Outcome is the result of a Completed task, or the error of a Failed one.
	Outcome []byte `json:"-"`
}

// A Question is one that a task has put to its client.
type Question struct {
	Key    string          `json:"key"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Answer json.RawMessage `json:"answer,omitempty"` // nil while it is open
}

func (t *Task) hasOpenQuestions() bool {
	return slices.ContainsFunc(t.Questions, func(q Question) bool { return q.Answer == nil })
}

// An Ending is how a task ends.
type Ending struct {
	status  Status
	message string
	outcome []byte
}

// Result ends a task with a tool's result.
func Result(result []byte) Ending { return Ending{status: Completed, outcome: result} }

// ToolError ends a task with a result that tells the model what went wrong.
func ToolError(text string) Ending {
	result := rawjson.AppendString([]byte(`{"content":[{"type":"text","text":`), text)
	return Result(append(result, `}],"isError":true,"resultType":"complete"}`...))
}

// Failure ends a task with an error of the protocol.
func Failure(err *jsonrpc.Error) Ending {
	return Ending{Failed, shorten(err.Message), jsonrpc.Member(err.Answer(nil), "error")}
}

func lost(tool, why string) Ending {
	return Failure(jsonrpc.Exception(tool + ": the server that ran this task " + why + " before it finished. Its effects are unknown, and it was not run again"))
}

func (t *Task) end(e Ending) {
	t.Status, t.Message, t.Outcome, t.Questions = e.status, e.message, e.outcome, nil
}

// ErrNotFound is the error for a task that never was, has expired, or is another caller's.
var ErrNotFound = errors.New("task not found")

// ErrFull is in the error for a task or a result that a limit leaves no room for.
var ErrFull = errors.New("there is no room")
