package lua

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A session runs each input as a chunk. Its globals are the script's, and the
// script's top-level locals too, since most of a Lua script is those.
type session struct {
	in      *interpreter
	globals *lua.LTable
	locals  *lua.LTable // by name, a function that gets the local, and one that sets it
}

// sessionGlobals makes a table that reads and sets the locals before the globals.
const sessionGlobals = `local locals, globals = ...
return setmetatable({}, {
  __index = function(_, name) if locals[name] then return locals[name][1]() end return globals[name] end,
  __newindex = function(_, name, v) if locals[name] then locals[name][2](v) else globals[name] = v end end,
})`

// startSession runs the script's top level, with a last line that hands over its locals.
func (in *interpreter) startSession(c *builtin.Call, src *source) (script.Session, error) {
	var accessors strings.Builder
	for _, name := range localNames(src.Text) {
		fmt.Fprintf(&accessors, "%[1]s = {function() return %[1]s end, function(...) %[1]s = ... end},", name)
	}
	opened, err := lua51.Compile(src.Text+"\nreturn {"+accessors.String()+"}", src.Name)
	if err == nil { // else the script ends with a return of its own
		src.chunk = opened
	}
	results, failure := in.run(c, in.main.NewFunctionFromProto(src.chunk.Proto), nil)
	if failure != nil {
		return nil, failure
	}
	s := &session{in: in, locals: in.main.NewTable()}
	if err == nil && len(results) == 1 {
		if locals, ok := results[0].(*lua.LTable); ok {
			s.locals = locals
		}
	}
	maker, err := lua51.Compile(sessionGlobals, "<repl>")
	if err != nil {
		return nil, err
	}
	if results, err = in.run(c, in.main.NewFunctionFromProto(maker.Proto), []lua.LValue{s.locals, in.globals}); err != nil {
		return nil, err
	}
	s.globals = results[0].(*lua.LTable)
	return s, nil
}

// localNames returns the names that follow "local" at the start of a line. One too
// many does no harm: where it is no local, it reads and sets the global.
func localNames(text string) (names []string) {
	for _, found := range regexp.MustCompile(`(?m)^[ \t]*local\s+(?:function\s+)?(\w+(?:\s*,\s*\w+)*)`).FindAllStringSubmatch(text, -1) {
		if _, err := lua51.Compile("local "+found[1], ""); err == nil { // it may be a comment's words
			names = append(names, strings.Fields(strings.ReplaceAll(found[1], ",", " "))...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *session) Evaluate(c *builtin.Call, input script.File) (string, error) {
	_, asValue := lua51.Compile("return "+input.Text, input.Name)
	_, asStatement := lua51.Compile(input.Text, input.Name)
	switch {
	case asValue == nil:
		input.Text = "return " + input.Text
	case asStatement == nil:
		input.Text = lasting(input.Text)
	case endsTooSoon(asValue) || endsTooSoon(asStatement):
		return "", script.ErrUnfinished
	}
	src, failure := s.in.compile(input)
	if failure != nil {
		return "", failure
	}
	chunk := s.in.main.NewFunctionFromProto(src.chunk.Proto)
	chunk.Env = s.globals
	results, err := s.in.run(c, chunk, nil)
	var shown []string
	for _, v := range results {
		shown = append(shown, s.show(c, v))
	}
	return strings.Join(shown, "\t"), err
}

func endsTooSoon(err error) bool {
	syntax, ok := errors.AsType[*lua51.SyntaxError](err)
	return ok && (strings.HasSuffix(syntax.Message, "near '<eof>'") || strings.HasPrefix(syntax.Message, "unfinished long"))
}

// lasting makes a global of a local that begins the input, which would end with it.
func lasting(text string) string {
	keyword := regexp.MustCompile(`^\s*local\s`).FindString(text)
	global := strings.Replace(keyword, "local", "     ", 1) + text[len(keyword):] // columns stay as they were
	if _, err := lua51.Compile(global, ""); err != nil {
		return text
	}
	return global
}

// show writes data as JSON, which is what a tool would return.
func (s *session) show(c *builtin.Call, v lua.LValue) string {
	if _, isTable := v.(*lua.LTable); isTable || v.Type() == lua.LTString {
		if text, err := value.AppendJSON(nil, s.in.value(v)); err == nil {
			return string(text)
		}
	}
	toString := s.in.main.NewFunction(func(l *lua.LState) int { return push(l, lua.LString(lua51.ToString(l, v))) })
	text, err := s.in.run(c, toString, nil)
	if err != nil {
		return v.String() // its __tostring failed
	}
	return text[0].String()
}

func (s *session) Names(path []string) []string {
	if len(path) == 0 {
		return slices.Concat(namesIn(s.in.globals), namesIn(s.locals))
	}
	holder := s.in.globals
	for i := 0; i < len(path) && holder != nil; i++ {
		holder, _ = holder.RawGetString(path[i]).(*lua.LTable)
	}
	if holder == nil {
		return nil
	}
	return namesIn(holder)
}
