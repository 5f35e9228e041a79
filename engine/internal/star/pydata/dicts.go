package pydata

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A dictKind is the class of a specialDict.
type dictKind string

const (
	counter     dictKind = "Counter"
	defaultDict dictKind = "defaultdict"
	orderedDict dictKind = "OrderedDict"
)

// A specialDict is a Counter, a defaultdict or an OrderedDict.
type specialDict struct {
	*starlark.Dict
	pyval.Mutable
	kind    dictKind
	factory starlark.Value // of a defaultdict, or nil
	home    pyval.Home
}

func dictClass(kind dictKind, construct pyval.Native) *pyval.Class {
	class := pyval.NewClass[*specialDict](string(kind)+"(*source, **items)", construct, pyval.Defs{
		"fromkeys(iterable, value=)": func(a pyval.Args) starlark.Value {
			return &specialDict{Dict: pycore.FromKeys(a).(*starlark.Dict), kind: kind}
		},
	})
	class.Is = func(v starlark.Value) bool {
		d, ok := v.(*specialDict)
		return ok && d.kind == kind
	}
	return class
}

func newDefaultDict(a pyval.Args) starlark.Value {
	d, sources := &specialDict{kind: defaultDict, home: pyval.HomeOf(a.T)}, a.Positional
	if len(sources) > 0 {
		if _, callable := sources[0].(starlark.Callable); callable {
			d.factory = sources[0]
		} else if sources[0] != starlark.None {
			a.Raise(pyerr.TypeError, "the first argument must be a function such as list, or None")
		}
		sources = sources[1:]
	}
	d.Dict = pycore.NewDict(a, sources)
	return d
}

func (d *specialDict) like(items *starlark.Dict) *specialDict {
	return &specialDict{Dict: items, kind: d.kind, factory: d.factory, home: d.home}
}

func (d *specialDict) Type() string           { return string(d.kind) }
func (d *specialDict) Plain() starlark.Value  { return d.Dict }
func (d *specialDict) Freeze()                { d.Mutable.Freeze() }
func (d *specialDict) Held() []starlark.Value { return []starlark.Value{d.Dict, d.factory} }

func (d *specialDict) String() string {
	return d.Print(func() string { return d.Type() + "(" + d.Dict.String() + ")" })
}

// Has is the operator in, which adds no key.
func (d *specialDict) Has(key starlark.Value) (bool, error) {
	_, found, err := d.Dict.Get(key)
	return found, err
}

func (d *specialDict) Get(key starlark.Value) (starlark.Value, bool, error) {
	v, found, err := d.Dict.Get(key)
	switch {
	case found || err != nil:
		return v, found, err
	case d.kind == counter:
		return starlark.MakeInt(0), true, nil
	case d.factory == nil:
		return nil, false, nil
	}
	if v, err = d.makeDefault(); err != nil {
		return nil, false, err
	} else if d.Frozen { // it can be read, and a change must not be lost in silence
		v.Freeze()
		return v, true, nil
	}
	return v, true, d.SetKey(key, v)
}

func (d *specialDict) makeDefault() (starlark.Value, error) {
	if class, ok := d.factory.(*pyval.Class); ok && pycore.IsBasic(class) {
		return class.CallInternal(nil, nil, nil)
	}
	if d.Frozen || d.home.Thread() == nil {
		return nil, pyerr.TypeError.Errorf("this defaultdict cannot call %s, since the call that made it has ended\nread it with .get(key, default)", d.factory)
	}
	return pyval.Call(d.home.Thread(), d.factory, nil, nil)
}

func (d *specialDict) CompareSameType(op syntax.Token, y starlark.Value, depth int) (bool, error) {
	other, ok := y.(*specialDict)
	if !ok {
		return pyval.Unlike(op, d, y)
	}
	if d.kind == orderedDict && other.kind == orderedDict && (op == syntax.EQL || op == syntax.NEQ) {
		if same, err := starlark.EqualDepth(starlark.Tuple(d.Keys()), starlark.Tuple(other.Keys()), depth); err != nil || !same {
			return op == syntax.NEQ, err
		}
	}
	return d.Dict.CompareSameType(op, other.Dict, depth)
}

func (d *specialDict) Binary(op syntax.Token, y starlark.Value, side starlark.Side) (starlark.Value, error) {
	if other, ok := y.(*specialDict); ok && d.kind == counter && other.kind == counter {
		return pyval.Try(func() starlark.Value { return combineCounts(op, d, other) })
	}
	other, ok := pyval.Plain(y).(*starlark.Dict)
	switch {
	case !ok || op != syntax.PIPE:
		return nil, nil
	case side == starlark.Right:
		return d.like(other.Union(d.Dict)), nil
	}
	return d.like(d.Union(other)), nil
}

var dictMembers pyval.Lazy[map[dictKind]pyval.Table]

func (d *specialDict) members() pyval.Table {
	return dictMembers.Get(func() map[dictKind]pyval.Table {
		common := pyval.Defs{
			"copy()":         func(a pyval.Args) starlark.Value { return dictOf(a).like(dictOf(a).Union(new(starlark.Dict))) },
			"popitem(last=)": popItem,
		}
		return map[dictKind]pyval.Table{
			counter:     pyval.NewTable(common, counterMethods()),
			defaultDict: pyval.NewTable(common, pyval.Defs{"default_factory": func(a pyval.Args) starlark.Value { return dictOf(a).factory }}),
			orderedDict: pyval.NewTable(common, pyval.Defs{"move_to_end(key, last=)": moveToEnd}),
		}
	})[d.kind]
}

func (d *specialDict) AttrNames() []string { return append(d.members().Names(), d.Dict.AttrNames()...) }

func (d *specialDict) Attr(name string) (starlark.Value, error) {
	if f := d.members()[name]; f != nil {
		return f.Bind(d)
	}
	return d.Dict.Attr(name)
}

func dictOf(a pyval.Args) *specialDict { return a.Self.(*specialDict) }

func popItem(a pyval.Args) starlark.Value {
	d := dictOf(a)
	if !a.Flag(0, true) || d.Len() == 0 {
		return pycore.CallMethod(a.T, d.Dict, "popitem")
	}
	key := d.Keys()[d.Len()-1]
	return starlark.Tuple{key, pycore.CallMethod(a.T, d.Dict, "pop", key)}
}

func moveToEnd(a pyval.Args) starlark.Value {
	d, key := dictOf(a).Dict, a.Get(0)
	v := pycore.GetItem(d, key)
	pycore.DelItem(d, key)
	var after []starlark.Tuple
	if !a.Flag(1, true) {
		after = d.Items()
		pyval.Check(d.Clear())
	}
	pyval.Check(d.SetKey(key, v))
	for _, pair := range after {
		pyval.Check(d.SetKey(pair[0], pair[1]))
	}
	return nil
}
