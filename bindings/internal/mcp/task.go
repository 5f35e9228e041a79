package mcp

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type taskArg struct {
	Task value.Value `arg:"task,optional" type:"bool | str" doc:"true runs it as a task for a client that has tasks; \"required\" refuses other clients; \"on_progress\" makes a call a task at its first mcp.progress"`
}

func (a taskArg) taskMode() (backend.TaskMode, error) {
	if a.Task == nil {
		return backend.NoTask, nil
	}
	given, err := value.Plain(a.Task)
	if err != nil {
		return backend.NoTask, value.AtKey(err, "task")
	}
	switch given {
	case value.Null{}, value.Bool(false):
		return backend.NoTask, nil
	case value.Bool(true):
		return backend.TaskOptional, nil
	case value.String(backend.TaskRequired):
		return backend.TaskRequired, nil
	case value.String(backend.TaskOnProgress):
		return backend.TaskOnProgress, nil
	}
	text, _ := value.AppendJSON(nil, given) // it only helps the message
	return backend.NoTask, fmt.Errorf(`task: want a boolean, "required" or "on_progress", got %.40s`, text)
}
