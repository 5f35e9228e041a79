package lua51

import (
	"fmt"
	"iter"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/compile"
)

// Frame is one Lua function that was running.
type Frame struct {
	File     string
	Line     int
	Function string // empty when it has no name
}

const (
	tracebackInner = 12
	tracebackOuter = 8
)

type frame struct {
	fn        *lua.LFunction
	pc        int // the instruction that is running
	tailCalls int // how many callers it has replaced
	l         *lua.LState
}

// frames yields the running functions, innermost first, through every pcall.
func (t *thread) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for on := t; on != nil; on = on.parent {
			for f := range framesOn(on.l) {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// frameAt counts as Lua does: 0 is the running function and 1 its caller. A
// caller that a tail call replaced counts, but is not found.
func (t *thread) frameAt(level int) (frame, bool) {
	for f := range t.frames() {
		if level <= 0 {
			return f, level == 0
		}
		level -= 1 + f.tailCalls
	}
	return frame{}, false
}

func (f frame) line() int { return f.fn.Proto.DbgSourcePositions[f.pc] }

// calls reports whether the running instruction of a Lua function is a call.
func (f frame) calls() bool {
	opcode := int(f.fn.Proto.Code[f.pc] >> 26)
	return opcode == lua.OP_CALL || opcode == lua.OP_TAILCALL
}

// where is the prefix that Lua gives a message raised at a level.
func (t *thread) where(level int) string {
	f, found := t.frameAt(level)
	if !found || f.fn.IsG {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", f.fn.Proto.SourceName, f.line())
}

// note returns what the compiler recorded about the running instruction: note 0
// is the name of the function it calls, and the rest describe its operands.
func (f frame) note(index int) string {
	if f.fn == nil || f.fn.IsG {
		return ""
	}
	for _, note := range f.fn.Proto.DbgCalls {
		if note.Pc == f.pc {
			if index == 0 {
				return note.Name
			}
			index--
		}
	}
	return ""
}

// operandType is the type of the value that the innermost frame failed to call
// or negate.
func (f frame) operandType() string {
	if f.fn == nil || f.fn.IsG {
		return "non-function"
	}
	instruction := f.fn.Proto.Code[f.pc]
	register := instruction >> 18 & 0xff
	if int(instruction>>26) == lua.OP_UNM {
		register = instruction & 0xff
	}
	return f.l.Get(int(register) + 1).Type().String()
}

// Stack returns the Lua functions that are running on l, innermost first. The
// middle of a deep stack is left out.
func Stack(l *lua.LState) []Frame { return threadOf(l).stack() }

func (t *thread) stack() []Frame {
	var all []frame
	for f := range t.frames() {
		all = append(all, f)
	}
	var stack []Frame
	for i, f := range all {
		if f.fn.IsG || i >= tracebackInner && i < len(all)-tracebackOuter {
			continue
		}
		entry := Frame{File: f.fn.Proto.SourceName, Line: f.line()}
		if i+1 < len(all) && f.tailCalls == 0 {
			entry.Function = strings.TrimPrefix(all[i+1].note(0), compile.Unnamed)
		}
		stack = append(stack, entry)
	}
	return stack
}

func traceback(stack []Frame) string {
	var text strings.Builder
	text.WriteString("stack traceback:")
	for _, f := range stack {
		fmt.Fprintf(&text, "\n\t%s:%d:", f.File, f.Line)
		if f.Function != "" {
			fmt.Fprintf(&text, " in function '%s'", f.Function)
		}
	}
	return text.String()
}
