package lua

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A miss is a read of a member that a module or an object lacks. The read gives
// nil, as Lua's users expect, and the miss explains the error that may follow.
type miss struct {
	name   string
	module *lua.LTable
	object *builtin.Type
}

func (in *interpreter) noteMiss(m miss) {
	copy(in.misses[1:], in.misses[:])
	in.misses[0] = m
}

// nilVariable reads "attempt to call field 'x' (a nil value)".
func nilVariable(message string) (role, name string, ok bool) {
	message, isNil := strings.CutSuffix(message, "' (a nil value)")
	before, name, quoted := strings.Cut(message, " '")
	return before[strings.LastIndexByte(before, ' ')+1:], name, isNil && quoted
}

// hintForNil ends the message about a variable that was nil.
func (in *interpreter) hintForNil(role, name string) string {
	if role == "global" {
		return suggest.Hint(name, namesIn(in.globals))
	}
	i := slices.IndexFunc(in.misses[:], func(m miss) bool { return m.name == name })
	switch {
	case i < 0 || name == "" || role != "field" && role != "method":
		return ""
	case in.misses[i].module != nil:
		return in.moduleHint(in.misses[i].module, name)
	}
	t := in.misses[i].object
	return memberHint("a "+t.Name, name, t.MemberNames())
}

// hintForNilArgument explains a builtin's complaint about nil, when the line
// reads a global that does not exist.
func (in *interpreter) hintForNilArgument(file string, line int) string {
	src := in.sources[file]
	if src == nil {
		return ""
	}
	for _, g := range src.chunk.Globals {
		if g.Line == line && !g.Assigned && in.globals.RawGetString(g.Name) == lua.LNil {
			known := slices.DeleteFunc(src.scanned().Names(), func(name string) bool { return name == g.Name })
			return "\n" + g.Name + " is not defined here" + undefinedHint(src, g, known)
		}
	}
	return ""
}

// undefinedHint ends the message about a global that nothing sets.
func undefinedHint(src *source, g lua51.Global, known []string) string {
	if line := src.scanned().LocalAfter(g.Name, g.Line); line > 0 {
		return fmt.Sprintf("\nit is declared local on line %d, below this use: move that up", line)
	}
	if g.Name == "None" || g.Name == "null" {
		return `; did you mean "nil"?`
	}
	return suggest.Hint(g.Name, known)
}

func (in *interpreter) moduleHint(module *lua.LTable, name string) string {
	owner := in.modules[module]
	if helpers, ok := in.globals.RawGetString("strings").(*lua.LTable); ok && owner == "string" && helpers.RawGetString(name) != lua.LNil {
		return fmt.Sprintf("\nwrite strings.%s(text, ...)", name)
	}
	return memberHint(owner, name, namesIn(module))
}

func memberHint(owner, name string, members []string) string {
	if len(members) == 0 {
		return ""
	}
	return suggest.Hint(name, members) + "\n" + owner + " has " + strings.Join(members, ", ")
}
