package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/paramheader"
)

// naming is the options that tools, resources and prompts share.
type naming struct {
	Name        string `arg:"name,optional" doc:"by default the function's name"`
	Title       string `arg:"title,optional" doc:"a name for people to read"`
	Description string `arg:"description,optional" doc:"by default the function's docstring or doc comment"`
}

// from fills in what the function's source says.
func (n naming) from(sig builtin.Signature) (naming, error) {
	n.Name, n.Description = cmp.Or(n.Name, sig.Name), cmp.Or(n.Description, sig.Doc)
	if n.Name == "" {
		return n, errors.New("the function has no name\ngive it one with the option name")
	}
	return n, nil
}

type toolArgs struct {
	Fn builtin.Function `arg:"fn" doc:"the function to call, with the arguments by name"`
	naming
	Params       value.Dict  `arg:"params,optional" doc:"JSON Schema keywords to merge into each parameter, by its name"`
	InputSchema  value.Dict  `arg:"input_schema,optional" doc:"a whole JSON Schema for the arguments, in place of the inferred one"`
	OutputSchema value.Value `arg:"output_schema,optional" type:"dict | str | function" doc:"a JSON Schema that each result is checked against, or a record: its class, or in Lua the name of a ---@class"`
	ReadOnly     *bool       `arg:"read_only,optional" doc:"the tool changes nothing"`
	Idempotent   *bool       `arg:"idempotent,optional" doc:"calling it again with the same arguments changes nothing more"`
	Destructive  *bool       `arg:"destructive,optional" doc:"it may delete or overwrite"`
	OpenWorld    *bool       `arg:"open_world,optional" doc:"it reaches outside, as a web search does"`
	Timeout      *float64    `arg:"timeout,optional" doc:"seconds that a call may take, in place of --timeout"`
	access
	Listed bool `arg:"listed" default:"false" doc:"it stays in the list when mcp.server has search"`
	taskArg
	viewArgs
	iconsArg
	metaArg
}

func toolFunc() *builtin.Func {
	return builtin.Define("tool", "function",
		"Declares a tool, and returns fn. Its name, description and schema come from the function unless given.",
		declareTool).Only(builtin.WhileLoading)
}

func declareTool(c *builtin.Call, a toolArgs) (value.Value, error) {
	if err := a.checkScopes(); err != nil {
		return nil, err
	}
	sig := a.Fn.Signature()
	names, err := a.from(sig)
	if err != nil {
		return nil, err
	}
	tool := &registry.Tool{Function: a.Fn, Tool: backend.Tool{
		Name: names.Name, Title: names.Title, Description: names.Description,
		ReadOnly: a.ReadOnly, Idempotent: a.Idempotent, Destructive: a.Destructive, OpenWorld: a.OpenWorld,
		Listed: a.Listed, Scopes: a.Scopes, At: c.Thread.Caller(), Source: sig.Source,
	}}
	if tool.Input, err = a.input(sig); err != nil {
		return nil, err
	}
	tool.InputSchema = schema.ListedInput(tool.Input.JSON)
	if _, err := paramheader.Params(tool.InputSchema); err != nil {
		return nil, err
	}
	if tool.Output, err = a.output(sig); err != nil {
		return nil, err
	} else if tool.Output != nil {
		tool.OutputSchema = schema.ListedOutput(tool.Output.JSON)
	}
	if a.InputSchema == nil && a.Params == nil {
		noteHidden(c, sig)
	}
	if tool.Task, err = a.taskMode(); err != nil {
		return nil, err
	}
	if a.Timeout != nil {
		if valid := *a.Timeout > 0 && *a.Timeout <= limits.ToolTimeout.Seconds(); !valid {
			return nil, fmt.Errorf("timeout: want seconds, above 0 and at most %.0f, got %v", limits.ToolTimeout.Seconds(), *a.Timeout)
		}
		tool.Timeout = max(1, arg.Duration(*a.Timeout))
	}
	meta, err := a.declareView(c, &tool.Tool, a.Meta)
	if err != nil {
		return nil, err
	}
	if tool.Details, err = detailsOf(c, meta, a.Icons, nil); err != nil {
		return nil, err
	}
	d := registry.Of(c.Script)
	for _, name := range unfilled(sig, tool.Input) {
		d.Warnings = append(d.Warnings, fmt.Sprintf(
			"%s: the parameter %q is not in input_schema's properties; arguments reach the function by name", tool.At, name))
	}
	d.Tools = append(d.Tools, tool)
	return a.Fn, nil
}

func (a toolArgs) input(sig builtin.Signature) (*schema.Schema, error) {
	if a.InputSchema == nil {
		return schema.Infer(sig, a.Params)
	}
	if a.Params != nil {
		return nil, errors.New("input_schema replaces the whole schema, so params would do nothing\nkeep one of them")
	}
	input, err := schema.Compile(a.InputSchema)
	if err != nil {
		return nil, value.AtKey(err, "input_schema")
	}
	return input, nil
}

// unfilled names the parameters that need an argument which no client is told of.
func unfilled(sig builtin.Signature, input *schema.Schema) (names []string) {
	properties := input.Properties()
	for _, p := range sig.Params {
		if !p.Optional && len(properties) > 0 && !slices.ContainsFunc(properties, func(q schema.Property) bool { return q.Name == p.Name }) {
			names = append(names, p.Name)
		}
	}
	return names
}
