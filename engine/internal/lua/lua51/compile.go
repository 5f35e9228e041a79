package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/compile"
)

type (
	// Chunk is a compiled script. Any number of states may share it.
	Chunk = compile.Chunk
	// Global is one place where a script names a global variable.
	Global = compile.Global
	// SyntaxError is a script that does not compile.
	SyntaxError = compile.SyntaxError
)

// Compile translates a script. Its error is always a *SyntaxError.
func Compile(source, name string) (*Chunk, error) {
	return compile.Compile(source, name, operators(), func() {})
}

// Params returns the names of a Lua function's parameters, without "...".
func Params(proto *lua.FunctionProto) []string {
	names := make([]string, proto.NumParameters)
	for i := range names {
		names[i] = proto.DbgLocals[i].Name
	}
	return names
}
