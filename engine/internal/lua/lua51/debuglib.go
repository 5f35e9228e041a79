package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/compile"
)

// openDebug adds what libraries use to report errors and to look at metatables.
func (s *State) openDebug() {
	s.library("debug", []function{
		{"gethook", func(l *lua.LState) int { return push(l, lua.LNil, lua.LString(""), lua.LNumber(0)) }},
		{"getinfo", debugGetInfo},
		{"getmetatable", debugGetMetatable},
		{"sethook", debugSetHook},
		{"setmetatable", debugSetMetatable},
		{"traceback", debugTraceback},
	})
}

func debugSetHook(l *lua.LState) int {
	if l.Get(1) != lua.LNil {
		fail(l, "debug.sethook: hooks are not supported\nto bound a call, give its tool a timeout")
	}
	return 0
}

func debugGetMetatable(l *lua.LState) int {
	if table, ok := checkAny(l, 1).(*lua.LTable); ok && sparseOf(table) == nil {
		return push(l, table.Metatable)
	}
	return baseGetMetatable(l)
}

func debugSetMetatable(l *lua.LState) int {
	metatable := checkMetatable(l)
	switch target := l.Get(1).(type) {
	case *lua.LTable:
		setMetatable(target, metatable)
	case *lua.LUserData:
		badArgument(l, 1, "a builtin's object keeps its metatable")
	default:
		l.SetMetatable(target, metatable)
	}
	return push(l, lua.LTrue)
}

// An activation is a function, and where it is if it is running.
type activation struct {
	fn         *lua.LFunction // nil for a caller that a tail call replaced
	line       int
	name, role string
}

func debugGetInfo(l *lua.LState) int {
	a := activation{line: -1}
	if fn, ok := l.Get(1).(*lua.LFunction); ok {
		a.fn = fn
	} else if level, ok := asNumber(l.Get(1)); !ok {
		badArgument(l, 1, "function or level expected")
	} else if level < 0 || !a.findAt(threadOf(l), checkInt(l, 1)) {
		return push(l, lua.LNil)
	}
	info := l.CreateTable(0, 12)
	for _, option := range optString(l, 2, "flnSu") {
		if !a.describe(option, info) {
			badArgument(l, 2, "invalid option")
		}
	}
	return push(l, info)
}

// findAt reports whether the stack has that level.
func (a *activation) findAt(t *thread, level int) bool {
	for f := range t.frames() {
		switch {
		case a.fn != nil: // f called it
			if role, _, named := strings.Cut(f.note(1), " "); named && f.calls() && f.note(0) != compile.Unnamed {
				a.name, a.role = f.note(0), role
			}
			return true
		case level == 0:
			if a.fn = f.fn; !f.fn.IsG {
				a.line = f.line()
			}
			if f.tailCalls > 0 {
				return true
			}
		case level <= f.tailCalls:
			return true
		}
		level -= 1 + f.tailCalls
	}
	return a.fn != nil
}

// describe sets the fields that one letter asks for.
func (a *activation) describe(option rune, info *lua.LTable) bool {
	switch option {
	case 'S':
		a.describeSource(info)
	case 'l':
		info.RawSetString("currentline", lua.LNumber(a.line))
	case 'n':
		if info.RawSetString("namewhat", lua.LString(a.role)); a.name != "" {
			info.RawSetString("name", lua.LString(a.name))
		}
	case 'u':
		if info.RawSetString("nups", lua.LNumber(0)); a.fn != nil {
			info.RawSetString("nups", lua.LNumber(len(a.fn.Upvalues)))
		}
	case 'f':
		if a.fn != nil {
			info.RawSetString("func", a.fn)
		}
	default:
		return false
	}
	return true
}

func (a *activation) describeSource(info *lua.LTable) {
	what, mark, file, first, last := "tail", "=", "(tail call)", -1, -1
	switch {
	case a.fn == nil:
	case a.fn.IsG:
		what, file = "C", "[C]"
	case a.fn.Proto.LineDefined == 0:
		what, mark, file, first, last = "main", "@", a.fn.Proto.SourceName, 0, 0
	default:
		what, mark, file, first, last = "Lua", "@", a.fn.Proto.SourceName, a.fn.Proto.LineDefined, a.fn.Proto.LastLineDefined
	}
	info.RawSetString("source", lua.LString(mark+file))
	info.RawSetString("short_src", lua.LString(file))
	info.RawSetString("linedefined", lua.LNumber(first))
	info.RawSetString("lastlinedefined", lua.LNumber(last))
	info.RawSetString("what", lua.LString(what))
}
