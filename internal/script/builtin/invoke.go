package builtin

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// Args are the arguments that a script gave a builtin. An interpreter passes an
// Object as the *Object itself, and a function as a Function.
type Args struct {
	Positional []value.Value
	Named      value.Dict
}

// Invoke runs f for an interpreter. name is what the script calls it, such as
// "http.get", and starts the message of an error. receiver is Object.Receiver
// for a method, else nil. The result is never nil without an error.
func (f *Func) Invoke(c *Call, name string, receiver any, args Args) (value.Value, error) {
	result, err := f.invoke(c, receiver, args)
	if err != nil {
		if _, fromScript := err.(*Error); fromScript {
			return nil, err
		}
		if c.Script.StandIn != nil && c.Loading() && c.Err() == nil {
			if result := c.Script.StandIn(f, args); result != nil {
				c.Script.StoodIn.Store(c.Thread.Caller(), true)
				return result, nil
			}
		}
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if result == nil {
		return value.Null{}, nil
	}
	return result, nil
}

func (f *Func) invoke(c *Call, receiver any, args Args) (value.Value, error) {
	switch {
	case c.Err() != nil:
		return nil, c.Err()
	case f.Phase == WhileLoading && !c.Loading():
		return nil, errors.New("only works while the script loads, not during a call\nmove it to the top level of the script")
	case f.Phase == DuringCall && c.Loading():
		return nil, errors.New("only works during a call, not while the script loads\nmove it into a tool's function")
	}
	return f.run(c, receiver, args)
}

// TakesOptionsAt reports whether a Lua table that is the last argument, at the
// given index from 0, holds named arguments rather than a positional one.
func (f *Func) TakesOptionsAt(index int) bool {
	params := f.Params()
	if !slices.ContainsFunc(params, func(p Param) bool { return p.Optional }) {
		return false
	}
	return index >= len(params) || params[index].Optional && !params[index].ByPosition
}

// FunctionPlace returns the index of the parameter that a decorator fills, or -1.
func (f *Func) FunctionPlace() int {
	return slices.IndexFunc(f.Params(), func(p Param) bool { return !p.Optional && strings.HasPrefix(p.Type, "function") })
}

// CheckOption returns the error for a named argument that f does not take.
func (f *Func) CheckOption(name string) error {
	if slices.ContainsFunc(f.Params(), func(p Param) bool { return p.Name == name && !p.Rest }) {
		return nil
	}
	return unknownOption(name, f.Params())
}

// FindFunc returns the builtin that a script calls module.name, or nil.
func FindFunc(modules []*Module, module, name string) *Func {
	for _, m := range modules {
		if i := slices.IndexFunc(m.Funcs, func(f *Func) bool { return f.Name == name }); m.Name == module && i >= 0 {
			return m.Funcs[i]
		}
	}
	return nil
}

// unpack fills the arguments struct, and words every argument error.
func (f *Func) unpack(into reflect.Value, args Args) error {
	params := f.Params()
	for _, named := range args.Named {
		if err := f.CheckOption(named.Key); err != nil {
			return err
		}
	}
	positional := args.Positional
	for _, p := range params {
		field := into.FieldByIndex(p.field)
		if p.Rest {
			field.Set(reflect.ValueOf(slices.Clone(positional)))
			positional = nil
			continue
		}
		v := args.Named.Get(p.Name)
		if len(positional) > 0 {
			if v == nil {
				v = positional[0]
			} else if positional[0].Kind() != value.KindNull {
				return fmt.Errorf("%s is given twice, by position and by name", p.Name)
			}
			positional = positional[1:]
		}
		if err := p.set(field, v); err != nil {
			if p.Type == "function" && slices.ContainsFunc(positional, isFunction) {
				return fmt.Errorf("%w\nthe order is %s", err, strings.Join(names(params), ", "))
			}
			return err
		}
	}
	if len(positional) > 0 {
		return fmt.Errorf("takes at most %d arguments (%s), got %d", len(params), strings.Join(names(params), ", "), len(args.Positional))
	}
	return nil
}

func isFunction(v value.Value) bool {
	_, ok := v.(Function)
	return ok
}

func (p Param) set(field reflect.Value, v value.Value) error {
	if p.Optional && (v == nil || v.Kind() == value.KindNull) {
		if p.Default == "" {
			return nil
		}
		v = value.JSON(p.Default)
	}
	if v == nil {
		return fmt.Errorf("missing the argument %s (%s)", p.Name, p.Type)
	}
	if err := store(field, v); err != nil {
		return value.AtKey(err, p.Name)
	}
	return nil
}

func unknownOption(name string, params []Param) error {
	known := names(params)
	if len(known) == 0 {
		return fmt.Errorf("unknown option %q; it takes no arguments", name)
	}
	return fmt.Errorf("unknown option %q%s\nit takes %s", name, suggest.Hint(name, known), strings.Join(known, ", "))
}

func names(params []Param) []string {
	list := make([]string, len(params))
	for i, p := range params {
		list[i] = p.Name
	}
	return list
}
