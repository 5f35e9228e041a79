// Package env holds the module env.
package env

import (
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module env.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "env",
		Doc:  "Environment variables. Each needs an `env` grant. Hosts pass only the variables that their config sets.",
		Funcs: []*builtin.Func{
			builtin.Define("get", "any", "Returns a variable's text, or `default` when it is not set.", get),
		},
	}
}

type getArgs struct {
	Name    string      `arg:"name" doc:"the variable"`
	Default value.Value `arg:"default,optional" doc:"the result when it is not set"`
}

func get(c *builtin.Call, args getArgs) (value.Value, error) {
	text, found, err := c.Script.Grants.LookupEnv(args.Name)
	switch {
	case err != nil:
		return nil, err
	case !found:
		return args.Default, nil
	}
	return value.String(text), nil
}
