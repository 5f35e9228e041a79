package test

import (
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A reply is what the runner tells of one request: its "result", and the
// "progress" and "logs" that came with it.
type reply struct{ value.Dict }

func (r reply) result() value.Dict {
	result, _ := r.Get("result").(value.Dict)
	return result
}

func (r reply) text() string {
	blocks, _ := r.result().Get("content").(value.List)
	var texts []string
	for _, block := range blocks {
		fields, _ := block.(value.Dict)
		if text, ok := fields.Get("text").(value.String); ok {
			texts = append(texts, string(text))
		}
	}
	return strings.Join(texts, "\n")
}

func orNull(v value.Value) value.Value {
	if v == nil {
		return value.Null{}
	}
	return v
}

var resultType = &builtin.Type{
	Name: "test.Result", Doc: "What a client got from a tool.",
	Attrs: []builtin.Attr{
		builtin.Attribute("text", "str", "The text blocks, one to a line.", func(r reply) value.Value { return value.String(r.text()) }),
		builtin.Attribute("structured", "dict | None", "The structuredContent, if it is an object.",
			func(r reply) value.Value { return orNull(r.result().Get("structuredContent")) }),
		builtin.Attribute("content", "list[dict]", "All the blocks, as the protocol has them.",
			func(r reply) value.Value { return orNull(r.result().Get("content")) }),
		builtin.Attribute("progress", "list[dict]", `The progress reports: "progress", and maybe "total" and "message".`,
			func(r reply) value.Value { return r.Get("progress") }),
		builtin.Attribute("logs", "list[dict]", `The log messages: "level" and "data".`, func(r reply) value.Value { return r.Get("logs") }),
	},
}

type callArgs struct {
	Name      string     `arg:"name" doc:"its name"`
	Arguments value.Dict `arg:"arguments,positional" doc:"its arguments"`
}

type readArgs struct {
	URI string `arg:"uri" doc:"the resource's URI"`
}

type requestArgs struct {
	Method string     `arg:"method" doc:"such as tools/list"`
	Params value.Dict `arg:"params,positional" doc:"its params"`
}

func callFuncs() []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("call", resultType.Name, "Calls a tool. The test fails if the result is an error.", callTool(false)).Only(builtin.DuringCall),
		builtin.Define("fails", resultType.Name, "Calls a tool. The test fails unless the result is an error.", callTool(true)).Only(builtin.DuringCall),
		builtin.Define("read", "dict", `Reads a resource. Returns its first contents: "uri", "mimeType", and "text" or "blob".`, read).Only(builtin.DuringCall),
		builtin.Define("prompt", "list[dict]", `Gets a prompt. Returns its messages, each with "role" and "content".`, prompt).Only(builtin.DuringCall),
		builtin.Define("request", "dict", "Sends any request, and returns its result. An error answer is an error.", anyRequest).Only(builtin.DuringCall),
	}
}

func request(c *builtin.Call, method string, params value.Dict) (reply, error) {
	answer, err := runner(c, backend.TestRequest, value.F("method", value.String(method)), value.F("params", params))
	return reply{answer}, err
}

func (a callArgs) params() value.Dict {
	return value.Dict{value.F("name", value.String(a.Name)), value.F("arguments", a.Arguments)}
}

func callTool(wantError bool) func(*builtin.Call, callArgs) (value.Value, error) {
	return func(c *builtin.Call, a callArgs) (value.Value, error) {
		r, err := request(c, "tools/call", a.params())
		switch failed := r.result().Get("isError") == value.Bool(true); {
		case err != nil:
			return nil, err
		case failed && !wantError:
			return nil, fmt.Errorf("%s failed: %s", a.Name, r.text())
		case wantError && !failed:
			return nil, fmt.Errorf("%s did not fail; it returned %s", a.Name, brief(r.text()))
		}
		return resultType.New(r), nil
	}
}

func read(c *builtin.Call, a readArgs) (value.Value, error) {
	r, err := request(c, "resources/read", value.Dict{value.F("uri", value.String(a.URI))})
	if contents, _ := r.result().Get("contents").(value.List); len(contents) > 0 {
		return contents[0], nil
	}
	return nil, err
}

func prompt(c *builtin.Call, a callArgs) (value.Value, error) {
	for i, argument := range a.Arguments { // the protocol carries a prompt's arguments as strings
		text, err := builtin.AsText(argument.Value)
		if err != nil {
			return nil, value.AtKey(err, argument.Key)
		}
		a.Arguments[i].Value = value.String(text)
	}
	r, err := request(c, "prompts/get", a.params())
	return r.result().Get("messages"), err
}

func anyRequest(c *builtin.Call, a requestArgs) (value.Value, error) {
	r, err := request(c, a.Method, a.Params)
	return r.result(), err
}
