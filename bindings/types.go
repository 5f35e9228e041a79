package bindings

import "github.com/mcpscript/mcpscript/internal/script/builtin"

type (
	// A Module is a global name that holds builtins.
	Module = builtin.Module
	// A Func is a declared builtin.
	Func = builtin.Func
	// A Param is one parameter of a Func.
	Param = builtin.Param
	// A Type is a kind of object that builtins hand to scripts.
	Type = builtin.Type
)
