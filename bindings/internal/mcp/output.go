package mcp

import (
	"errors"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// output returns the schema of the tool's results, or nil.
func (a toolArgs) output(sig builtin.Signature) (*schema.Schema, error) {
	switch {
	case a.OutputSchema != nil:
		output, err := outputSchema(a.Fn, a.OutputSchema)
		if err != nil {
			return nil, value.AtKey(err, "output_schema")
		}
		return output, nil
	case sig.Returns != nil:
		return schema.Output(sig.Returns)
	}
	return nil, nil
}

// outputSchema compiles a JSON Schema, a record, or the record that fn's source gives that name.
func outputSchema(fn builtin.Function, given value.Value) (*schema.Schema, error) {
	if class, ok := given.(builtin.RecordClass); ok {
		if record := class.AsRecord(); record != nil {
			return schema.Output(record)
		}
	}
	name, err := builtin.AsString(given)
	if err != nil {
		doc, err := builtin.AsDict(given)
		if err != nil {
			return nil, err
		}
		return schema.CompileResult(doc)
	}
	source, ok := fn.(builtin.RecordFinder)
	if !ok {
		return nil, errors.New("want a dict or a record, got a string\nwrite the record's name without quotes")
	}
	record, err := source.Record(name)
	if err != nil {
		return nil, err
	}
	return schema.Output(record)
}
