package pycore

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyfmt"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

func numberBuiltins() pyval.Defs {
	inBase := func(spec string) pyval.Native {
		return func(a pyval.Args) starlark.Value { return starlark.String(pyval.Must(Format(a.Integer(0), 0, spec))) }
	}
	return pyval.Defs{
		"abs(x)": Abs, "round(number, ndigits=)": round, "pow(base, exp, mod=)": pow,
		"sum(items, start=)": func(a pyval.Args) starlark.Value { return Sum(a, a.Iterable(0), a.Or(1, starlark.MakeInt(0))) },
		"bin(x)":             inBase("#b"), "oct(x)": inBase("#o"), "hex(x)": inBase("#x"),
		"divmod(x, y)": func(a pyval.Args) starlark.Value {
			x, y := pyval.Number(a.Get(0)), pyval.Number(a.Get(1))
			return starlark.Tuple{pyval.Must(starlark.Binary(syntax.SLASHSLASH, x, y)), pyval.Must(starlark.Binary(syntax.PERCENT, x, y))}
		},
	}
}

// Abs is abs.
func Abs(a pyval.Args) starlark.Value {
	switch x := pyval.Number(a.Get(0)).(type) {
	case starlark.Int:
		if x.Sign() < 0 {
			return starlark.MakeInt(0).Sub(x)
		}
		return x
	case interface{ Abs() starlark.Value }:
		return x.Abs()
	}
	return starlark.Float(math.Abs(a.Float(0)))
}

// Sum adds items to total.
func Sum(a pyval.Args, items, total starlark.Value) starlark.Value {
	if _, isText := total.(starlark.String); isText {
		a.Raise(pyerr.TypeError, `cannot add strings; write "".join(items)`)
	}
	// A total of floats is kept unboxed, with what rounding took from it, so that ten times 0.1 is 1.0.
	var floats wide
	inFloats := false
	for item := range a.All(items) {
		item = pyval.Number(item)
		_, isFloat := item.(starlark.Float)
		if !inFloats && isFloat {
			floats.hi, inFloats = starlark.AsFloat(total)
		}
		if _, isInt := item.(starlark.Int); inFloats && (isFloat || isInt) {
			sum := exactSum(floats.hi, a.FloatOf(item))
			floats = wide{sum.hi, floats.lo + sum.lo}
			continue
		} else if inFloats {
			a.Raise(pyerr.TypeError, "cannot add %s to float", item.Type())
		}
		next, err := starlark.Binary(syntax.PLUS, total, item)
		if err != nil {
			a.Raise(pyerr.TypeError, "cannot add %s to %s", item.Type(), total.Type())
		}
		total = next
	}
	switch {
	case !inFloats:
		return total
	case math.IsNaN(floats.lo) || math.IsInf(floats.lo, 0):
		return starlark.Float(floats.hi)
	}
	return starlark.Float(floats.hi + floats.lo)
}

func round(a pyval.Args) starlark.Value {
	n, isInt := pyval.Number(a.Get(0)).(starlark.Int)
	switch digits := a.IntOr(1, 0); {
	case isInt:
		return starlark.MakeBigInt(pyfmt.RoundInt(n.BigInt(), digits))
	case a.Given(1) != nil:
		return starlark.Float(pyfmt.RoundFloat(a.Float(0), digits))
	}
	return Whole(a, math.RoundToEven(a.Float(0)))
}

// Whole converts a float that has no fraction.
func Whole(a pyval.Args, f float64) starlark.Int {
	n, err := starlark.NumberToInt(starlark.Float(f))
	if err != nil {
		a.Raise(pyerr.Of(err).Class, "%v", err)
	}
	return n
}

// parseNumber is int and float. A line from a file or a program ends in a newline.
func parseNumber(a pyval.Args) starlark.Value {
	args := a.Positional
	if len(args) == 0 && len(a.Named) == 0 {
		args = starlark.Tuple{starlark.MakeInt(0)}
	}
	if len(args) > 0 {
		text, isText := starlark.AsString(args[0])
		if data, ok := args[0].(starlark.Bytes); ok {
			text, isText = string(data), true
		}
		if isText && text == "" && pyval.HostOf(a.T).Running().EmptyIsOne() {
			text = "1"
		}
		if text = strings.TrimSpace(text); isText {
			if len(args) == 1 && len(a.Named) == 0 && a.Name() == "int" {
				if n, err := strconv.ParseInt(text, 10, 64); err == nil {
					return starlark.MakeInt64(n)
				}
			}
			args = append(starlark.Tuple{starlark.String(withoutUnderscores(text, a.Name() == "int"))}, args[1:]...)
		}
	}
	return original(a, args)
}

// withoutUnderscores drops those that stand between digits, as in 1_000.
func withoutUnderscores(text string, mayBeHex bool) string {
	if !strings.Contains(text, "_") {
		return text
	}
	groups, digits := strings.Split(text, "_"), "0123456789"
	if mayBeHex {
		digits += "abcdefABCDEF"
	}
	for i, group := range groups[1:] {
		if group == "" || groups[i] == "" || !strings.Contains(digits, group[:1]) || !strings.Contains(digits, groups[i][len(groups[i])-1:]) {
			return text
		}
	}
	return strings.Join(groups, "")
}

func intMethods() pyval.Defs {
	self := func(a pyval.Args) *big.Int { return a.Self.(starlark.Int).BigInt() }
	return pyval.Defs{
		"bit_length()": func(a pyval.Args) starlark.Value { return starlark.MakeInt(self(a).BitLen()) },
		"bit_count()":  func(a pyval.Args) starlark.Value { return starlark.MakeInt(strings.Count(self(a).Text(2), "1")) },
		"is_integer()": func(pyval.Args) starlark.Value { return starlark.True },
		"to_bytes(length=, byteorder=, *, signed=)": func(a pyval.Args) starlark.Value {
			n, length, signed := self(a), a.IntOr(0, 1), a.Flag(2, false)
			pyval.CheckSize(length)
			negative := n.Sign() < 0
			if negative {
				n.Not(n)
			}
			if bits := n.BitLen(); negative && !signed || bits > 8*length || signed && bits == 8*length && (bits > 0 || negative) {
				a.Raise(pyerr.OverflowError, "%v does not fit", a.Self)
			}
			data := n.FillBytes(make([]byte, length))
			for i := 0; negative && i < length; i++ {
				data[i] = ^data[i]
			}
			return starlark.Bytes(inByteOrder(a, data))
		},
	}
}

func inByteOrder(a pyval.Args, data []byte) []byte {
	switch a.StrOr(1, "big") {
	case "little":
		slices.Reverse(data)
	case "big":
	default:
		a.Raise(pyerr.ValueError, `byteorder must be "little" or "big"`)
	}
	return data
}

func fromBytes(a pyval.Args) starlark.Value {
	data := inByteOrder(a, []byte(a.Data(0)))
	n := new(big.Int).SetBytes(data)
	if a.Flag(2, false) && len(data) > 0 && data[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return starlark.MakeBigInt(n)
}

func floatMethods() pyval.Defs {
	return pyval.Defs{"is_integer()": func(a pyval.Args) starlark.Value {
		_, fraction := math.Modf(float64(a.Self.(starlark.Float)))
		return starlark.Bool(fraction == 0)
	}}
}
