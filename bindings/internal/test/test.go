// Package test declares the test module, which test files use to drive a server.
package test

import (
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the test module.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "test",
		Doc: "Only in `*_test.star` and `*_test.lua`, whose global `test_*` functions `mcpscript test` runs. " +
			"Each test gets a fresh server, of the script beside the file, and talks to it through the protocol.",
		Funcs: slices.Concat(callFuncs(), assertFuncs(), setupFuncs()),
		Types: []*builtin.Type{resultType},
	}
}

// runner asks the test runner to do something, and returns its reply.
func runner(c *builtin.Call, method string, params ...value.Field) (value.Dict, error) {
	given := slices.DeleteFunc(params, func(f value.Field) bool { return f.Value == nil })
	reply, err := c.Ask("", method, value.Dict(given))
	if err != nil {
		return nil, err
	}
	return builtin.AsDict(reply)
}
