package gofunc

import (
	"errors"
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
	if tool.Input, err = schema.Compile(p.params.schema()); err != nil {
		return nil, err
	}
	tool.InputSchema = tool.Input.JSON
	if p.result.pointee().kind == record && !p.returnsNothing() {
		if tool.Output, err = schema.Compile(p.result.schema()); err != nil {
			return nil, err
		}
		tool.OutputSchema = tool.Output.JSON
	}
	return tool, nil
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
	in := reflect.New(h.in).Elem()
	if err := fromClient.decode(h.params, args, in); err != nil {
		return nil, &registry.ArgumentsError{Err: err}
	}
	result, err := h.run(c, in)
	if err != nil {
		return nil, &builtin.Error{Message: err.Error(), Deliberate: true, Cause: err}
	}
	return result, nil
}
