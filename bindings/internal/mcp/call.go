package mcp

import (
	"errors"
	"math"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type progressArgs struct {
	Done    float64 `arg:"done" doc:"how much is done; it should grow"`
	Total   float64 `arg:"total,optional" doc:"how much there is to do"`
	Message string  `arg:"message,optional" doc:"what is happening"`
}

type changedArgs struct {
	What string `arg:"what" doc:"a resource's URI, or \"tools\", \"prompts\" or \"resources\""`
}

func callFuncs() []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("progress", "None", "Reports progress, if the client asked for it.", progress),
		builtin.Define("changed", "None", "Tells the clients that listen that a resource or a list has changed.", changed),
		builtin.Define("request", "dict",
			`Returns the request being served: "arguments" as sent, "_meta", "revision", "client", "capabilities", in a completion the other arguments as "context", and over HTTP its "headers", in lower case and without credentials.`,
			request).Only(builtin.DuringCall),
	}
}

func progress(c *builtin.Call, a progressArgs) (value.Value, error) {
	if sum := math.Abs(a.Done) + math.Abs(a.Total); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, errors.New("done and total must be finite numbers")
	}
	if !c.Loading() && c.Request.WantsProgress {
		c.Client.Progress(backend.Progress(a))
	}
	if c.Script.Turn != nil && inTaskTool(c) { // or the file's other calls could wait for a day
		if err := c.Wait(func() error { return nil }); err != nil {
			return nil, err
		}
	}
	return nil, c.Pace()
}

func inTaskTool(c *builtin.Call) bool {
	return !c.Loading() && c.Request.Method == backend.CallTool && slices.ContainsFunc(registry.Of(c.Script).Tools,
		func(t *registry.Tool) bool { return t.Task != backend.NoTask && t.Name == c.Request.Name })
}

func changed(c *builtin.Call, a changedArgs) (value.Value, error) {
	if a.What != "tools" && a.What != "prompts" && a.What != "resources" && checkURI(a.What) != nil {
		return nil, errors.New(`want a resource's URI, or "tools", "prompts" or "resources"`)
	}
	if !c.Loading() {
		c.Client.Changed(a.What)
	}
	return nil, nil
}

func request(c *builtin.Call, _ struct{}) (value.Value, error) {
	return value.Dict{
		value.F("arguments", objectOrEmpty(c.Request.Arguments)),
		value.F("_meta", objectOrEmpty(c.Request.Meta)),
		value.F("revision", value.String(c.Request.Revision)),
		value.F("client", objectOrEmpty(c.Request.Client)),
		value.F("capabilities", objectOrEmpty(c.Request.Capabilities)),
		value.F("context", objectOrEmpty(c.Request.Context)),
		value.F("headers", objectOrEmpty(c.Request.Headers)),
	}, nil
}

func objectOrEmpty(raw []byte) value.Value {
	if len(raw) == 0 {
		return value.Dict{}
	}
	return value.JSON(raw)
}
