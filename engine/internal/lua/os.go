package lua

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// openOS adds the members of os that reach outside the script.
func (in *interpreter) openOS() {
	in.register(in.library("os", 6),
		member{"getenv", osGetenv},
		member{"remove", func(l *lua.LState) int {
			return outcome(l, "os.remove", grantsOf(l).Remove(l.CheckString(1)))
		}},
		member{"rename", func(l *lua.LState) int {
			return outcome(l, "os.rename", grantsOf(l).Rename(l.CheckString(1), l.CheckString(2), true))
		}},
		member{"execute", unavailable("os.execute", useExec)},
		member{"exit", unavailable("os.exit", `a script cannot end the server: return, or call error("why")`)},
		member{"tmpname", unavailable("os.tmpname", useOwnFile)},
	)
}

const (
	useExec    = `write exec.run({"git", "status"}).stdout, after mcp.allow({run = {"git"}})`
	useOwnFile = `name a file in a folder that you allow, as in mcp.allow({write = {"tmp"}})`
)

func unavailable(name, instead string) lua.LGFunction {
	return func(l *lua.LState) int { return raisef(l, "%s: not available\n%s", name, instead) }
}

func grantsOf(l *lua.LState) *grant.Set { return callOf(l).Script.Grants }

func osGetenv(l *lua.LState) int {
	text, found, err := grantsOf(l).LookupEnv(l.CheckString(1))
	if err != nil {
		return raisef(l, "os.getenv: %w", err)
	}
	if !found {
		return push(l, lua.LNil)
	}
	return push(l, lua.LString(text))
}

// outcome returns true, or nil, a message and a number as Lua does. A refusal is
// raised instead: scripts often take nil for a missing file, which would hide
// the grant that they need.
func outcome(l *lua.LState, name string, err error) int {
	if err == nil {
		return push(l, lua.LTrue)
	}
	if _, refused := errors.AsType[*grant.Refusal](err); refused {
		return raise(l, fmt.Errorf("%s: %w", name, err))
	}
	const noSuchFile = 2
	number, _ := errors.AsType[syscall.Errno](err)
	if errors.Is(err, fs.ErrNotExist) {
		number = noSuchFile
	}
	return push(l, lua.LNil, lua.LString(err.Error()), lua.LNumber(number))
}
