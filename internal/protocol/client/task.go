package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

const (
	tasksExtension        = metaPrefix + "tasks"
	codeMissingCapability = -32021
)

// HasTasks asks whether the server has the tasks extension.
func (c *Client) HasTasks(ctx context.Context) bool {
	probe, stop := context.WithTimeout(ctx, limits.ServerProbeWait)
	defer stop()
	raw, _ := c.exchange(probe, &Call{Method: "server/discover", Tasks: true}, Object{}) // an older server refuses
	return ObjectOf(raw).Object("capabilities").Object("extensions")[tasksExtension] != nil
}

// needsTask reports whether err refuses a call that runs only as a task.
func needsTask(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == codeMissingCapability &&
		ObjectOf(refusal.Data).Object("requiredCapabilities").Object("extensions")[tasksExtension] != nil
}

func withTasks(capabilities json.RawMessage) json.RawMessage {
	all := ObjectOf(capabilities)
	extensions := all.Object("extensions")
	extensions[tasksExtension] = []byte("{}")
	all["extensions"] = Encode(extensions)
	return Encode(all)
}

// A task is one that a call has become.
type task struct {
	client *Client
	call   *Call
	id     json.RawMessage
}

func (t task) request(ctx context.Context, method string, params Object) (Object, error) {
	meta := t.call.Params.Object("_meta")
	delete(meta, "progressToken")
	params["taskId"], params["_meta"] = t.id, Encode(meta)
	raw, err := t.client.exchange(ctx, &Call{Method: method, Capabilities: t.call.Capabilities, Tasks: true}, params)
	return ObjectOf(raw), err
}

// follow returns the task's result. If it gives up, it cancels the task.
func (t task) follow(ctx context.Context, state Object) (json.RawMessage, error) {
	t.report(state.Text("statusMessage"))
	for answered := (Object{}); ; {
		shown := state.Text("statusMessage")
		next, err := t.advance(ctx, state, answered)
		if err != nil {
			last, stop := context.WithTimeout(context.WithoutCancel(ctx), limits.ServerProbeWait)
			defer stop()
			_, _ = t.request(last, "tasks/cancel", Object{}) // err is the one to report
			return nil, err
		}
		switch state = next; state.Text("status") {
		case "completed":
			return state["result"], nil
		case "failed":
			return nil, errorOf(state.Object("error"))
		case "cancelled":
			return nil, errors.New("the task was cancelled")
		}
		if message := state.Text("statusMessage"); message != shown {
			t.report(message)
		}
	}
}

func (t task) report(message string) {
	if t.call.Status != nil {
		t.call.Status(message)
	}
}

// advance answers the task's new questions or lets it work a while, and returns its next state.
func (t task) advance(ctx context.Context, state, answered Object) (Object, error) {
	asked := state.Object("inputRequests")
	maps.DeleteFunc(asked, func(key string, _ json.RawMessage) bool { return answered[key] != nil })
	if len(asked) > 0 {
		responses, err := t.client.answerRound(ctx, t.call, asked)
		if err == nil {
			_, err = t.request(ctx, "tasks/update", Object{"inputResponses": responses})
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(answered, asked)
	}
	pause := time.Second
	if ms, err := strconv.ParseInt(string(state["pollIntervalMs"]), 10, 32); err == nil {
		pause = time.Duration(max(ms, 10)) * time.Millisecond
	}
	select {
	case <-time.After(pause):
	case <-ctx.Done():
		return nil, fmt.Errorf("%s: %w", t.call.Method, context.Cause(ctx))
	}
	return t.request(ctx, "tasks/get", Object{})
}
