package pycore

import (
	"reflect"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// The functions of this file are for Natives: they fail through pyval.Raise.

// Binary is x op y, with ** and with the operands that the interpreter refuses.
func Binary(t *starlark.Thread, op syntax.Token, x, y starlark.Value) starlark.Value {
	bitwise := op == syntax.AMP || op == syntax.PIPE || op == syntax.CIRCUMFLEX
	_, xIsBool := x.(starlark.Bool)
	_, yIsBool := y.(starlark.Bool)
	switch text, isText := x.(starlark.String); {
	case op == syntax.IN || op == syntax.NOT_IN:
		return pyval.Must(starlark.Binary(op, x, y))
	case op == syntax.PERCENT && isText:
		return pyval.Must(Percent(string(text), y))
	case op == syntax.STARSTAR:
		return power(pyval.Number(x), pyval.Number(y))
	case bitwise && xIsBool && yIsBool:
		return Binary(t, op, pyval.Number(x), pyval.Number(y)).Truth()
	case bitwise || op == syntax.MINUS:
		x, y = listAsSet(t, x), listAsSet(t, y)
	}
	return pyval.Must(starlark.Binary(op, pyval.Number(x), pyval.Number(y)))
}

// listAsSet lets the list that d.keys() is act as Python's view does.
func listAsSet(t *starlark.Thread, v starlark.Value) starlark.Value {
	if _, ok := v.(*starlark.List); ok {
		return setOf(t, v)
	}
	return v
}

// Compare is x op y, where a Counter can equal a dict, and a frozenset a set.
func Compare(op syntax.Token, x, y starlark.Value) (bool, error) {
	if x.Type() != y.Type() {
		x, y = pyval.Plain(x), pyval.Plain(y)
	}
	return starlark.Compare(op, x, y)
}

// Is is the operator is. Equal values that cannot change are the same.
func Is(x, y starlark.Value) bool {
	if reflect.TypeOf(x) != reflect.TypeOf(y) {
		return false
	}
	switch x := x.(type) {
	case starlark.Tuple:
		y := y.(starlark.Tuple)
		return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
	case starlark.Int:
		return pyval.Order(x, y) == 0
	}
	return reflect.ValueOf(x).Comparable() && x == y
}

// TypeIs is type(x) == class.
func TypeIs(x, class starlark.Value) bool {
	switch class := class.(type) {
	case starlark.String:
		return x.Type() == string(class)
	case *pyerr.Class:
		e, ok := x.(*pyerr.Error)
		return ok && e.Class == class
	case *pyval.Class:
		return pythonName(x.Type()) == class.Name()
	}
	return isInstance(x, class)
}

func pythonName(typeName string) string {
	if typeName == "string" {
		return "str"
	}
	return typeName
}

func isInstance(v, class starlark.Value) bool {
	switch class := class.(type) {
	case pyval.InstanceChecker:
		return class.HasInstance(v)
	case starlark.Tuple:
		return slices.ContainsFunc(class, func(one starlark.Value) bool { return isInstance(v, one) })
	case starlark.NoneType:
		return v == starlark.None
	case starlark.String: // as from type(None)
		return v.Type() == string(class)
	case *starlark.Builtin:
		if class.Name() == "range" {
			return v.Type() == "range"
		}
	}
	pyval.Raise(pyerr.TypeError, "isinstance: got %s, want a type or a tuple of types", class.Type())
	return false
}

// GetItem is x[key].
func GetItem(x, key starlark.Value) starlark.Value {
	switch x := x.(type) {
	case starlark.Mapping:
		v, found, err := x.Get(key)
		if pyval.Check(err); !found {
			pyval.Check(keyError(key, "key %v not in %s", key, x.Type()))
		}
		return v
	case starlark.Indexable:
		return x.Index(place(x, key))
	}
	pyval.Raise(pyerr.TypeError, "unhandled index operation %s[%s]", x.Type(), key.Type())
	return nil
}

func place(items starlark.Indexable, index starlark.Value) int {
	i, err := starlark.AsInt32(pyval.Number(index))
	if err != nil {
		pyval.Raise(pyerr.TypeError, "%s index: %v", items.Type(), err)
	}
	if i < -items.Len() || i >= items.Len() {
		pyval.Raise(pyerr.IndexError, "%s index %d out of range", items.Type(), i)
	}
	return (i + items.Len()) % items.Len()
}

// A Deleter is a sequence of the library's that del can shorten.
type Deleter interface {
	starlark.Indexable
	DeleteAt(i int)
}

// DelItem is del x[key].
func DelItem(x, key starlark.Value) {
	switch items := pyval.Plain(x).(type) {
	case *starlark.Dict:
		_, found, err := items.Delete(key)
		if pyval.Check(err); !found && x.Type() != "Counter" {
			pyval.Check(keyError(key, "key %v not in %s", key, x.Type()))
		}
	case *starlark.List:
		CallMethod(nil, items, "pop", starlark.MakeInt(place(items, key)))
	case Deleter:
		items.DeleteAt(place(items, key))
	default:
		pyval.Raise(pyerr.TypeError, "%s value does not support item deletion", x.Type())
	}
}

// CallMethod calls one of the methods that the interpreter has itself.
func CallMethod(t *starlark.Thread, x starlark.HasAttrs, name string, args ...starlark.Value) starlark.Value {
	return pyval.Must(pyval.Must(x.Attr(name)).(starlark.Callable).CallInternal(t, args, nil))
}

// SetSlice is x[low:high:step] = source, or del of the slice if source is nil.
func SetSlice(t *starlark.Thread, x, low, high, step, source starlark.Value) {
	list, ok := x.(*starlark.List)
	if !ok {
		pyval.Raise(pyerr.TypeError, "%s value does not support changing a slice", x.Type())
	}
	var given []starlark.Value
	if source != nil {
		given = pyval.Must(pyval.Items(t, source))
	}
	start, stop, stride := sliceBounds(list.Len(), low, high, step)
	if stride == 1 && len(given) != max(0, stop-start) {
		refill(list, slices.Replace(pyval.Must(pyval.Items(t, list)), start, max(start, stop), given...))
		return
	}
	var places []int
	for i := start; stride > 0 && i < stop || stride < 0 && i > stop; i += stride {
		places = append(places, i)
	}
	if source == nil {
		items := pyval.Must(pyval.Items(t, list))
		for _, i := range places {
			items[i] = nil
		}
		refill(list, slices.DeleteFunc(items, func(v starlark.Value) bool { return v == nil }))
		return
	}
	if len(given) != len(places) {
		pyval.Raise(pyerr.ValueError, "cannot assign %d items to a slice of %d with a step", len(given), len(places))
	}
	for n, i := range places {
		pyval.Check(list.SetIndex(i, given[n]))
	}
}

func sliceBounds(length int, low, high, step starlark.Value) (start, stop, stride int) {
	number := func(v starlark.Value, otherwise int) int {
		if v == starlark.None {
			return otherwise
		}
		n, ok := pyval.Number(v).(starlark.Int)
		if !ok {
			pyval.Raise(pyerr.TypeError, "invalid slice index: got %s, want int", v.Type())
		}
		return int(max(-1<<40, min(n.Float(), 1<<40)))
	}
	if stride = number(step, 1); stride == 0 {
		pyval.Raise(pyerr.ValueError, "zero is not a valid slice step")
	}
	least, most, first, last := 0, length, 0, length
	if stride < 0 {
		least, most, first, last = -1, length-1, length, -length-1
	}
	clamp := func(i int) int {
		if i < 0 {
			i += length
		}
		return max(least, min(i, most))
	}
	return clamp(number(low, first)), clamp(number(high, last)), stride
}

// refill replaces a list's items.
func refill(list *starlark.List, items []starlark.Value) {
	pyval.Check(list.Clear())
	for _, item := range items {
		pyval.Check(list.Append(item))
	}
}
