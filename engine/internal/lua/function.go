package lua

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A function is a Lua function as a builtin.Function.
type function struct {
	in *interpreter
	*lua.LFunction
}

// usualArguments is how many arguments fit on Go's stack.
const usualArguments = 8

func (f function) Kind() value.Kind        { return value.KindHandle }
func (f function) Walk(s value.Sink) error { return s.Handle(f) }
func (f function) TypeName() string        { return "function" }

func (f function) Signature() builtin.Signature {
	if f.IsG {
		return builtin.Signature{}
	}
	return f.in.signature(f.Proto)
}

// Record makes a function a builtin.RecordFinder.
func (f function) Record(name string) (*builtin.Annotation, error) {
	file := f.in.loader.main.Name
	if !f.IsG && f.in.sources[f.Proto.SourceName] != nil {
		file = f.Proto.SourceName
	}
	return f.in.sources[file].scanned().Record(name)
}

func (f function) Call(c *builtin.Call, args ...value.Value) (value.Value, error) {
	converted := make([]lua.LValue, 0, usualArguments)
	for i, arg := range args {
		v, err := f.in.lua(c, arg)
		if err != nil {
			return nil, value.AtKey(err, f.paramName(i))
		}
		converted = append(converted, v)
	}
	return f.call(c, converted)
}

func (f function) CallNamed(c *builtin.Call, args value.Dict) (value.Value, error) {
	converted := make([]lua.LValue, 0, usualArguments)
	for i := range f.paramCount() {
		name := f.paramName(i)
		v, err := f.in.lua(c, args.Get(name))
		if err != nil {
			return nil, value.AtKey(err, name)
		}
		converted = append(converted, v)
	}
	return f.call(c, converted)
}

func (f function) paramCount() int {
	if f.IsG {
		return 0
	}
	return int(f.Proto.NumParameters)
}

func (f function) paramName(i int) string {
	if i >= f.paramCount() {
		return "argument-" + strconv.Itoa(i+1)
	}
	return f.Proto.DbgLocals[i].Name
}

// call returns the first result. The rest are dropped, as the count is in
// `return text:gsub(...)`, unless they say why the first is nil.
func (f function) call(c *builtin.Call, args []lua.LValue) (value.Value, error) {
	results, err := f.in.run(c, f.LFunction, args)
	switch {
	case err != nil:
		return nil, err
	case len(results) == 0:
		return value.Null{}, nil
	case len(results) > 1 && results[0] == lua.LNil && results[1] != lua.LNil:
		return nil, f.returnedError(c, results[1])
	}
	return f.in.value(results[0]), nil
}

// run calls fn inside the builtin that c is in, if any, so that limits on depth
// and tracebacks reach through it.
func (in *interpreter) run(c *builtin.Call, fn lua.LValue, args []lua.LValue) (results []lua.LValue, err error) {
	if t, ok := c.Thread.(*thread); ok && t.in == in && t.l != nil {
		results, err = lua51.CallFrom(t.l, fn, args...)
	} else {
		results, err = in.state.Call(c, fn, args...)
	}
	if err != nil {
		return nil, in.scriptError(c, err.(*lua51.Error))
	}
	return results, nil
}

// callOf returns the call that is running on l.
func callOf(l *lua.LState) *builtin.Call { return lua51.Context(l).(*builtin.Call) }

// A thread is the builtin that a call is in.
type thread struct {
	in   *interpreter
	l    *lua.LState // nil outside a builtin
	name string
}

func (t *thread) Caller() backend.Position {
	if t.l == nil {
		return backend.Position{}
	}
	for _, frame := range lua51.Stack(t.l) {
		return t.in.position(frame.File, frame.Line, t.name)
	}
	return backend.Position{}
}

// threadFor returns c's thread. A call that uses no builtin never needs one.
func (in *interpreter) threadFor(c *builtin.Call) *thread {
	t, ok := c.Thread.(*thread)
	if !ok || t.in != in {
		t = &thread{in: in}
		c.Thread = t
	}
	return t
}
