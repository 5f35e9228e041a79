package lua

import (
	"context"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// openModules adds the builtins, but none in place of a member of Lua's own.
func (in *interpreter) openModules(s *builtin.Script, modules []*builtin.Module) error {
	for _, m := range modules {
		into, prefix := in.globals, ""
		if m.Name != "" {
			into, prefix = in.library(m.Name, len(m.Funcs)+len(m.Constants)), m.Name+"."
		}
		for _, f := range m.Funcs {
			if into.RawGetString(f.Name) == lua.LNil {
				name := prefix + f.Name
				into.RawSetString(f.Name, in.main.NewFunction(func(l *lua.LState) int {
					if m.Name != "" && l.Get(1) == lua.LValue(into) { // json:encode(x)
						return in.invoke(l, 2, f, name, nil)
					}
					return in.invoke(l, 1, f, name, nil)
				}))
			}
		}
		for _, constant := range m.Constants {
			if into.RawGetString(constant.Name) != lua.LNil {
				continue
			}
			v, err := in.constant(s, constant)
			if err != nil {
				return fmt.Errorf("%s%s: %w", prefix, constant.Name, err)
			}
			into.RawSetString(constant.Name, v)
		}
	}
	return nil
}

func (in *interpreter) constant(s *builtin.Script, constant builtin.Constant) (lua.LValue, error) {
	if s == nil {
		return in.null, nil
	}
	v, err := in.lua(context.Background(), constant.Get(s))
	if v == lua.LNil {
		return in.null, nil
	}
	return v, err
}

// adoptModules lets require find every global table, and has each note the
// members that are looked for in vain.
func (in *interpreter) adoptModules() {
	meta := in.newTable(member{"__index", func(l *lua.LState) int {
		if module, ok := l.Get(1).(*lua.LTable); ok {
			in.noteMiss(miss{name: lua.LVAsString(l.Get(2)), module: module})
		}
		return push(l, lua.LNil)
	}})
	in.modules = map[*lua.LTable]string{}
	for _, name := range namesIn(in.globals) {
		if t, ok := in.globals.RawGetString(name).(*lua.LTable); ok {
			in.loader.offer(name, t)
			if t != in.globals {
				in.modules[t], t.Metatable = name, meta
			}
		}
	}
}

// invoke runs a builtin on the arguments from l's index first on.
func (in *interpreter) invoke(l *lua.LState, first int, f *builtin.Func, name string, receiver any) int {
	c := callOf(l)
	t := in.threadFor(c)
	outer := *t
	t.l, t.name = l, name
	defer func() { *t = outer }()

	args, err := in.arguments(l, first, f)
	if err != nil {
		return raisef(l, "%s: %w", name, err)
	}
	result, err := f.Invoke(c, name, receiver, args)
	if err != nil {
		return raise(l, err)
	}
	results, several := result.(value.Tuple)
	if !several {
		results = value.Tuple{result}
	}
	for _, result := range results {
		v, err := in.lua(c, result)
		if err != nil {
			return raisef(l, "%s: %w", name, err)
		}
		l.Push(v)
	}
	return len(results)
}

func (in *interpreter) arguments(l *lua.LState, first int, f *builtin.Func) (args builtin.Args, err error) {
	last := l.GetTop()
	if last < first {
		return args, nil
	}
	if t, ok := l.Get(last).(*lua.LTable); ok && in.holdsOptions(t, f, last-first) {
		last--
		err = in.eachField(t, func(key string, v lua.LValue) error {
			args.Named = append(args.Named, value.F(key, in.value(v)))
			return nil
		})
	} else if ok {
		in.warnOfOptionsAsData(callOf(l), t, f, last-first)
	}
	args.Positional = make([]value.Value, last-first+1)
	for i := range args.Positional {
		args.Positional[i] = in.value(l.Get(first + i))
	}
	return args, err
}

// warnOfOptionsAsData notices s:get(key, {default = 5}), where the table itself is the default.
func (in *interpreter) warnOfOptionsAsData(c *builtin.Call, t *lua.LTable, f *builtin.Func, index int) {
	params := f.Params()
	if index >= len(params) || params[index].Name != "default" {
		return
	}
	key, _ := t.Next(lua.LNil)
	if key == lua.LNil {
		return
	}
	for ; key != lua.LNil; key, _ = t.Next(key) {
		if !slices.ContainsFunc(params[index:], func(p builtin.Param) bool { return key == lua.LString(p.Name) }) {
			return
		}
	}
	if at := c.Thread.Caller(); !slices.Contains(in.warnedAt, at) {
		in.warnedAt = append(in.warnedAt, at)
		c.Write(fmt.Sprintf("warning: %s: this table is taken as the default value, not as options; give the default by position, and other options in a table after it\n", at))
	}
}

// holdsOptions reports whether t, the last argument, holds named arguments. They
// may include a required string, as in http.get{url = u}.
func (in *interpreter) holdsOptions(t *lua.LTable, f *builtin.Func, index int) bool {
	if f.TakesOptionsAt(index) {
		kind, _ := in.classify(t)
		return kind != value.KindList
	}
	params := f.Params()
	return index < len(params) && params[index].Type == "str" && t.RawGetString(params[index].Name) != lua.LNil
}
