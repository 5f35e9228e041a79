package lua

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func (in *interpreter) openObjects() {
	in.null = &lua.LUserData{Value: value.Null{}, Metatable: in.newTable(
		member{"__tostring", func(l *lua.LState) int { return push(l, lua.LString("null")) }},
	)}
	in.objectMeta = in.newTable(
		member{"__index", in.objectMember},
		member{"__newindex", func(l *lua.LState) int {
			return raisef(l, "cannot set %s: %s is read-only", l.Get(2).String(), value.Describe(in.value(l.Get(1))))
		}},
		member{"__eq", func(l *lua.LState) int { return push(l, lua.LBool(objectIn(l.Get(1)) == objectIn(l.Get(2)))) }},
		member{"__tostring", func(l *lua.LState) int { return push(l, lua.LString("<"+checkObject(l).Type.Name+">")) }},
	)
}

// handle returns the Lua value for a function or an object.
func (in *interpreter) handle(h value.Handle) lua.LValue {
	switch h := h.(type) {
	case function:
		if h.in == in {
			return h.LFunction
		}
	case opaque:
		return h.LValue
	case *builtin.Bound:
		return in.main.NewFunction(func(l *lua.LState) int { return in.invoke(l, 1, h.Method, h.Method.Name, h.Receiver) })
	case *builtin.Iterator:
		return in.main.NewFunction(func(l *lua.LState) int { return in.nextItem(l, h) })
	case *builtin.Object:
		return &lua.LUserData{Value: h, Metatable: in.objectMeta}
	}
	return &lua.LUserData{Value: h, Metatable: lua.LNil}
}

// nextItem is the function that a generic for calls until it returns nil.
func (in *interpreter) nextItem(l *lua.LState, items *builtin.Iterator) int {
	c, next := callOf(l), lua.LValue(lua.LNil)
	item, err := items.Next(c)
	if err == nil && item != nil {
		next, err = in.lua(c, item)
	}
	if err != nil {
		return raisef(l, "%s: %w", items.Name, err)
	}
	return push(l, next)
}

func objectIn(v lua.LValue) *builtin.Object {
	if held, ok := v.(*lua.LUserData); ok {
		o, _ := held.Value.(*builtin.Object)
		return o
	}
	return nil
}

func checkObject(l *lua.LState) *builtin.Object {
	o := objectIn(l.Get(1))
	if o == nil {
		raisef(l, "want a builtin's object, got a %s", l.Get(1).Type())
	}
	return o
}

func (in *interpreter) objectMember(l *lua.LState) int {
	o, name := checkObject(l), lua.LVAsString(l.Get(2))
	for _, attr := range o.Type.Attrs {
		if attr.Name == name {
			v, err := in.lua(callOf(l), attr.Get(o.Receiver))
			if err != nil {
				return raise(l, value.AtKey(err, name))
			}
			return push(l, v)
		}
	}
	for _, method := range o.Type.Methods {
		if method.Name == name {
			return push(l, in.bind(o, method))
		}
	}
	in.noteMiss(miss{name: name, object: o.Type})
	return push(l, lua.LNil)
}

// bind returns a method that works as o.method(...) and as o:method(...).
func (in *interpreter) bind(o *builtin.Object, method *builtin.Func) *lua.LFunction {
	name := o.Type.Name + "." + method.Name
	return in.main.NewFunction(func(l *lua.LState) int {
		first := 1
		if objectIn(l.Get(1)) == o {
			first = 2
		}
		return in.invoke(l, first, method, name, o.Receiver)
	})
}
