package pydata

import (
	"math"
	"slices"
	"sync"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Functools returns the module functools.
func Functools() *pyval.Module {
	return pyval.NewModule("functools", nil, pyval.Defs{
		"reduce(function, iterable, initial=)": reduce,
		"partial(func, *args, **kwargs)":       partial,
		"cache(function)":                      func(a pyval.Args) starlark.Value { return memoize(a, a.Get(0), math.MaxInt) },
		"lru_cache(maxsize=, typed=)":          lruCache,
		"cmp_to_key(mycmp)": func(a pyval.Args) starlark.Value {
			compare := a.Get(0)
			return pyval.Closure("key(value)", func(a pyval.Args) starlark.Value {
				return &sortKey{value: a.Get(0), compare: compare, home: pyval.HomeOf(a.T)}
			}, compare)
		},
		"wraps(wrapped)": func(a pyval.Args) starlark.Value {
			original := a.Get(0)
			return pyval.Closure("wraps(wrapper)", func(a pyval.Args) starlark.Value {
				return pyval.Wrapped{Callable: pyval.As[starlark.Callable](a, 0, "function"), Original: original}
			}, original)
		},
	})
}

func reduce(a pyval.Args) starlark.Value {
	fn, total := a.Get(0), a.Get(2)
	for item := range a.All(a.Iterable(1)) {
		if total == nil {
			total = item
		} else {
			total = a.Call(fn, total, item)
		}
	}
	if total == nil {
		a.Raise(pyerr.TypeError, "there are no items and no initial value")
	}
	return total
}

func partial(a pyval.Args) starlark.Value {
	fn, first, named := pyval.As[starlark.Callable](a, 0, "function"), slices.Clone(a.Rest()), pycore.NewDict(a, nil)
	return pyval.Closure("partial(*args, **kwargs)", func(a pyval.Args) starlark.Value {
		return pyval.Must(starlark.Call(a.T, fn, slices.Concat(first, a.Positional), named.Union(pycore.NewDict(a, nil)).Items()))
	}, fn, first, named)
}

type sortKey struct {
	pyval.Immutable
	value, compare starlark.Value
	home           pyval.Home
}

func (k *sortKey) String() string         { return "<key of " + k.value.String() + ">" }
func (k *sortKey) Type() string           { return "KeyWrapper" }
func (k *sortKey) Hash() (uint32, error)  { return pyval.Unhashable(k) }
func (k *sortKey) Held() []starlark.Value { return []starlark.Value{k.value, k.compare} }

func (k *sortKey) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	other, ok := y.(*sortKey)
	if !ok || k.home.Thread() == nil {
		return pyval.Unlike(op, k, y)
	}
	return pyval.Try(func() bool {
		return pyval.Ordered(op, pyval.Order(call(k.home.Thread(), k.compare, k.value, other.value), starlark.MakeInt(0)))
	})
}

func lruCache(a pyval.Args) starlark.Value {
	if fn, ok := a.Get(0).(starlark.Callable); ok {
		return memoize(a, fn, 128)
	}
	most := a.IntOr(0, 128)
	if a.Get(0) == starlark.None {
		most = math.MaxInt
	}
	return pyval.Closure("lru_cache(function)", func(a pyval.Args) starlark.Value { return memoize(a, a.Get(0), most) })
}

// A memo remembers a function's results for as long as a call lasts. Calls run in
// parallel and a result may be changed, so they cannot share one.
type memo struct {
	*pyval.Func
	fn      starlark.Value
	most    int
	results sync.Map // a *starlark.Dict for each *builtin.Call, least recently used first
}

func memoize(a pyval.Args, fn starlark.Value, most int) starlark.Value {
	if _, ok := fn.(starlark.Callable); !ok {
		a.Raise(pyerr.TypeError, "got %s, want a function", fn.Type())
	}
	m := &memo{fn: fn, most: most}
	m.Func = pyval.NewFunc("cached(*args, **kwargs)", m.call)
	return pyval.Wrapped{Callable: m, Original: fn}
}

func (m *memo) resultsOf(t *starlark.Thread) *starlark.Dict {
	c := pyval.HostOf(t).Running()
	results, known := m.results.Load(c)
	if !known {
		results = new(starlark.Dict)
		m.results.Store(c, results)
		c.Defer(func() { m.results.Delete(c) })
	}
	return results.(*starlark.Dict)
}

func (m *memo) call(a pyval.Args) starlark.Value {
	results := m.resultsOf(a.T)
	key := append(append(make(starlark.Tuple, 0, len(a.Positional)+1), a.Positional...), starlark.MakeInt(len(a.Named)))
	for _, pair := range a.Named {
		key = slices.Insert(key, 0, pair...)
	}
	v, found, err := results.Get(key)
	switch pyval.Check(err); {
	case !found:
		v = pyval.Must(starlark.Call(a.T, m.fn, a.Positional, a.Named))
	case m.most == math.MaxInt:
		return v
	default:
		pycore.DelItem(results, key)
	}
	if pyval.Check(results.SetKey(key, v)); results.Len() > max(0, m.most) {
		pycore.CallMethod(a.T, results, "popitem")
	}
	return v
}

func (m *memo) AttrNames() []string { return []string{"cache_clear"} }

func (m *memo) Attr(name string) (starlark.Value, error) {
	if name != "cache_clear" {
		return nil, nil
	}
	return pyval.NewFunc("cache_clear()", func(a pyval.Args) starlark.Value {
		pyval.Check(m.resultsOf(a.T).Clear())
		return nil
	}), nil
}
