package registry

import (
	"errors"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Tool is a declared tool with its function.
type Tool struct {
	backend.Tool
	Handler  Handler // when set, it answers in place of a Function
	Function builtin.Function
	Input    *schema.Schema
	Output   *schema.Schema // may be nil

	isTest bool
}

// Run checks the request's arguments, calls the function and encodes its result.
func (t *Tool) Run(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	if around := Of(c.Script).Around; around != nil && !t.isTest {
		return t.runWithin(around, c, e)
	}
	if t.Handler != nil {
		return t.Handler(c, e)
	}
	returned, err := callWith(c, t.Function, t.Input, argumentsOf(c))
	if err != nil {
		return backend.Outcome{}, err
	}
	return t.encode(c, e, returned)
}

func (t *Tool) encode(c *builtin.Call, e content.Encoder, returned value.Value) (backend.Outcome, error) {
	if t.Output != nil && t.Output.IsObject() && returned.Kind() == value.KindEmpty {
		returned = value.Dict{}
	}
	result, err := e.Result(returned)
	if err != nil {
		return backend.Outcome{}, inResult(err)
	}
	if t.Output != nil && !result.IsError {
		if _, isContent := returned.(*builtin.Object); result.Structured == nil && !isContent && !t.Output.IsObject() {
			result.Structured = returned
		}
		if result.Structured == nil {
			return backend.Outcome{}, errors.New("the result does not match output_schema: " + builtin.Mismatch(t.structuredKind(), returned).Error())
		}
		if result.Structured, err = t.Output.Result(value.Until(c, result.Structured)); err != nil {
			return backend.Outcome{}, fmt.Errorf("the result does not match output_schema: %w", err)
		}
	}
	encoded, err := e.Tool(result)
	warnOfBrokenText(c, returned, encoded)
	return backend.Outcome{Result: encoded, Meta: result.Meta}, inResult(err)
}

func (t *Tool) structuredKind() string {
	if t.Output.IsObject() {
		return "a dict"
	}
	return "plain data"
}

func argumentsOf(c *builtin.Call) value.Value {
	const quicklyRead = 64 << 10
	sent := value.JSON(c.Request.Arguments)
	if len(sent) <= quicklyRead {
		return sent
	}
	return value.Until(c, sent)
}

func callWith(c *builtin.Call, fn builtin.Function, input *schema.Schema, sent value.Value) (value.Value, error) {
	args, err := checkArguments(c, input, sent)
	if err != nil {
		return nil, err
	}
	return fn.CallNamed(c, args)
}

func checkArguments(c *builtin.Call, input *schema.Schema, sent value.Value) (value.Dict, error) {
	args, err := builtin.Compute(c, len(c.Request.Arguments), func() (value.Dict, error) { return input.Arguments(sent) })
	if err != nil {
		return nil, &ArgumentsError{err}
	}
	return args, nil
}

// Test returns a test function as a tool that takes no arguments.
func Test(name string, fn builtin.Function) *Tool {
	source := fn.Signature().Source
	none, _ := schema.Infer(builtin.Signature{}, nil) // nothing to get wrong
	return &Tool{Function: fn, Input: none, isTest: true, Tool: backend.Tool{
		Name: name, InputSchema: none.JSON, Source: source, At: backend.Position{File: source.File, Line: source.First},
	}}
}
