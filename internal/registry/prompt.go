package registry

import (
	"slices"

	"github.com/mcpscript/mcpscript/internal/builtin"
	"github.com/mcpscript/mcpscript/internal/content"
	"github.com/mcpscript/mcpscript/internal/decl"
	"github.com/mcpscript/mcpscript/internal/schema"
	"github.com/mcpscript/mcpscript/internal/value"
)

// A Prompt is a declared prompt with its function.
type Prompt struct {
	decl.Prompt
	Function    builtin.Function
	Input       *schema.Schema
	Completions Completions
}

// Run calls the function with the request's arguments and encodes its messages.
func (p *Prompt) Run(c *builtin.Call, e content.Encoder) (decl.Outcome, error) {
	returned, err := callWith(c, p.Function, p.Input, p.withoutBlanks(value.JSON(c.Request.Arguments)))
	if err != nil {
		return decl.Outcome{}, err
	}
	encoded, err := e.Prompt(p.Description, returned)
	return decl.Outcome{Result: encoded}, inResult(err)
}

// withoutBlanks leaves out the optional arguments that are "", which is what a
// host's form sends for a field that nobody filled in.
func (p *Prompt) withoutBlanks(sent value.JSON) value.Value {
	args, err := builtin.AsDict(sent)
	if err != nil {
		return sent
	}
	for _, field := range p.Input.Properties() {
		if text, ok := args.Get(field.Name).(value.String); ok && text == "" && !field.Required {
			args = slices.DeleteFunc(args, func(f value.Field) bool { return f.Key == field.Name })
		}
	}
	return args
}
