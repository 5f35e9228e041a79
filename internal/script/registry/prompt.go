package registry

import (
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Prompt is a declared prompt with its function.
type Prompt struct {
	backend.Prompt
	Handler     Handler // when set, it answers in place of a Function
	Function    builtin.Function
	Input       *schema.Schema
	Completions Completions
}

// Run calls the function with the request's arguments and encodes its messages.
func (p *Prompt) Run(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	if p.Handler != nil {
		return p.Handler(c, e)
	}
	returned, err := callWith(c, p.Function, p.Input, p.withoutBlanks(value.JSON(c.Request.Arguments)))
	if err != nil {
		return backend.Outcome{}, err
	}
	encoded, err := e.Prompt(p.Description, returned)
	warnOfBrokenText(c, returned, encoded)
	return backend.Outcome{Result: encoded}, inResult(err)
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
