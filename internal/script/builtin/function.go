package builtin

import (
	"errors"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Function is a script's function. Its methods need the call's turn, and so
// does walking the result.
//
// An error from the script is an *Error. Lua's `return nil, "why"` is one too.
type Function interface {
	value.Handle
	// Call runs the function on c.Thread, or on a thread of its own when that is nil.
	Call(c *Call, args ...value.Value) (value.Value, error)
	// CallNamed passes each argument to the parameter of its name. A parameter
	// with no argument gets its default, else None or nil. An argument with no
	// parameter goes to **kwargs, or is dropped.
	CallNamed(c *Call, args value.Dict) (value.Value, error)
	Signature() Signature
}

// A RecordFinder is a Function whose language names a record by a string.
type RecordFinder interface {
	Record(name string) (*Annotation, error)
}

// A RecordClass is a Function whose language has records as values.
type RecordClass interface {
	// AsRecord returns nil for a function that is no record's class.
	AsRecord() *Annotation
}

// A Signature is what a function's source says about it.
type Signature struct {
	Name   string // "" for an anonymous function
	Doc    string // without the parts about parameters
	Params []ScriptParam
	Open   bool // it has **kwargs
	Source backend.Span
	// Returns is the record that the function says it returns, or nil. It makes the output schema.
	Returns *Annotation
	// Hides names the function that this one wraps without taking over its parameters.
	Hides string
}

// A ScriptParam is one parameter of a script's function, or one field of a record.
type ScriptParam struct {
	Name, Doc string
	Type      *Annotation // nil when there is none
	// Err is why the annotation is not understood, as an *Error. It only
	// matters when a schema is inferred.
	Err      error
	Default  value.Value // nil when there is none
	Optional bool        // it has a default, or its annotation says so
	TakesAny bool        // it has no Type because its annotation says that any will do
}

// An Annotation is a declared type.
type Annotation struct {
	JSON string        // "string", "integer", "number", "boolean", "array" or "object"
	Elem *Annotation   // of an array's items or an object's values; may be nil
	Enum []value.Value // plain values, all of the type JSON

	// Fields make an object a record, which has no other members. They are nil
	// for any other type, and never lead back to the record.
	Fields   []ScriptParam
	Keywords value.Dict // more of JSON Schema, such as description or minimum
	// Nullable lets a result hold null here. An argument is left out instead,
	// because some hosts refuse a choice of types in an input schema.
	Nullable bool
	// OwnsFields says that the language makes this record, and so must see it as it
	// was sent: with no default filled in, and with null in a field that is Nullable.
	OwnsFields bool
}

// An Error is a failure in a script.
type Error struct {
	// Message has no position. Its first line is the cause; the rest is the way out.
	Message   string
	At        backend.Position // the innermost place in a script
	Traceback string
	// Deliberate is set for fail(), error() and `return nil, "why"`, whose
	// message is meant for the client as it is.
	Deliberate bool
	// Cause is the Go error behind it: a builtin's, a *LimitError or the context's.
	Cause error
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	if e.Deliberate || e.At.File == "" {
		return e.Message
	}
	return e.At.String() + ": " + e.Message
}

// A LimitError ends a call: no script can catch it. Its message names the
// cause with the word "recursion" or "memory".
type LimitError struct{ Message string }

func (e *LimitError) Error() string { return e.Message }

// ErrRecursion is wrapped by the error for data that is nested too deeply. A
// script may catch it, since the data may not be its own.
var ErrRecursion = errors.New("the limit on recursion")

// Catchable reports whether a script may carry on after err.
func (c *Call) Catchable(err error) bool {
	_, limit := errors.AsType[*LimitError](err)
	return !limit && c.Err() == nil
}
