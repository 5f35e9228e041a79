package shortcut

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A Projection is a small expression of one item, such as row["price"] * 2,
// that runs without the interpreter. It changes nothing and raises nothing: for
// an item that is at all unusual it returns nil, and the interpreter takes that one.
type Projection func(item starlark.Value) starlark.Value

// Item is the item itself.
func Item(item starlark.Value) starlark.Value { return item }

// Constant is v.
func Constant(v starlark.Value) Projection {
	return func(starlark.Value) starlark.Value { return v }
}

// At is p[key].
func (p Projection) At(key starlark.Value) Projection {
	place, err := starlark.AsInt32(key)
	if err != nil {
		place = -1
	}
	return func(item starlark.Value) starlark.Value {
		switch x := p(item).(type) {
		case *starlark.Dict:
			if v, found, _ := x.Get(key); found {
				return v
			}
		case starlark.Tuple:
			if place >= 0 && place < len(x) {
				return x[place]
			}
		case *starlark.List:
			if place >= 0 && place < x.Len() {
				return x.Index(place)
			}
		}
		return nil
	}
}

// Len is len(p).
func (p Projection) Len() Projection {
	return func(item starlark.Value) starlark.Value {
		if n := starlark.Len(p(item)); n >= 0 {
			return starlark.MakeInt(n)
		}
		return nil
	}
}

// Method is p.name(args), or nil for a method that may change something.
func (p Projection) Method(name string, args starlark.Tuple) Projection {
	m := directMethodFor(name, len(args))
	if m.of != ofString && name != "get" || m.run == nil {
		return nil
	}
	return func(item starlark.Value) starlark.Value {
		if x := p(item); m.takes(x) {
			return m.run(x, args)
		}
		return nil
	}
}

// Negated is -p.
func (p Projection) Negated() Projection {
	return func(item starlark.Value) starlark.Value {
		switch x := p(item).(type) {
		case starlark.Int:
			return starlark.MakeInt(0).Sub(x)
		case starlark.Float:
			return -x
		}
		return nil
	}
}

// Binary is p op q, or nil for an operator that is neither arithmetic nor a comparison.
func (p Projection) Binary(op syntax.Token, q Projection) Projection {
	switch op {
	case syntax.PLUS, syntax.MINUS, syntax.STAR, syntax.SLASH, syntax.SLASHSLASH, syntax.PERCENT:
		return func(item starlark.Value) starlark.Value {
			if x, y := p(item), q(item); isNumber(x) && isNumber(y) {
				if v, err := starlark.Binary(op, x, y); err == nil {
					return v
				}
			}
			return nil
		}
	case syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE:
		return func(item starlark.Value) starlark.Value { return compareSimple(op, p(item), q(item)) }
	}
	return nil
}

// Tuple is a tuple of parts.
func Tuple(parts []Projection) Projection {
	return func(item starlark.Value) starlark.Value {
		values := make(starlark.Tuple, len(parts))
		for i, part := range parts {
			if values[i] = part(item); values[i] == nil {
				return nil
			}
		}
		return values
	}
}

// A Key takes the lambda that its projection stands for, and gives the key of a sort.
type Key struct {
	unseen
	Projection Projection
}

func (k *Key) Get(lambda starlark.Value) (starlark.Value, bool, error) {
	return &keyFunction{lambda.(starlark.Callable), k.Projection}, true, nil
}

type keyFunction struct {
	starlark.Callable
	projection Projection
}

func (k *keyFunction) Project(item starlark.Value) starlark.Value { return k.projection(item) }

// Freeze leaves the lambda to whoever follows Held.
func (k *keyFunction) Freeze()                {}
func (k *keyFunction) Held() []starlark.Value { return []starlark.Value{k.Callable} }

func (k *keyFunction) CallInternal(t *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return starlark.Call(t, k.Callable, args, kwargs)
}

// A Step is what a generator does with each item. Keep is nil if it has no if.
type Step struct {
	unseen
	Keep, Give Projection
}

// Take returns what the generator gives, or nil if it gives nothing. If it cannot tell, known is false.
func (s *Step) Take(item starlark.Value) (given starlark.Value, known bool) {
	if s.Keep != nil {
		if keep := s.Keep(item); keep == nil || !keep.Truth() {
			return nil, keep != nil
		}
	}
	given = s.Give(item)
	return given, given != nil
}
