package pymath

import (
	"cmp"
	"crypto/sha512"
	"math"
	"math/big"
	"slices"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// Random returns the module random, whose functions share one generator for each script.
func Random() *pyval.Module {
	class := pyval.NewClass[*generator]("Random(x=)", func(a pyval.Args) starlark.Value {
		a.Self = &generator{twister: new(twister)}
		seed(a)
		return a.Self
	})
	return pyval.NewModule("random", nil, randomFunctions()).With(class)
}

// A generator is a random.Random. Calls may share one, so freezing leaves it be.
type generator struct {
	pyval.Immutable
	*twister
}

var generatorMembers pyval.Lazy[pyval.Table]

func (g *generator) members() pyval.Table {
	return generatorMembers.Get(func() pyval.Table { return pyval.NewTable(randomFunctions()) })
}

func (g *generator) String() string                           { return "<Random>" }
func (g *generator) Type() string                             { return "Random" }
func (g *generator) Hash() (uint32, error)                    { return 0, nil }
func (g *generator) Attr(name string) (starlark.Value, error) { return g.members().Attr(g, name) }
func (g *generator) AttrNames() []string                      { return g.members().Names() }

func twisterOf(a pyval.Args) *twister {
	if g, ok := a.Self.(*generator); ok {
		return g.twister
	}
	return builtin.StateOf[twister](pyval.HostOf(a.T).Running().Script)
}

func randomFunctions() pyval.Defs {
	return pyval.Defs{
		"seed(a=)": seed, "sample(population, k)": pickDistinct, "choices(population, weights=, *, k=)": choices,
		"gauss(mu=, sigma=)": normal, "normalvariate(mu=, sigma=)": normal,
		"random()": func(a pyval.Args) starlark.Value { return starlark.Float(twisterOf(a).float()) },
		"uniform(a, b)": func(a pyval.Args) starlark.Value {
			return starlark.Float(a.Float(0) + float64((a.Float(1)-a.Float(0))*twisterOf(a).float()))
		},
		"randint(a, b)": func(a pyval.Args) starlark.Value {
			return inRange(a, a.Integer(0), a.Integer(1).Add(starlark.MakeInt(1)), starlark.MakeInt(1))
		},
		"randrange(start, stop=, step=)": func(a pyval.Args) starlark.Value {
			if a.Given(1) == nil {
				return inRange(a, starlark.MakeInt(0), a.Integer(0), starlark.MakeInt(1))
			}
			return inRange(a, a.Integer(0), a.Integer(1), starlark.MakeInt(a.IntOr(2, 1)))
		},
		"getrandbits(k)": func(a pyval.Args) starlark.Value {
			pycore.CheckBits(float64(natural(a, 0)))
			return twisterOf(a).bits(a.Int(0))
		},
		"choice(seq)": func(a pyval.Args) starlark.Value {
			items := population(a, true)
			return items.Index(twisterOf(a).index(items.Len()))
		},
		"shuffle(x)": func(a pyval.Args) starlark.Value {
			list, t := pyval.As[*starlark.List](a, 0, "list"), twisterOf(a)
			var pace pyval.Pace
			for i := list.Len() - 1; i > 0; i-- {
				j, item := t.index(i+1), list.Index(i)
				pyval.Check(cmp.Or(pace.Step(a.T), list.SetIndex(i, list.Index(j)), list.SetIndex(j, item)))
			}
			return nil
		},
	}
}

func seed(a pyval.Args) starlark.Value {
	var n *big.Int
	switch a.Given(0).(type) {
	case nil:
	case starlark.String, starlark.Bytes:
		digest := sha512.Sum512([]byte(a.Data(0)))
		n = new(big.Int).SetBytes(append([]byte(a.Data(0)), digest[:]...))
	case starlark.Float:
		n = new(big.Int).SetUint64(math.Float64bits(a.Float(0)))
	default:
		n = a.Integer(0).BigInt()
	}
	twisterOf(a).seed(n)
	return nil
}

func inRange(a pyval.Args, start, stop, step starlark.Int) starlark.Value {
	if step.Sign() == 0 || stop.Sub(start).Sign() != step.Sign() {
		a.Raise(pyerr.ValueError, "the range is empty")
	}
	count := stop.Sub(start).Add(step).Sub(starlark.MakeInt(step.Sign())).Div(step)
	return start.Add(step.Mul(twisterOf(a).below(count)))
}

func population(a pyval.Args, needsOne bool) starlark.Indexable {
	items := pyval.As[starlark.Indexable](a, 0, "list, tuple, string or range")
	switch items.(type) {
	case starlark.String, starlark.Bytes:
		items = starlark.Tuple(a.Items(0))
	}
	if needsOne && items.Len() == 0 {
		a.Raise(pyerr.IndexError, "cannot choose from an empty sequence")
	}
	return items
}

func pickDistinct(a pyval.Args) starlark.Value {
	items, k, t := population(a, false), a.Int(1), twisterOf(a)
	if k < 0 || k > items.Len() {
		a.Raise(pyerr.ValueError, "cannot take %d of %d items", k, items.Len())
	}
	pyval.CheckItems(k)
	// Python draws from a shrinking pool if the population is small, and else draws again after a repeat.
	small := 21.0
	if k > 5 {
		small += math.Pow(4, math.Ceil(math.Log(float64(3*k))/math.Log(4)))
	}
	var picked []starlark.Value
	var pace pyval.Pace
	for moved := map[int]int{}; len(picked) < k; pyval.Check(pace.Step(a.T)) {
		if float64(items.Len()) <= small {
			last := items.Len() - len(picked) - 1
			i := t.index(last + 1)
			picked, moved[i] = append(picked, items.Index(i+moved[i])), last+moved[last]-i
		} else if i := t.index(items.Len()); moved[i] == 0 {
			picked, moved[i] = append(picked, items.Index(i)), 1
		}
	}
	return starlark.NewList(picked)
}

func choices(a pyval.Args) starlark.Value {
	k, t := a.IntOr(2, 1), twisterOf(a)
	pyval.CheckItems(k)
	items := population(a, k > 0)
	total := float64(items.Len())
	var bounds []float64
	if a.Given(1) != nil {
		bounds, total = floats(a, 1), 0
		for i, weight := range bounds {
			total += weight
			bounds[i] = total
		}
		if len(bounds) != items.Len() || total <= 0 || !isFinite(total) {
			a.Raise(pyerr.ValueError, "want a weight for each item, and a total above 0")
		}
	}
	var picked []starlark.Value
	for pace := (pyval.Pace{}); len(picked) < k; pyval.Check(pace.Step(a.T)) {
		x := t.float() * total
		i := int(x)
		if bounds != nil {
			i, _ = slices.BinarySearch(bounds, math.Nextafter(x, total))
		}
		picked = append(picked, items.Index(min(i, items.Len()-1)))
	}
	return starlark.NewList(picked)
}

func normal(a pyval.Args) starlark.Value {
	t := twisterOf(a)
	z := math.Cos(2*math.Pi*t.float()) * math.Sqrt(-2*math.Log(1-t.float()))
	return starlark.Float(a.FloatOr(0, 0) + z*a.FloatOr(1, 1))
}
