package lua

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/engine/internal/lua/luadoc"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A checker finds the names in a file that will be nil. Reading nil is legal, so
// where the file may mean to, only a name that looks misspelt is reported.
type checker struct {
	in       *interpreter
	modules  []*builtin.Module
	src      *source
	assigned map[string]bool
	probed   map[string]bool // the file asks whether it exists
	// open is set when code that is not in sight may define names.
	open     bool
	known    []string // what a misspelt name may have meant
	compared int      // how many pairs of names, in search of that
	found    []*builtin.Error
}

func check(file script.File, modules []*builtin.Module, peers ...script.File) []*builtin.Error {
	in, err := newInterpreter(nil, file, script.Environment{Modules: modules})
	if err != nil {
		return []*builtin.Error{{Message: err.Error(), At: backend.Position{File: file.Name}}}
	}
	src, failure := in.compile(file)
	if failure != nil {
		return []*builtin.Error{failure}
	}
	ch := &checker{in: in, modules: modules, src: src, assigned: map[string]bool{}, probed: map[string]bool{}}
	uses := make([]luadoc.Use, len(src.chunk.Globals))
	for i, g := range src.chunk.Globals {
		uses[i] = src.scanned().Use(g.Name, g.Line, g.Column)
		ch.survey(g, uses[i])
	}
	for _, peer := range peers {
		ch.surveyPeer(peer)
	}
	ch.gatherKnown()
	for i, g := range src.chunk.Globals {
		if !ch.assigned[g.Name] {
			ch.inspect(g, uses[i])
		}
	}
	return ch.found
}

func (ch *checker) survey(g lua51.Global, use luadoc.Use) {
	name := g.Name
	if use.Member != "" {
		name += "." + use.Member
	}
	ch.probed[name] = ch.probed[name] || use.Probed
	ch.assigned[name] = ch.assigned[name] || g.Assigned || use.SetsMember
	switch g.Name {
	case "require":
		ch.open = ch.open || ch.in.loader.loaded.RawGetString(use.Argument) == lua.LNil
	case "dofile", "loadfile", "load", "loadstring", "setfenv", "getfenv", "_G":
		ch.open = true
	}
}

// surveyPeer notes the globals and members that another file sets.
func (ch *checker) surveyPeer(file script.File) {
	src, failure := ch.in.compile(file)
	if failure != nil {
		return // its own check reports that
	}
	for _, g := range src.chunk.Globals {
		switch use := src.scanned().Use(g.Name, g.Line, g.Column); {
		case g.Assigned:
			ch.assigned[g.Name] = true
		case use.SetsMember && g.Name == "_G":
			ch.assigned[use.Member] = true
		case use.SetsMember:
			ch.assigned[g.Name+"."+use.Member] = true
		}
	}
}

func (ch *checker) gatherKnown() {
	undefined := map[string]bool{}
	for _, g := range ch.src.chunk.Globals {
		undefined[g.Name] = !ch.assigned[g.Name]
	}
	words := slices.DeleteFunc(ch.src.scanned().Names(), func(name string) bool { return undefined[name] })
	// A module that was added later must not make a name look misspelt, as bit would jit.
	globals := slices.DeleteFunc(namesIn(ch.in.globals), func(name string) bool { return ch.in.loader.fallbacks[name] != nil })
	ch.known = slices.Concat(words, globals, []string{"true", "false", "nil"})
}

// candidates returns the known names until that has cost enough. Comparing every
// undefined name with every other would take quadratic time.
func (ch *checker) candidates() []string {
	if ch.compared > limits.LuaHintComparisons {
		return nil
	}
	ch.compared += len(ch.known)
	return ch.known
}

func (ch *checker) inspect(g lua51.Global, use luadoc.Use) {
	switch defined := ch.in.globals.RawGetString(g.Name).(type) {
	case *lua.LNilType:
		if ch.probed[g.Name] && (g.Name == "arg" || g.Name == "jit") {
			return // libraries ask for these to learn which Lua runs them
		}
		hint := undefinedHint(ch.src, g, ch.candidates())
		if hint != "" || !ch.open && !ch.probed[g.Name] {
			ch.report(use.At, fmt.Sprintf("undefined: %s%s", g.Name, hint))
		}
	case *lua.LTable:
		name := g.Name + "." + use.Member
		if !ch.assigned[name] {
			ch.inspectOptions(g.Name, use)
		}
		if use.Member == "" || defined == ch.in.globals || defined.RawGetString(use.Member) != lua.LNil || ch.assigned[name] || ch.probed[name] {
			return
		}
		if !ch.open || suggest.Nearest(use.Member, namesIn(defined)) != "" {
			ch.report(use.MemberAt, fmt.Sprintf("%s has no member %q%s", g.Name, use.Member, ch.in.moduleHint(defined, use.Member)))
		}
	}
}

func (ch *checker) inspectOptions(module string, use luadoc.Use) {
	f := builtin.FindFunc(ch.modules, module, use.Member)
	if f == nil || !f.TakesOptionsAt(use.LastIndex) {
		return
	}
	for _, key := range use.Keys {
		if err := f.CheckOption(key); err != nil {
			ch.report(use.At, fmt.Sprintf("%s.%s: %v", module, use.Member, err))
		}
	}
}

func (ch *checker) report(at backend.Position, message string) {
	ch.found = append(ch.found, &builtin.Error{Message: message, At: at})
}
