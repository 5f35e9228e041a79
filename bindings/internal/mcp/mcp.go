// Package mcp declares the builtins that face the protocol and the call
// itself: the mcp and log modules, parallel and catch.
package mcp

import (
	"cmp"

	"github.com/mcpscript/mcpscript/bindings/internal/elsewhere"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the mcp module.
func Module() *builtin.Module {
	funcs := []*builtin.Func{toolFunc(), resourceFunc(), promptFunc(), serverFunc(), allowFunc(), settingFunc(), everyFunc()}
	funcs = append(append(append(funcs, contentFuncs()...), callFuncs()...), questionFuncs()...)
	funcs = append(funcs, callerFuncs()...)
	fromElsewhere, theirTypes := elsewhere.Declarations()
	return &builtin.Module{
		Name:  "mcp",
		Doc:   "Declares what the server offers, builds results, and talks to the client during a call.",
		Funcs: append(funcs, fromElsewhere...),
		Constants: []builtin.Constant{{
			Name: "args", Type: "list[str]", Doc: "The words after `--` on the command line.",
			Get: func(s *builtin.Script) value.Value { return value.Strings(s.Args) },
		}},
		Types: append([]*builtin.Type{blockType, messageType, resultType}, theirTypes...),
	}
}

type serverArgs struct {
	Name         string  `arg:"name,optional" doc:"the server's name; by default the file's stem"`
	Version      string  `arg:"version,optional" doc:"the server's version"`
	Instructions *string `arg:"instructions,optional" doc:"how a model should use the server; by default the file's docstring or leading comment"`
	Search       bool    `arg:"search" default:"false" doc:"clients list search_tools, call_read_tool and call_tool in place of the other tools"`
	aboutArgs
}

func serverFunc() *builtin.Func {
	return builtin.Define("server", "None", "Names and describes the server.",
		func(c *builtin.Call, a serverArgs) (value.Value, error) {
			about, err := a.about(c)
			if err != nil {
				return nil, err
			}
			d := registry.Of(c.Script)
			d.About = about.Or(d.About)
			d.Name, d.Version = cmp.Or(a.Name, d.Name), cmp.Or(a.Version, d.Version)
			d.Instructions, d.Search = cmp.Or(a.Instructions, d.Instructions), d.Search || a.Search
			return nil, nil
		}).Only(builtin.WhileLoading)
}
