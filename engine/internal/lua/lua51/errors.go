package lua51

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// Kind says why a call failed. Lua code can catch only a Runtime error.
type Kind int

// The kinds of Error.
const (
	Runtime   Kind = iota // error(), or a mistake such as indexing nil
	Cancelled             // the call's context ended
	Recursion             // a limit on depth
	Memory                // a limit on size
	Fatal                 // a Go function ended the call, or panicked
)

// Error is a failed call.
type Error struct {
	Kind    Kind
	Message string     // without the position
	Value   lua.LValue // what pcall returns for it
	File    string
	Line    int
	Stack   []Frame // innermost first
	Cause   error   // the Go error behind it, if any

	Deliberate bool // error or assert raised it, with the script's own message
}

func (e *Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

func (e *Error) Unwrap() error { return e.Cause }

// Raise fails the Go function that is running on l, and does not return. Set
// Kind, Cause and either Message or Value; without a Value, pcall sees the
// message after the caller's position. An error from CallFrom passes as it is.
func Raise(l *lua.LState, e *Error) {
	if e.Value == nil {
		e.Value = lua.LString(threadOf(l).where(1) + e.Message)
	}
	panic(e)
}

func fail(l *lua.LState, format string, args ...any) {
	Raise(l, &Error{Message: fmt.Sprintf(format, args...)})
}

// abort ends the whole call.
func abort(kind Kind, format string, args ...any) {
	panic(&Error{Kind: kind, Message: fmt.Sprintf(format, args...)})
}

func checkStringSize(size int) {
	if size > limits.LuaStringBytes {
		abort(Memory, "out of memory: a string may hold at most %d MiB", limits.LuaStringBytes>>20)
	}
}

// vmError is the panic of an error that gopher-lua raised.
type vmError struct{ value lua.LValue }

// explain turns a panic into an Error, while the frames are still on t.
func (t *thread) explain(thrown any) *Error {
	if e, ours := thrown.(*Error); ours && e.Kind != Runtime {
		return e
	}
	if t.ctx.Err() != nil {
		return t.cancellation()
	}
	switch thrown := thrown.(type) {
	case *Error:
		return thrown
	case vmError:
		return t.explainVM(thrown.value)
	case runtime.Error:
		// If the stack fills during a tail call, the VM panics looking for the line.
		if f, found := t.frameAt(0); found && !f.fn.IsG && f.pc == 0 && strings.HasSuffix(thrown.Error(), "[-1]") {
			return stackFull()
		}
	case string:
		if thrown == "lua callstack overflow" {
			return &Error{Kind: Recursion, Message: fmt.Sprintf("recursion too deep: more than %d nested calls", t.pool.callDepth)}
		}
	}
	return &Error{Kind: Fatal, Message: fmt.Sprintf("internal error: %v", thrown)}
}

func stackFull() *Error {
	return &Error{Kind: Recursion, Message: fmt.Sprintf("recursion too deep: more than %d values on the stack", limits.LuaStackValues)}
}

func (t *thread) explainVM(value lua.LValue) *Error {
	raised, isText := value.(lua.LString)
	if !isText {
		return &Error{Value: value}
	}
	text := strings.TrimPrefix(string(raised), " ") // left by an empty position
	if strings.HasSuffix(text, "registry overflow") {
		return stackFull()
	}
	where := t.where(0)
	if message, found := strings.CutPrefix(text, where); found {
		running, _ := t.frameAt(0)
		text = where + reword(message, running)
	}
	return &Error{Value: lua.LString(text)}
}

// reword gives an error of the VM Lua's wording, which names the variable.
func reword(message string, at frame) string {
	if rest, found := strings.CutPrefix(message, "attempt to index a non-table object("); found {
		kind, _, _ := strings.Cut(rest, ")")
		return misuse("index", at.note(1), kind)
	}
	if rest, found := strings.CutPrefix(message, "cannot perform "); found {
		if words := strings.Fields(rest); len(words) == 6 { // add operation between nil and number
			if words[3] == "number" {
				return misuse("perform arithmetic on", at.note(2), words[5])
			}
			return misuse("perform arithmetic on", at.note(1), words[3])
		}
	}
	if rest, found := strings.CutPrefix(message, "attempt to compare "); found {
		if left, right, _ := strings.Cut(rest, " with "); left == right {
			return "attempt to compare two " + left + " values"
		}
	}
	switch message {
	case "attempt to call a non-function object":
		return misuse("call", at.note(1), at.operandType())
	case "__unm undefined":
		return misuse("perform arithmetic on", at.note(1), at.operandType())
	}
	return message
}

func misuse(action, variable, kind string) string {
	if variable == "" {
		return fmt.Sprintf("attempt to %s a %s value", action, kind)
	}
	return fmt.Sprintf("attempt to %s %s (a %s value)", action, variable, kind)
}

// describe completes an error that is leaving Lua.
func (t *thread) describe(e *Error) {
	if e.Stack == nil {
		e.Stack = t.stack()
	}
	if e.File == "" && len(e.Stack) > 0 {
		e.File, e.Line = e.Stack[0].File, e.Stack[0].Line
	}
	if e.Value == nil {
		e.Value = lua.LString(e.Message)
	}
	if e.Message != "" {
		return
	}
	e.Message = t.errorText(e.Value)
	for _, f := range e.Stack {
		rest, inFile := strings.CutPrefix(e.Message, f.File+":")
		digits, message, found := strings.Cut(rest, ": ")
		if line, err := strconv.Atoi(digits); inFile && found && err == nil {
			e.File, e.Line, e.Message = f.File, line, message
			return
		}
	}
}

func (t *thread) errorText(value lua.LValue) string {
	if text, ok := asString(value); ok {
		return text
	}
	if method := t.l.GetMetaField(value, "__tostring"); method != lua.LNil {
		helper := t.pool.get()
		helper.strand, helper.depth = t.strand, t.depth+1
		helper.l.Push(method)
		helper.l.Push(value)
		if helper.run() == nil {
			if text, ok := asString(helper.l.Get(1)); ok {
				return text
			}
		}
	}
	if table, ok := value.(*lua.LTable); ok {
		if text, ok := asString(table.RawGetString("message")); ok {
			return text
		}
	}
	return fmt.Sprintf("(error object is a %s value)", value.Type())
}
