package mcp

import (
	"fmt"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type everyArgs struct {
	Seconds float64          `arg:"seconds" doc:"the period, and the wait before the first run"`
	Fn      builtin.Function `arg:"fn" doc:"takes no arguments"`
}

func everyFunc() *builtin.Func {
	return builtin.Define("every", "None",
		"Runs a function again and again while the script is served, with the timeout of a call and never beside itself. "+
			"It may call `mcp.changed`. If it fails, stderr says so and it runs again.", every).Only(builtin.WhileLoading)
}

func every(c *builtin.Call, args everyArgs) (value.Value, error) {
	if !(args.Seconds >= limits.ShortestTimer.Seconds()) {
		return nil, fmt.Errorf("seconds: want %v or more, got %v", limits.ShortestTimer.Seconds(), args.Seconds)
	}
	for _, p := range args.Fn.Signature().Params {
		if !p.Optional {
			return nil, fmt.Errorf("fn: it gets no arguments, but has the parameter %s", p.Name)
		}
	}
	return nil, registry.Of(c.Script).AddTimer(registry.Timer{
		Every: arg.Duration(args.Seconds),
		Run: func(c *builtin.Call) (value.Dict, error) {
			_, err := args.Fn.Call(c)
			return nil, err
		},
	})
}
