package mcp

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type parallelArgs struct {
	Fn    builtin.Function `arg:"fn" doc:"called with each item"`
	Items []value.Value    `arg:"items" doc:"the items"`
	Limit *int             `arg:"limit,optional" doc:"how many run at once"`
}

type catchArgs struct {
	Fn   builtin.Function `arg:"fn" doc:"the function to call"`
	Args []value.Value    `arg:"args,rest" doc:"its arguments"`
}

// Globals returns the builtins that are in no module.
func Globals() *builtin.Module {
	return &builtin.Module{
		Doc: "Functions that need no module.",
		Funcs: []*builtin.Func{
			builtin.Define("parallel", "list",
				"Runs fn on each item at once, and returns the results in order. The runs overlap while they wait, as for HTTP or a program. The first error stops the others.",
				parallel),
			builtin.Define("catch", "tuple[any, str | None]",
				"Calls fn, and returns its result and None, or None and the error's message. It cannot catch a cancellation or a limit.",
				catch),
		},
	}
}

func parallel(c *builtin.Call, a parallelArgs) (value.Value, error) {
	width := limits.ParallelWidth
	if a.Limit != nil {
		if width = *a.Limit; width < 1 || width > limits.ParallelMaxWidth {
			return nil, fmt.Errorf("limit: want 1 to %d, got %d", limits.ParallelMaxWidth, width)
		}
	}
	results := make(value.List, len(a.Items))
	return results, c.Parallel(len(a.Items), width, func(branch *builtin.Call, i int) (err error) {
		results[i], err = a.Fn.Call(branch, a.Items[i])
		return err
	})
}

func catch(c *builtin.Call, a catchArgs) (value.Value, error) {
	result, err := a.Fn.Call(c, a.Args...)
	if err == nil {
		return value.Tuple{result, value.Null{}}, nil
	}
	if !c.Catchable(err) {
		return nil, err
	}
	return value.Tuple{value.Null{}, value.String(err.Error())}, nil
}
