package gofunc

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Tool returns f as a tool that was declared at a place in Go source. A result
// that is a struct gives it an output schema.
func (f Function) Tool(at backend.Position) (*registry.Tool, error) {
	p, err := f.prepare()
	if err != nil {
		return nil, err
	}
	if f.Name == "" {
		return nil, errors.New("it has no name")
	}
	tool := &registry.Tool{Function: handler{p}, Tool: backend.Tool{Name: f.Name, Description: f.Doc, At: at}}
	if tool.Input, err = schema.Compile(input.schema(p.params)); err != nil {
		return nil, err
	}
	tool.InputSchema = tool.Input.JSON
	if p.hasOutputSchema() {
		if tool.Output, err = schema.Compile(output.schema(p.result)); err != nil {
			return nil, err
		}
		tool.OutputSchema = tool.Output.JSON
	}
	return tool, nil
}

func (p prepared) hasOutputSchema() bool {
	return p.result.pointee().kind == record && !p.returnsNothing()
}

// A handler stands where a script's function would in a tool.
type handler struct{ prepared }

func (h handler) Kind() value.Kind        { return value.KindHandle }
func (h handler) Walk(s value.Sink) error { return s.Handle(h) }
func (h handler) TypeName() string        { return "function" }

func (h handler) Signature() builtin.Signature { return builtin.Signature{Name: h.Name, Doc: h.Doc} }

func (h handler) Call(*builtin.Call, ...value.Value) (value.Value, error) {
	return nil, errors.New("a tool takes its arguments by name")
}

func (h handler) CallNamed(c *builtin.Call, args value.Dict) (value.Value, error) {
	result, err := h.run(c, func(in reflect.Value) error {
		if err := fromClient.decode(h.params, args, in); err != nil {
			return &registry.ArgumentsError{Err: err}
		}
		return nil
	})
	switch _, inArguments := err.(*registry.ArgumentsError); {
	case inArguments:
		return nil, err
	case err != nil:
		return nil, &builtin.Error{Message: err.Error(), Deliberate: true, Cause: err}
	case result.Kind() == value.KindNull && h.hasOutputSchema():
		return nil, fmt.Errorf("the result is a nil %s, but a tool with an output schema must give an object\n"+
			"return an error, or a struct that has the pointer as a field", h.out)
	}
	return result, nil
}
