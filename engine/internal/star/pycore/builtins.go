package pycore

import (
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Builtins returns the functions and classes that Starlark lacks, or has with less than Python's users expect.
func Builtins() starlark.StringDict {
	all := pyval.NewTable(numberBuiltins(), loopBuiltins(), pyval.Defs{
		"repr(value)":  func(a pyval.Args) starlark.Value { return starlark.String(pyval.Repr(a.Get(0))) },
		"ascii(value)": func(a pyval.Args) starlark.Value { return starlark.String(convert(a.Get(0), 'a')) },
		"format(value, spec=)": func(a pyval.Args) starlark.Value {
			return starlark.String(pyval.Must(Format(a.Get(0), 0, a.StrOr(1, ""))))
		},
		"isinstance(value, types)": func(a pyval.Args) starlark.Value { return starlark.Bool(isInstance(a.Get(0), a.Get(1))) },
		"callable(value)": func(a pyval.Args) starlark.Value {
			_, ok := a.Get(0).(starlark.Callable)
			return starlark.Bool(ok)
		},
		"getattr(value, name, default=)": func(a pyval.Args) starlark.Value {
			v, err := GetAttr(a.Get(0), a.Str(1))
			if err != nil && a.Get(2) == nil {
				a.Raise(pyerr.AttributeError, "%v", err)
			} else if err != nil {
				return a.Get(2)
			}
			return v
		},
		"hasattr(value, name)": func(a pyval.Args) starlark.Value {
			_, err := GetAttr(a.Get(0), a.Str(1))
			return err == nil || original(a, starlark.Tuple{a.Get(0), a.Get(1)}).Truth()
		},
		"hash(value)": func(a pyval.Args) starlark.Value {
			switch v := pyval.Number(a.Get(0)).(type) {
			case starlark.String, starlark.Bytes:
				return original(a, starlark.Tuple{v})
			case starlark.Int:
				return v
			default:
				return starlark.MakeUint(uint(pyval.Must(v.Hash())))
			}
		},
	}).Values()
	for _, class := range classes() {
		all[class.Name()] = class
	}
	maps.Copy(all, pyerr.Builtins())
	return all
}

// original calls the interpreter's builtin that a's function stands in for.
func original(a pyval.Args, args starlark.Tuple) starlark.Value {
	return pyval.Must(starlark.Universe[a.Name()].(*starlark.Builtin).CallInternal(a.T, args, a.Named))
}

func classes() []*pyval.Class {
	items := func(a pyval.Args) []starlark.Value {
		if a.Get(0) == nil {
			return nil
		}
		return a.Items(0)
	}
	set := func(a pyval.Args) *starlark.Set {
		if a.Get(0) == nil {
			return new(starlark.Set)
		}
		return setOf(a.T, a.Iterable(0))
	}
	basic := [basicTypes]*pyval.Class{
		ofString: pyval.NewClass[starlark.String]("str(value=, encoding=, errors=)", newString, pyval.Defs{"maketrans(x, y=, z=)": makeTranslation}),
		ofBytes:  pyval.NewClass[starlark.Bytes]("bytes(source=, encoding=, errors=)", newBytes, pyval.Defs{"fromhex(text)": fromHex}),
		ofList:   pyval.NewClass[*starlark.List]("list(iterable=)", func(a pyval.Args) starlark.Value { return starlark.NewList(items(a)) }),
		ofTuple:  pyval.NewClass[starlark.Tuple]("tuple(iterable=)", func(a pyval.Args) starlark.Value { return starlark.Tuple(items(a)) }),
		ofDict: pyval.NewClass[starlark.IterableMapping]("dict(*source, **items)",
			func(a pyval.Args) starlark.Value { return NewDict(a, a.Positional) }, pyval.Defs{"fromkeys(iterable, value=)": FromKeys}),
		ofSet:   pyval.NewClass[*starlark.Set]("set(iterable=)", func(a pyval.Args) starlark.Value { return set(a) }),
		ofInt:   pyval.NewClass[starlark.Int]("int(x=, base=)", parseNumber, pyval.Defs{"from_bytes(bytes, byteorder=, *, signed=)": fromBytes}),
		ofFloat: pyval.NewClass[starlark.Float]("float(x=)", parseNumber),
	}
	isInt, isTuple := basic[ofInt].Is, basic[ofTuple].Is
	basic[ofInt].Is = func(v starlark.Value) bool { return isInt(pyval.Number(v)) }
	basic[ofTuple].Is = func(v starlark.Value) bool { return isTuple(pyval.Plain(v)) }
	for kind, class := range basic {
		class.Method = func(name string) starlark.Value {
			if hasMethod(kind, name) {
				return Unbound(name)
			}
			return nil
		}
	}
	object := pyval.NewClass[starlark.Value]("object()", func(pyval.Args) starlark.Value { return new(sentinel) })
	return append(basic[:], object,
		pyval.NewClass[starlark.Bool]("bool(x=)", func(a pyval.Args) starlark.Value { return starlark.Bool(a.Flag(0, false)) }),
		pyval.NewClass[frozenSet]("frozenset(iterable=)", func(a pyval.Args) starlark.Value { return frozenSet{set(a)} }))
}

// IsBasic reports whether class is one such as list or int, whose empty value takes no thread to make.
func IsBasic(class *pyval.Class) bool {
	samples := Samples()
	return slices.ContainsFunc(samples[:], class.Is) && class.Method != nil
}

// Samples returns a value of each basic type, in the order of Methods.
func Samples() [basicTypes]starlark.Value {
	return [...]starlark.Value{
		starlark.String(""), starlark.Bytes(""), new(starlark.List), starlark.Tuple{},
		new(starlark.Dict), new(starlark.Set), starlark.MakeInt(0), starlark.Float(0),
	}
}

func hasMethod(kind int, name string) bool {
	_, err := GetAttr(Samples()[kind], name)
	return err == nil && !strings.HasPrefix(name, "__")
}

func newString(a pyval.Args) starlark.Value {
	v := a.Or(0, starlark.String(""))
	if a.Given(1) != nil || a.Given(2) != nil {
		return Decode(string(pyval.As[starlark.Bytes](a, 0, "bytes")), a.StrOr(1, "utf-8"), a.StrOr(2, "strict"))
	}
	switch v.(type) {
	case starlark.String:
		return v
	case starlark.Bytes:
		return original(a, a.Positional)
	}
	return starlark.String(pyval.Str(v))
}

func newBytes(a pyval.Args) starlark.Value {
	if a.Given(1) != nil {
		return Encode(a.Str(0), a.Str(1), a.StrOr(2, "strict"))
	}
	switch a.Get(0).(type) {
	case nil:
		return starlark.Bytes("")
	case starlark.Int:
		if pyval.CheckSize(a.Int(0)); a.Int(0) < 0 {
			a.Raise(pyerr.ValueError, "the count is negative")
		}
		return starlark.Bytes(make([]byte, a.Int(0)))
	case starlark.String, starlark.Bytes:
		return original(a, a.Positional)
	}
	var data []byte
	for item := range a.All(a.Iterable(0)) {
		var c byte
		if err := starlark.AsInt(item, &c); err != nil {
			a.Raise(pyerr.ValueError, "at index %d, %v", len(data), err)
		}
		data = append(data, c)
	}
	return starlark.Bytes(data)
}

// A sentinel is object(), which equals only itself.
type sentinel struct {
	pyval.Immutable
	_ byte // values of no size may share an address
}

func (s *sentinel) String() string        { return "<object>" }
func (s *sentinel) Type() string          { return "object" }
func (s *sentinel) Hash() (uint32, error) { return 0, nil }
