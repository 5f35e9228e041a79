package lua51

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// Chunk is a compiled script. Any number of states may share it.
type Chunk struct {
	Proto   *lua.FunctionProto
	Globals []Global // every mention of a global variable, in source order
}

// Global is one place where a script names a global variable.
type Global struct {
	Name         string
	Line, Column int
	Assigned     bool // it is set here, not read
}

// SyntaxError is a script that does not compile.
type SyntaxError struct {
	File         string
	Line, Column int
	Message      string
	Hint         string // what to write instead; may be empty
}

func (e *SyntaxError) Error() string {
	if e.Hint == "" {
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d: %s; %s", e.File, e.Line, e.Message, e.Hint)
}

// Params returns the names of a Lua function's parameters, without "...".
func Params(proto *lua.FunctionProto) []string {
	names := make([]string, proto.NumParameters)
	for i := range names {
		names[i] = proto.DbgLocals[i].Name
	}
	return names
}
