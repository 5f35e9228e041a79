package pycore

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func setOf(t *starlark.Thread, items starlark.Value) *starlark.Set {
	return addAll(t, new(starlark.Set), items)
}

func addAll(t *starlark.Thread, set *starlark.Set, items starlark.Value) *starlark.Set {
	pyval.Check(pyval.Each(t, items, func(item starlark.Value) (bool, error) { return true, set.Insert(item) }))
	return set
}

// setOperand returns v as a set, which may be v itself.
func setOperand(t *starlark.Thread, v starlark.Value) *starlark.Set {
	if set, ok := pyval.Plain(v).(*starlark.Set); ok {
		return set
	}
	return setOf(t, v)
}

// combine applies the interpreter's method to a set and each argument in turn.
func combine(a pyval.Args, method string) *starlark.Set {
	result := setOperand(a.T, a.Self)
	if len(a.Positional) == 0 {
		return setOf(a.T, result)
	}
	for _, other := range a.Positional {
		result = CallMethod(a.T, result, method, setOperand(a.T, other)).(*starlark.Set)
	}
	return result
}

// like returns result as a frozenset if self is one.
func like(self starlark.Value, result *starlark.Set) starlark.Value {
	if _, ok := self.(frozenSet); ok {
		return frozenSet{result}
	}
	return result
}

func setReaders() pyval.Defs {
	combined := func(a pyval.Args) starlark.Value { return like(a.Self, combine(a, a.Name())) }
	related := func(a pyval.Args) starlark.Value {
		other := a.Iterable(0)
		if _, isSet := other.(*starlark.Set); !isSet {
			other = starlark.Tuple(a.Items(0))
		}
		return CallMethod(a.T, setOperand(a.T, a.Self), a.Name(), other)
	}
	return pyval.Defs{
		"union(*others)": combined, "intersection(*others)": combined, "difference(*others)": combined,
		"symmetric_difference(other)": combined, "issubset(other)": related, "issuperset(other)": related,
		"copy()": func(a pyval.Args) starlark.Value { return like(a.Self, setOf(a.T, a.Self)) },
		"isdisjoint(other)": func(a pyval.Args) starlark.Value {
			own := setOperand(a.T, a.Self)
			for item := range a.All(a.Iterable(0)) {
				if pyval.Must(own.Has(item)) {
					return starlark.False
				}
			}
			return starlark.True
		},
	}
}

func setWriters() pyval.Defs {
	inPlace := func(method string) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			set, result := a.Self.(*starlark.Set), combine(a, method)
			pyval.Check(set.Clear())
			addAll(a.T, set, result)
			return nil
		}
	}
	return pyval.Defs{
		"update(*others)": func(a pyval.Args) starlark.Value {
			for _, other := range a.Positional {
				addAll(a.T, a.Self.(*starlark.Set), other)
			}
			return nil
		},
		"intersection_update(*others)":       inPlace("intersection"),
		"difference_update(*others)":         inPlace("difference"),
		"symmetric_difference_update(other)": inPlace("symmetric_difference"),
	}
}

// A frozenSet holds a set that nothing else can reach.
type frozenSet struct{ *starlark.Set }

var frozenSetMembers pyval.Lazy[pyval.Table]

func (s frozenSet) members() pyval.Table {
	return frozenSetMembers.Get(func() pyval.Table { return pyval.NewTable(setReaders()) })
}

func (s frozenSet) Attr(name string) (starlark.Value, error) { return s.members().Attr(s, name) }
func (s frozenSet) AttrNames() []string                      { return s.members().Names() }
func (s frozenSet) String() string                           { return "frozen" + s.Set.String() }
func (s frozenSet) Type() string                             { return "frozenset" }
func (s frozenSet) Freeze()                                  {}
func (s frozenSet) Held() []starlark.Value                   { return []starlark.Value{s.Set} }
func (s frozenSet) Plain() starlark.Value                    { return s.Set }

func (s frozenSet) Hash() (sum uint32, _ error) {
	for item := range s.Elements() {
		hash, _ := item.Hash() // it is in a set
		sum += hash * 2654435761
	}
	return sum, nil
}

func (s frozenSet) CompareSameType(op syntax.Token, y starlark.Value, depth int) (bool, error) {
	if other, ok := y.(frozenSet); ok {
		return s.Set.CompareSameType(op, other.Set, depth)
	}
	return pyval.Unlike(op, s, y)
}

func (s frozenSet) Binary(op syntax.Token, other starlark.Value, side starlark.Side) (starlark.Value, error) {
	if _, ok := pyval.Plain(other).(*starlark.Set); !ok {
		return nil, nil
	}
	if side == starlark.Right {
		return starlark.Binary(op, other, s.Set)
	}
	result, err := starlark.Binary(op, s.Set, pyval.Plain(other))
	if err != nil {
		return nil, err
	}
	return frozenSet{result.(*starlark.Set)}, nil
}
