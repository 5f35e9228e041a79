package star

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/lower"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A failure is the error of fail().
type failure string

func (f failure) Error() string { return string(f) }

// A builtinError comes from a declared builtin, which gives its own advice.
type builtinError struct{ error }

func (e builtinError) Unwrap() error { return e.error }

// Exception returns what an except clause sees of err, or nil for a cancellation or a limit.
func (t *thread) Exception(err error) *pyerr.Error {
	if t.stopped != nil || !t.call.Catchable(err) {
		return nil
	}
	for { // to the cause, without the places that it came through
		switch e := err.(type) {
		case *starlark.EvalError, builtinError:
			err = errors.Unwrap(e)
			continue
		case *builtin.Error:
			if e.Cause != nil {
				err = e.Cause
				continue
			}
			return pyerr.RuntimeError.Wrap(failure(e.Message))
		case failure:
			return pyerr.RuntimeError.Wrap(e)
		}
		return pyerr.Of(err)
	}
}

func positionOf(p syntax.Position) backend.Position {
	return backend.Position{File: p.Filename(), Line: int(p.Line), Col: int(p.Col)}
}

// scriptError converts an error that came out of the interpreter.
func (t *thread) scriptError(err error) *builtin.Error {
	eval, ok := err.(*starlark.EvalError)
	if !ok {
		if known, ok := err.(*builtin.Error); ok {
			return known
		}
		return &builtin.Error{Message: err.Error(), At: t.Caller(), Cause: err}
	}
	if eval != t.lastEval {
		t.lastEval, t.lastError = eval, t.explain(eval)
	}
	return t.lastError
}

// interpreterError converts a builtin's error on its way into the interpreter.
func (t *thread) interpreterError(err error) error {
	if known, ok := err.(*builtin.Error); ok && known == t.lastError {
		return t.lastEval
	}
	return builtinError{err}
}

func (t *thread) explain(eval *starlark.EvalError) *builtin.Error {
	e := &builtin.Error{Message: eval.Msg, Cause: eval.Unwrap()}
	switch cause := e.Cause.(type) {
	case failure:
		e.Deliberate, e.Cause = true, nil
	case intrinsic.Raised:
		e.Deliberate = true
	case builtinError:
		e.Cause = cause.error
		if inner, ok := cause.error.(*builtin.Error); ok {
			*e = *inner // from a callback, or about a declaration
		}
	default:
		if inLibrary, ok := errors.AsType[*builtin.Error](cause); ok {
			return inLibrary
		}
		if t.stopped != nil {
			e.Message, e.Cause = t.stopped.Error(), t.stopped
		} else {
			e.Message = withAdvice(e.Message, t.program.advice(e.Message))
		}
	}
	frames := t.program.scriptFrames(eval)
	if e.At.File == "" && len(frames) > 0 {
		e.At = positionOf(frames.At(0).Pos)
	}
	if e.Traceback == "" {
		e.Traceback = traceback(frames)
	}
	return e
}

func (p *program) advice(message string) string {
	// Assigning to a global inside a function makes a local of the same name.
	if rest, ok := strings.CutPrefix(message, "local variable "); ok {
		name, _, _ := strings.Cut(rest, " ")
		if slices.ContainsFunc(p.files, func(f *file) bool { return slices.Contains(f.names, name) }) {
			return "a function cannot assign to a global; " + pysrc.StoreAdvice
		}
	}
	return adviceForMessage(message)
}

// scriptFrames returns the places in scripts that led to an error.
func (p *program) scriptFrames(eval *starlark.EvalError) starlark.CallStack {
	var frames starlark.CallStack
	for _, frame := range eval.CallStack {
		switch {
		case frame.Pos.Line == 0:
		case frame.Name == lower.TryBlock && frames != nil: // it is part of the function that has the try
			frames[len(frames)-1].Pos = frame.Pos
		case frame.Name == "lambda" && !p.hasLambdaAt(frame.Pos):
			frames = append(frames, starlark.CallFrame{Name: "<genexpr>", Pos: frame.Pos})
		default:
			frames = append(frames, frame)
		}
	}
	if len(frames) > 1 && frames.At(0) == eval.CallStack.At(0) && strings.HasPrefix(eval.Msg, "function "+frames.At(0).Name+" ") {
		frames.Pop() // wrong arguments are the caller's fault
	}
	return frames
}

// hasLambdaAt tells a lambda of the script's from one that a generator expression became.
func (p *program) hasLambdaAt(pos syntax.Position) bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return f.Name == pos.Filename() && f.lambdaLines[int(pos.Line)] })
}

func traceback(frames starlark.CallStack) string {
	const shownAtEachEnd = 10
	if len(frames) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("Traceback (most recent call last):")
	for i, frame := range frames {
		if i < shownAtEachEnd || i >= len(frames)-shownAtEachEnd {
			fmt.Fprintf(&text, "\n  %s: in %s", frame.Pos, frame.Name)
		} else if i == shownAtEachEnd {
			fmt.Fprintf(&text, "\n  … %d more", len(frames)-2*shownAtEachEnd)
		}
	}
	return text.String()
}
