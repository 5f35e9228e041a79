package pyval

import (
	"math"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// Args are a Native's arguments. Its methods take a parameter's place in the
// signature, not counting *rest, and raise a TypeError for a wrong type.
type Args struct {
	T          *starlark.Thread
	Self       starlark.Value // of a method
	Positional starlark.Tuple // the interpreter reuses it: copy it to keep it
	Named      []starlark.Tuple
	f          *Func
}

func (a Args) check() {
	f := a.f
	if len(a.Positional) > f.positional && !f.rest {
		a.Raise(pyerr.TypeError, "got %d arguments, want at most %d", len(a.Positional), f.positional)
	}
	for _, pair := range a.Named {
		name := string(pair[0].(starlark.String))
		switch i := slices.Index(f.params, name); {
		case i < 0 && !f.named:
			a.Raise(pyerr.TypeError, "unexpected keyword argument %q%s", name, suggest.Hint(name, f.params))
		case i >= 0 && i < min(len(a.Positional), f.positional) && !f.named:
			a.Raise(pyerr.TypeError, "got multiple values for keyword argument %q", name)
		}
	}
	for i := range f.required {
		if a.Get(i) == nil {
			a.Raise(pyerr.TypeError, "missing argument for %s", f.params[i])
		}
	}
}

// Name is the function's.
func (a Args) Name() string { return a.f.name }

// Raise fails with a message that starts with the function's name.
func (a Args) Raise(class *pyerr.Class, format string, args ...any) {
	Raise(class, a.f.name+": "+format, args...)
}

// Mismatch fails because of an argument's type.
func (a Args) Mismatch(i int, want string) {
	a.Raise(pyerr.TypeError, "for parameter %s: got %s, want %s", a.f.params[i], a.Get(i).Type(), want)
}

// Get returns an argument, or nil if it was left out.
func (a Args) Get(i int) starlark.Value {
	if i < len(a.Positional) && i < a.f.positional {
		return a.Positional[i]
	}
	for _, pair := range a.Named {
		if string(pair[0].(starlark.String)) == a.f.params[i] {
			return pair[1]
		}
	}
	return nil
}

// Given returns an argument, or nil if it was left out or is None.
func (a Args) Given(i int) starlark.Value {
	if v := a.Get(i); v != starlark.None {
		return v
	}
	return nil
}

// Or returns an argument, or otherwise if it was left out.
func (a Args) Or(i int, otherwise starlark.Value) starlark.Value {
	if v := a.Get(i); v != nil {
		return v
	}
	return otherwise
}

// Rest returns what *rest took.
func (a Args) Rest() starlark.Tuple { return a.Positional[min(a.f.positional, len(a.Positional)):] }

// Flag returns an argument's truth.
func (a Args) Flag(i int, otherwise bool) bool {
	return bool(a.Or(i, starlark.Bool(otherwise)).Truth())
}

// As returns an argument that must be a T.
func As[T starlark.Value](a Args, i int, want string) T {
	v, ok := a.Get(i).(T)
	if !ok {
		a.Mismatch(i, want)
	}
	return v
}

func (a Args) Str(i int) string { return string(As[starlark.String](a, i, "string")) }

func (a Args) StrOr(i int, otherwise string) string {
	if a.Given(i) == nil {
		return otherwise
	}
	return a.Str(i)
}

// Data returns a string or bytes.
func (a Args) Data(i int) string {
	if data, ok := a.Get(i).(starlark.Bytes); ok {
		return string(data)
	}
	return string(As[starlark.String](a, i, "string or bytes"))
}

// Integer returns an int of any size.
func (a Args) Integer(i int) starlark.Int {
	n, ok := Number(a.Get(i)).(starlark.Int)
	if !ok {
		a.Mismatch(i, "int")
	}
	return n
}

func (a Args) Int(i int) int {
	n, fits := a.Integer(i).Int64()
	if !fits {
		a.Raise(pyerr.OverflowError, "%s is too large", a.f.params[i])
	}
	return int(n)
}

func (a Args) IntOr(i, otherwise int) int {
	if a.Given(i) == nil {
		return otherwise
	}
	return a.Int(i)
}

// Float returns any number as a float.
func (a Args) Float(i int) float64 { return a.FloatOf(a.Get(i)) }

func (a Args) FloatOr(i int, otherwise float64) float64 {
	if a.Given(i) == nil {
		return otherwise
	}
	return a.Float(i)
}

// FloatOf converts a number that came from an argument.
func (a Args) FloatOf(v starlark.Value) float64 {
	if f, ok := v.(starlark.Float); ok {
		return float64(f)
	}
	f, ok := starlark.AsFloat(Number(v))
	if !ok {
		a.Raise(pyerr.TypeError, "got %s, want int or float", v.Type())
	} else if math.IsInf(f, 0) {
		a.Raise(pyerr.OverflowError, "int too large to convert to float")
	}
	return f
}

// Iterable returns an argument that must have items.
func (a Args) Iterable(i int) starlark.Value {
	switch a.Get(i).(type) {
	case starlark.String, starlark.Bytes, starlark.Iterable:
	default:
		a.Mismatch(i, "iterable")
	}
	return a.Get(i)
}

// Items returns an argument's items in a new slice.
func (a Args) Items(i int) []starlark.Value { return Must(Items(a.T, a.Iterable(i))) }

// Iter returns an iterator over an argument.
func (a Args) Iter(i int) *Iterator { return Must(Iter(a.T, a.Iterable(i))) }

// All ranges over v's items.
func (a Args) All(v starlark.Value) func(yield func(starlark.Value) bool) {
	return func(yield func(starlark.Value) bool) {
		Check(Each(a.T, v, func(item starlark.Value) (bool, error) { return yield(item), nil }))
	}
}

// Call calls a function.
func (a Args) Call(fn starlark.Value, args ...starlark.Value) starlark.Value {
	return Must(starlark.Call(a.T, fn, args, nil))
}

// Ours calls one of our builtins, such as fs.read, under the script's grants.
func (a Args) Ours(module, name string, args ...starlark.Value) (starlark.Value, error) {
	return a.OursWith(module, name, args, nil)
}

// OursWith is Ours with named arguments.
func (a Args) OursWith(module, name string, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	m, ok := HostOf(a.T).Predeclared(module).(starlark.HasAttrs)
	if !ok {
		return nil, pyerr.ImportError.Errorf("%s: it needs the module %s, which this program leaves out", a.f.name, module)
	}
	fn, err := m.Attr(name)
	if err != nil {
		return nil, err
	}
	return starlark.Call(a.T, fn, args, named)
}

// Catchable reports whether err is neither a cancellation nor a limit.
func (a Args) Catchable(err error) bool { return HostOf(a.T).Running().Catchable(err) }

// Generate returns an iterator whose next may Raise, and returns nil at the end.
func (a Args) Generate(next func(t *starlark.Thread) starlark.Value) *Iterator {
	return NewIterator(a.T, a.f.name, func(t *starlark.Thread) (item starlark.Value, err error) {
		defer Recover(&err)
		return next(t), nil
	})
}
