package pytime

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A delta is a timedelta, in microseconds.
type delta int64

const (
	second delta = 1e6
	day          = 86400 * second
)

func deltaClass() *pyval.Class {
	return pyval.NewClass[delta]("timedelta(days=, seconds=, microseconds=, milliseconds=, minutes=, hours=, weeks=)", func(a pyval.Args) starlark.Value {
		total := new(big.Rat)
		for i, unit := range [...]delta{day, second, 1, 1000, 60 * second, 3600 * second, 7 * day} {
			if v := a.Get(i); v != nil {
				amount := ratioOf(v)
				if amount == nil {
					a.Mismatch(i, "int or float")
				}
				total.Add(total, amount.Mul(amount, unit.ratio()))
			}
		}
		return nearestDelta(total)
	})
}

// ratioOf returns nil for what is no number.
func ratioOf(v starlark.Value) *big.Rat {
	switch v := pyval.Number(v).(type) {
	case starlark.Int:
		return new(big.Rat).SetInt(v.BigInt())
	case starlark.Float:
		if exact := new(big.Rat).SetFloat64(float64(v)); exact != nil {
			return exact
		}
		pyval.Raise(pyerr.ValueError, "%v is no length of time", v)
	}
	return nil
}

// nearestDelta rounds microseconds, with a tie to the even one.
func nearestDelta(r *big.Rat) delta {
	n, rest := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(r.Denom()); half > 0 || half == 0 && n.Bit(0) == 1 {
		n.Add(n, big.NewInt(1))
	}
	if n.BitLen() > 62 {
		pyval.Raise(pyerr.OverflowError, "a timedelta is limited to about 146,000 years")
	}
	return delta(n.Int64())
}

func (d delta) ratio() *big.Rat { return big.NewRat(int64(d), 1) }

// split returns whole days, and a rest that is never negative.
func (d delta) split() (days int, rest delta) {
	rest = (d%day + day) % day
	return int((d - rest) / day), rest
}

var deltaMembers pyval.Lazy[pyval.Table]

func (d delta) Type() string           { return "timedelta" }
func (d delta) Freeze()                {}
func (d delta) Truth() starlark.Bool   { return d != 0 }
func (d delta) Hash() (uint32, error)  { return starlark.MakeInt64(int64(d)).Hash() }
func (d delta) Export() starlark.Value { return starlark.String(d.Str()) }
func (d delta) Abs() starlark.Value    { return max(d, -d) }
func (d delta) Attr(name string) (starlark.Value, error) {
	return deltaMembers.Get(deltaMethods).Attr(d, name)
}
func (d delta) AttrNames() []string { return deltaMembers.Get(deltaMethods).Names() }

func deltaMethods() pyval.Table {
	parts := func(a pyval.Args) [3]int { return a.Self.(delta).parts() }
	return pyval.NewTable(pyval.Defs{
		"days":            func(a pyval.Args) starlark.Value { return starlark.MakeInt(parts(a)[0]) },
		"seconds":         func(a pyval.Args) starlark.Value { return starlark.MakeInt(parts(a)[1]) },
		"microseconds":    func(a pyval.Args) starlark.Value { return starlark.MakeInt(parts(a)[2]) },
		"total_seconds()": func(a pyval.Args) starlark.Value { return a.Self.(delta).over(second) },
	})
}

func (d delta) parts() [3]int {
	days, rest := d.split()
	return [3]int{days, int(rest / second), int(rest % second)}
}

func (d delta) over(unit delta) starlark.Float {
	f, _ := big.NewRat(int64(d), int64(unit)).Float64()
	return starlark.Float(f)
}

func (d delta) String() string {
	var fields []string
	for i, name := range [...]string{"days", "seconds", "microseconds"} {
		if n := d.parts()[i]; n != 0 {
			fields = append(fields, fmt.Sprint(name, "=", n))
		}
	}
	return "datetime.timedelta(" + cmp.Or(strings.Join(fields, ", "), "0") + ")"
}

func (d delta) Str() string {
	p := d.parts()
	text := fmt.Sprintf("%d:%02d:%02d", p[1]/3600, p[1]/60%60, p[1]%60)
	if p[2] != 0 {
		text += fmt.Sprintf(".%06d", p[2])
	}
	switch p[0] {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", p[0], text)
	}
	return fmt.Sprintf("%d days, %s", p[0], text)
}

func (d delta) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	if other, ok := y.(delta); ok {
		return pyval.Ordered(op, cmp.Compare(d, other)), nil
	}
	return pyval.Unlike(op, d, y)
}

func (d delta) Unary(op syntax.Token) (starlark.Value, error) {
	return map[syntax.Token]starlark.Value{syntax.MINUS: -d, syntax.PLUS: d}[op], nil
}

func (d delta) Binary(op syntax.Token, y starlark.Value, side starlark.Side) (_ starlark.Value, err error) {
	defer pyval.Recover(&err)
	other, isDelta := y.(delta)
	factor := ratioOf(y)
	divides := side == starlark.Left && (op == syntax.SLASH || op == syntax.SLASHSLASH || op == syntax.PERCENT)
	ofMicroseconds := func(n starlark.Int) starlark.Value {
		return pyval.Must(starlark.Binary(op, starlark.MakeInt64(int64(d)), n))
	}
	switch n, isInt := y.(starlark.Int); {
	case divides && (isDelta || factor != nil) && !bool(y.Truth()):
		return nil, pyerr.ZeroDivisionError.Errorf("division by zero")
	case isDelta && op == syntax.SLASH:
		return d.over(other), nil
	case isDelta && op == syntax.SLASHSLASH:
		return ofMicroseconds(starlark.MakeInt64(int64(other))), nil
	case isDelta && (op == syntax.PLUS || op == syntax.MINUS || op == syntax.PERCENT):
		return nearestDelta(ratioOf(ofMicroseconds(starlark.MakeInt64(int64(other))))), nil
	case factor != nil && op == syntax.STAR:
		return nearestDelta(factor.Mul(factor, d.ratio())), nil
	case factor != nil && divides && op == syntax.SLASH:
		return nearestDelta(factor.Quo(d.ratio(), factor)), nil
	case isInt && divides && op == syntax.SLASHSLASH:
		return nearestDelta(ratioOf(ofMicroseconds(n))), nil
	}
	return nil, nil
}
