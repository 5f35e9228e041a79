package mcp

import (
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type promptArgs struct {
	Fn builtin.Function `arg:"fn" doc:"returns text, or a list of mcp.user and mcp.assistant"`
	naming
	Params   value.Dict `arg:"params,optional" doc:"JSON Schema keywords to merge into each parameter, by its name"`
	Complete value.Dict `arg:"complete,optional" doc:"by argument, a function from a prefix to a list of options, or the list itself"`
	access
	iconsArg
	metaArg
}

func promptFunc() *builtin.Func {
	return builtin.Define("prompt", "function", "Declares a prompt, and returns fn.", declarePrompt).Only(builtin.WhileLoading)
}

func declarePrompt(c *builtin.Call, a promptArgs) (value.Value, error) {
	if err := a.checkScopes(); err != nil {
		return nil, err
	}
	sig := a.Fn.Signature()
	names, err := a.from(sig)
	if err != nil {
		return nil, err
	}
	prompt := &registry.Prompt{Function: a.Fn, Prompt: backend.Prompt{
		Name: names.Name, Title: names.Title, Description: names.Description, Scopes: a.Scopes, At: c.Thread.Caller(), Source: sig.Source,
	}}
	if prompt.Details, err = detailsOf(c, a.Meta, a.Icons, nil); err != nil {
		return nil, err
	}
	if prompt.Input, err = schema.Infer(sig, a.Params); err != nil {
		return nil, err
	}
	if a.Params == nil {
		noteHidden(c, sig)
	}
	if prompt.Completions, err = registry.NewCompletions(a.Complete, prompt.Input); err != nil {
		return nil, err
	}
	prompt.Completes = len(prompt.Completions) > 0
	for _, p := range prompt.Input.Properties() {
		prompt.Arguments = append(prompt.Arguments, backend.PromptArgument{Name: p.Name, Title: p.Title, Description: p.Description, Required: p.Required})
	}
	d := registry.Of(c.Script)
	d.Prompts = append(d.Prompts, prompt)
	return a.Fn, nil
}
