// Package builtin is how a function for scripts is declared: once, as a name, a
// doc, an arguments struct and a Go function. Both languages' bindings, the
// argument errors, the reference and the editor stubs derive from that.
//
// An arguments struct has one tagged field for each parameter, in order:
//
//	type readArgs struct {
//		Path  string `arg:"path" doc:"the file"`
//		Lines *int   `arg:"lines,optional" doc:"how many lines"`
//		Skip  int    `arg:"skip" default:"0" doc:"lines to pass over"`
//	}
//
// A default is JSON and makes the parameter optional. "rest" in place of
// "optional" collects the remaining positional arguments in a []value.Value,
// and "positional" is optional but never taken for Lua's table of options.
// None or nil for an optional parameter means omitted. A `type` tag gives the
// reference a more exact type than the field's, in Starlark's notation.
//
// A field is a string, Data, bool, int, float64, a pointer to one of those, a
// []string, a value.Dict (plain), a []value.Value or a value.Value (both still
// the interpreter's own, see Call.Wait), or a Function. The fields of an
// embedded struct count as the outer struct's.
//
// An error's first line is its cause, and any further lines are the way out.
package builtin

import (
	"reflect"
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Module is a global name that holds builtins. The module named "" holds the
// builtins that are global themselves.
type Module struct {
	Name, Doc string
	Funcs     []*Func
	Constants []Constant
	Types     []*Type // of the objects that its functions return
}

// A Constant is a member of a module that is not a function.
type Constant struct {
	Name, Type, Doc string
	Get             func(s *Script) value.Value
}

// A Func is a declared builtin.
type Func struct {
	Name string
	// Returns is the type of the result in Starlark's notation, or a Type's name.
	Returns string
	Doc     string
	Phase   Phase

	args   reflect.Type
	once   sync.Once
	params []Param
	run    func(c *Call, receiver any, args Args) (value.Value, error)
}

// Phase is when a builtin may be called.
type Phase uint8

// The phases.
const (
	Always Phase = iota
	WhileLoading
	DuringCall
)

// Define declares a builtin whose arguments are the fields of A. A nil result is None.
func Define[A any](name, returns, doc string, run func(c *Call, args A) (value.Value, error)) *Func {
	return define(name, returns, doc, func(c *Call, _ any, args A) (value.Value, error) { return run(c, args) })
}

// Method declares a method of a Type whose objects hold an R.
func Method[R, A any](name, returns, doc string, run func(receiver R, c *Call, args A) (value.Value, error)) *Func {
	return define(name, returns, doc, func(c *Call, receiver any, args A) (value.Value, error) {
		return run(receiver.(R), c, args)
	})
}

func define[A any](name, returns, doc string, run func(*Call, any, A) (value.Value, error)) *Func {
	f := &Func{Name: name, Returns: returns, Doc: doc, args: reflect.TypeFor[A]()}
	f.run = func(c *Call, receiver any, given Args) (value.Value, error) {
		var args A
		if err := f.unpack(reflect.ValueOf(&args).Elem(), given); err != nil {
			return nil, err
		}
		return run(c, receiver, args)
	}
	return f
}

// Only restricts f to one phase, and returns it.
func (f *Func) Only(phase Phase) *Func {
	f.Phase = phase
	return f
}

// A Type is a kind of object that builtins hand to scripts.
type Type struct {
	Name, Doc string // Name is qualified: "http.Response"
	Attrs     []Attr
	Methods   []*Func
}

// MemberNames returns the names of t's fields, then of its methods.
func (t *Type) MemberNames() (names []string) {
	for _, attr := range t.Attrs {
		names = append(names, attr.Name)
	}
	for _, method := range t.Methods {
		names = append(names, method.Name)
	}
	return names
}

// An Attr is a read-only field of an object.
type Attr struct {
	Name, Type, Doc string
	// Hidden keeps the field out of the object's JSON, where it would say the same twice.
	Hidden bool
	Get    func(receiver any) value.Value
}

// Attribute declares a field of a Type whose objects hold an R.
func Attribute[R any](name, typeName, doc string, get func(receiver R) value.Value) Attr {
	return Attr{Name: name, Type: typeName, Doc: doc, Get: func(receiver any) value.Value { return get(receiver.(R)) }}
}

// New wraps receiver as an object of type t. An object made while a script
// loads is shared by all its calls, which may run in parallel.
func (t *Type) New(receiver any) *Object { return &Object{Type: t, Receiver: receiver} }

// An Object is a Go value that a script holds.
type Object struct {
	Type     *Type
	Receiver any
}

func (o *Object) Kind() value.Kind        { return value.KindHandle }
func (o *Object) Walk(s value.Sink) error { return s.Handle(o) }
func (o *Object) TypeName() string        { return o.Type.Name }

// Data lets a tool return an object that has fields, such as a program's result.
func (o *Object) Data() (value.Dict, bool) {
	var data value.Dict
	for _, attr := range o.Type.Attrs {
		if !attr.Hidden {
			data = append(data, value.F(attr.Name, attr.Get(o.Receiver)))
		}
	}
	return data, data != nil
}

// As returns what v holds, if v is an Object that holds an R.
func As[R any](v value.Value) (receiver R, ok bool) {
	if o, isObject := v.(*Object); isObject {
		receiver, ok = o.Receiver.(R)
	}
	return receiver, ok
}
