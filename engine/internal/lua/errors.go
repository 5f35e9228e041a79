package lua

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// thrown is the Cause of a deliberate error. It keeps the script's own value for
// a pcall beyond the builtin that the error passes through.
type thrown struct{ value lua.LValue }

func (thrown) Error() string { return "raised by the script" }

// scriptError describes an error that is leaving Lua.
func (in *interpreter) scriptError(c *builtin.Call, e *lua51.Error) *builtin.Error {
	if earlier, ok := e.Cause.(*builtin.Error); ok {
		return earlier // from a callback or a library, where it was described
	}
	out := &builtin.Error{Message: e.Message, Traceback: traceback(e.Stack), Cause: e.Cause}
	subject, _, _ := strings.Cut(e.Message, ":") // a builtin's name
	switch {
	case e.Kind == lua51.Cancelled && c.Err() != nil && !errors.Is(e.Cause, c.Err()):
		out.Cause = errors.Join(e.Cause, c.Err())
	case e.Kind == lua51.Recursion, e.Kind == lua51.Memory, e.Kind == lua51.Fatal && e.Cause == nil:
		out.Cause = &builtin.LimitError{Message: e.Message}
	case e.Deliberate:
		subject = "error"
		out.Deliberate, out.Cause = true, thrown{e.Value}
		if t, ok := e.Value.(*lua.LTable); ok && in.main.GetMetaField(t, "__tostring") == lua.LNil {
			out.Message = in.tableMessage(t)
		}
	case e.Message == "cannot resume normal coroutine", e.Message == "cannot resume running coroutine":
		out.Message += "\nthat would be recursion: a coroutine cannot resume itself, or one that resumed it"
		out.Cause = builtin.ErrRecursion
	case e.Cause == nil:
		if role, name, ok := nilVariable(e.Message); ok {
			subject = name
			out.Message += in.hintForNil(role, name)
		}
	case strings.HasSuffix(e.Message, "got nil"):
		out.Message += in.hintForNilArgument(e.File, e.Line)
	}
	out.At = in.position(e.File, e.Line, subject)
	return out
}

// returnedError is the error of `return nil, why`.
func (f function) returnedError(c *builtin.Call, why lua.LValue) error {
	out := &builtin.Error{Message: why.String(), Deliberate: true, Cause: thrown{why}}
	if !f.IsG {
		out.At = f.in.position(f.Proto.SourceName, f.Proto.LineDefined)
	}
	if method := f.in.main.GetMetaField(why, "__tostring"); method != lua.LNil {
		results, err := f.in.run(c, method, []lua.LValue{why})
		if err != nil {
			return err
		}
		out.Message = append(results, why)[0].String()
	} else if t, ok := why.(*lua.LTable); ok {
		out.Message = f.in.tableMessage(t)
	}
	return out
}

// tableMessage words an error table: as JSON, unless it holds only a message.
func (in *interpreter) tableMessage(t *lua.LTable) string {
	message, hasMessage := t.RawGetString("message").(lua.LString)
	if !hasMessage || len(lua51.PartsOf(t).Named) > 1 {
		if text, err := (value.Format{MaxBytes: limits.LuaErrorTableBytes}).Append(nil, table{in, t}); err == nil {
			return string(text)
		}
	}
	if hasMessage {
		return string(message)
	}
	return "the error is a table with no message field, which cannot be shown as JSON"
}

func traceback(stack []lua51.Frame) string {
	if len(stack) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("stack traceback:")
	for _, f := range stack {
		fmt.Fprintf(&text, "\n  %s:%d", f.File, f.Line)
		if f.Function != "" {
			text.WriteString(": in " + f.Function)
		}
	}
	return text.String()
}

// raise fails the Go function that is running on l. It does not return.
func raise(l *lua.LState, err error) int {
	e := &lua51.Error{Message: inLuaTerms(err), Cause: err}
	if fromScript, ok := err.(*builtin.Error); ok {
		e.Value = lua.LString(fromScript.Error())
		if own, ok := fromScript.Cause.(thrown); ok {
			e.Value = own.value
		}
	}
	switch c := callOf(l); {
	case c.Err() != nil:
		e.Kind = lua51.Cancelled
	case !c.Catchable(err):
		e.Kind = lua51.Fatal
	}
	lua51.Raise(l, e)
	return 0
}

func raisef(l *lua.LState, format string, args ...any) int {
	return raise(l, fmt.Errorf(format, args...))
}

// inLuaTerms words an error about an argument's type with Lua's names.
func inLuaTerms(err error) string {
	mismatch, ok := errors.AsType[builtin.MismatchError](err)
	if !ok {
		return err.Error()
	}
	terms := strings.NewReplacer("null", "nil", "a dict", "a table with named fields", "a string or bytes", "a string")
	return strings.Replace(err.Error(), mismatch.Error(), terms.Replace(mismatch.Error()), 1)
}
