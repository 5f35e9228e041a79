package mcp

import (
	"errors"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// access is the option of everything that can be kept from some callers.
type access struct {
	Scopes []string `arg:"scopes,optional" doc:"a caller needs all of these to see it or reach it"`
}

func (a access) checkScopes() error { return arg.CheckScopes(a.Scopes) }

type aroundArgs struct {
	Fn builtin.Function `arg:"fn" doc:"fn(request, next): request has \"name\" and \"arguments\", and next() runs the tool and returns its result"`
}

func callerFuncs() []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("caller", "dict | None",
			`Returns who is calling: "id", "scopes" and "claims". It is None where callers are not identified, as on stdio.`,
			caller).Only(builtin.DuringCall),
		builtin.Define("around", "function",
			"Has fn wrap every tool call of this file, and returns fn. What fn returns is the result; None keeps the tool's. The first one declared is outermost.",
			around).Only(builtin.WhileLoading),
	}
}

func caller(c *builtin.Call, _ struct{}) (value.Value, error) {
	who := c.Request.Caller
	if who == nil {
		return nil, nil
	}
	return value.Dict{
		value.F("id", value.String(who.ID)), value.F("scopes", value.Strings(who.Scopes)), value.F("claims", objectOrEmpty(who.Claims)),
	}, nil
}

func around(c *builtin.Call, a aroundArgs) (value.Value, error) {
	params := a.Fn.Signature().Params
	if len(params) == 1 || len(params) > 2 && !params[2].Optional {
		return nil, errors.New("the function must take two parameters: request and next")
	}
	d := registry.Of(c.Script)
	d.Around = append(d.Around, a.Fn)
	return a.Fn, nil
}
