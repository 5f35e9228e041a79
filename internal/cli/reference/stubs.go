package reference

import "github.com/mcpscript/mcpscript/internal/text/scriptname"

// A Stub is a file that teaches an editor the builtins. It goes beside the
// scripts, under a name that is not served with their folder.
type Stub struct{ Name, Text string }

// Stubs returns the files for scripts with the given extension, the
// declarations first.
func (api API) Stubs(extension string) []Stub {
	switch extension {
	case scriptname.Starlark:
		return []Stub{{"__builtins__.pyi", api.pythonStub()}}
	case scriptname.Lua:
		return []Stub{{"_mcpscript.d.lua", api.luaStub()}, {".luarc.json", luaSettings}}
	}
	return nil
}

const luaSettings = `{
  "runtime.version": "Lua 5.1",
  "diagnostics.disable": ["lowercase-global"]
}
`
