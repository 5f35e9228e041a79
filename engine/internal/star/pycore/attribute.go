package pycore

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// The interpreter's types cannot be given methods. So lowered code reads x.name
// as attribute[x], which costs no more, for each name that is declared here.

// The basic types, in the order of Methods.
const (
	ofString = iota
	ofBytes
	ofList
	ofTuple
	ofDict
	ofSet
	ofInt
	ofFloat
	basicTypes
)

// An Attribute finds one name on any value.
type Attribute struct {
	pyval.Immutable
	name     string
	methods  [basicTypes]*pyval.Func
	ofString *starlark.Builtin // the interpreter's own
}

var (
	methodTables pyval.Lazy[[basicTypes]pyval.Table]
	attributes   pyval.Lazy[map[string]*Attribute]
)

// Methods returns what we add to str, bytes, list, tuple, dict, set, int and float, or replace there.
func Methods() [basicTypes]pyval.Table {
	return methodTables.Get(func() [basicTypes]pyval.Table {
		return [...]pyval.Table{
			pyval.NewTable(stringMethods()), pyval.NewTable(bytesMethods()), pyval.NewTable(listMethods()),
			pyval.NewTable(tupleMethods()), pyval.NewTable(dictMethods()), pyval.NewTable(setReaders(), setWriters()),
			pyval.NewTable(intMethods()), pyval.NewTable(floatMethods()),
		}
	})
}

// FindAttribute returns nil for a name that needs no help.
func FindAttribute(name string) *Attribute {
	return attributes.Get(func() map[string]*Attribute {
		all := map[string]*Attribute{"__name__": {name: "__name__"}, "__doc__": {name: "__doc__"}}
		for kind, table := range Methods() {
			for name, f := range table {
				if all[name] == nil {
					own, _ := starlark.String("").Attr(name)
					all[name] = &Attribute{name: name}
					all[name].ofString, _ = own.(*starlark.Builtin)
				}
				all[name].methods[kind] = f
			}
		}
		return all
	})[name]
}

func (a *Attribute) String() string        { return "." + a.name }
func (a *Attribute) Type() string          { return "attribute" }
func (a *Attribute) Hash() (uint32, error) { return pyval.Unhashable(a) }

// Method returns what we give to x under the name, if x has a basic type, or nil.
func (a *Attribute) Method(x starlark.Value) *pyval.Func {
	switch x.(type) {
	case starlark.String:
		return a.methods[ofString]
	case starlark.Bytes:
		return a.methods[ofBytes]
	case *starlark.List:
		return a.methods[ofList]
	case starlark.Tuple:
		return a.methods[ofTuple]
	case *starlark.Dict:
		return a.methods[ofDict]
	case *starlark.Set:
		return a.methods[ofSet]
	case starlark.Int:
		return a.methods[ofInt]
	case starlark.Float:
		return a.methods[ofFloat]
	}
	return nil
}

func (a *Attribute) Get(x starlark.Value) (starlark.Value, bool, error) {
	if f := a.Method(x); f != nil {
		v, err := f.Bind(x)
		return v, true, err
	}
	if _, isText := x.(starlark.String); isText && a.ofString != nil {
		return a.ofString.BindReceiver(x), true, nil
	}
	v, err := ownAttr(x, a.name)
	return v, true, err
}

// GetAttr is x.name.
func GetAttr(x starlark.Value, name string) (starlark.Value, error) {
	if a := FindAttribute(name); a != nil {
		v, _, err := a.Get(x)
		return v, err
	}
	return ownAttr(x, name)
}

func ownAttr(x starlark.Value, name string) (starlark.Value, error) {
	if holder, ok := x.(starlark.HasAttrs); ok {
		if v, err := holder.Attr(name); v != nil || err != nil {
			return v, err
		}
	}
	if wrapped, ok := x.(pyval.Wrapped); ok {
		return ownAttr(wrapped.Original, name)
	}
	switch x := x.(type) {
	case starlark.String:
		if name == "__name__" { // of type(x), which is a string
			return starlark.String(pythonName(string(x))), nil
		}
	case starlark.Callable:
		if name == "__name__" {
			return starlark.String(x.Name()), nil
		}
		if fn, ok := x.(*starlark.Function); ok && name == "__doc__" {
			if fn.Doc() == "" {
				return starlark.None, nil
			}
			return starlark.String(fn.Doc()), nil
		}
	}
	return nil, pyerr.AttributeError.Errorf("%s has no .%s field or method", x.Type(), name)
}

// Unbound returns a method as its class has it: str.lower.
func Unbound(name string) *pyval.Func {
	return pyval.NewFunc(name+"(self, *args, **kwargs)", func(a pyval.Args) starlark.Value {
		return pyval.Must(starlark.Call(a.T, pyval.Must(GetAttr(a.Get(0), name)), a.Rest(), a.Named))
	})
}
