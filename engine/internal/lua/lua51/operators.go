package lua51

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/compile"
	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/precise"
)

func operators() *compile.Operators {
	var table compile.Operators
	for operator, run := range [len(table)]lua.LGFunction{
		compile.Concat:      concat,
		compile.Length:      length,
		compile.FloorDivide: arithmetic("__idiv", func(a, b float64) float64 { return math.Floor(a / b) }),
		compile.Power:       arithmetic("__pow", precise.Pow),
		compile.BitAnd:      bitwise("__band", func(a, b int64) int64 { return a & b }),
		compile.BitOr:       bitwise("__bor", func(a, b int64) int64 { return a | b }),
		compile.BitXor:      bitwise("__bxor", func(a, b int64) int64 { return a ^ b }),
		compile.BitNot:      bitwise("__bnot", func(a, _ int64) int64 { return ^a }),
		compile.ShiftLeft:   bitwise("__shl", shiftLeft),
		compile.ShiftRight:  bitwise("__shr", func(a, b int64) int64 { return shiftLeft(a, -b) }),
		compile.ForBounds:   forBounds,
		compile.Record:      record,
		compile.BeforeStore: beforeStore,
	} {
		table[operator] = &lua.LFunction{IsG: true, GFunction: run}
	}
	return &table
}

// stringArithmetic is the metamethods through which strings become numbers. The
// VM's own conversion would read "010" as octal.
func stringArithmetic() []function {
	operator := func(event string, apply func(a, b float64) float64) function {
		return function{event, arithmetic(event, apply)}
	}
	return []function{
		operator("__add", func(a, b float64) float64 { return a + b }),
		operator("__sub", func(a, b float64) float64 { return a - b }),
		operator("__mul", func(a, b float64) float64 { return a * b }),
		operator("__div", func(a, b float64) float64 { return a / b }),
		operator("__mod", modulo),
		operator("__unm", func(a, _ float64) float64 { return -a }),
	}
}

func modulo(a, b float64) float64 {
	rest := math.Mod(a, b)
	if rest != 0 && (rest < 0) != (b < 0) {
		rest += b
	}
	return rest
}

// operands reads an operator's operands as numbers; a unary one has the same
// twice. If one is not a number, it pushes the result of a metamethod instead.
func operands(l *lua.LState, event, action string) (a, b float64, numbers bool) {
	left, right := l.Get(1), l.Get(-1)
	a, leftIsNumber := asNumber(left)
	b, rightIsNumber := asNumber(right)
	if leftIsNumber && rightIsNumber {
		return a, b, true
	}
	method := metamethod(l, event, left, right)
	if method == lua.LNil && leftIsNumber {
		misusedOperand(l, action, 2, right)
	} else if method == lua.LNil {
		misusedOperand(l, action, 1, left)
	}
	l.Push(call1(l, method, left, right))
	return 0, 0, false
}

// metamethod passes over strings, whose metamethods are the callers themselves.
func metamethod(l *lua.LState, event string, left, right lua.LValue) lua.LValue {
	for _, operand := range [...]lua.LValue{left, right} {
		if operand.Type() != lua.LTString {
			if method := l.GetMetaField(operand, event); method != lua.LNil {
				return method
			}
		}
	}
	return lua.LNil
}

func misusedOperand(l *lua.LState, action string, n int, operand lua.LValue) {
	caller, _ := threadOf(l).frameAt(1)
	fail(l, "%s", misuse(action, caller.note(n), operand.Type().String()))
}

func arithmetic(event string, apply func(a, b float64) float64) lua.LGFunction {
	return func(l *lua.LState) int {
		if a, b, numbers := operands(l, event, "perform arithmetic on"); numbers {
			l.Push(lua.LNumber(apply(a, b)))
		}
		return 1
	}
}

// bitwise works on 64 bits as Lua 5.3 does, and refuses where a number may have
// lost some of them.
func bitwise(event string, apply func(a, b int64) int64) lua.LGFunction {
	return func(l *lua.LState) int {
		a, b, numbers := operands(l, event, "perform bitwise operation on")
		if !numbers {
			return 1
		}
		if a != math.Trunc(a) || b != math.Trunc(b) {
			fail(l, "number has no integer representation")
		}
		result := apply(int64(a), int64(b))
		if back, ok := asInteger(float64(result)); !ok || back != result || max(math.Abs(a), math.Abs(b)) > maxExact {
			fail(l, "bitwise operation beyond 2^53, where a number loses its low bits; keep values small, as in x %% 2^32")
		}
		return pushNumber(l, float64(result))
	}
}

func shiftLeft(a, by int64) int64 {
	if by < 0 {
		return int64(uint64(a) >> uint64(-by))
	}
	return a << by
}

func length(l *lua.LState) int {
	operand := l.Get(1)
	if text, ok := operand.(lua.LString); ok {
		return pushInt(l, len(text))
	}
	if method := l.GetMetaField(operand, "__len"); method != lua.LNil {
		return push(l, call1(l, method, operand, operand))
	}
	table, ok := operand.(*lua.LTable)
	if !ok {
		misusedOperand(l, "get length of", 1, operand)
	}
	return pushInt(l, Len(table))
}

// concat joins its operands from the right, each run of text in one step.
func concat(l *lua.LState) int {
	for top := l.GetTop(); top > 1; top = l.GetTop() {
		first, size := textRun(l, top)
		var joined lua.LValue
		if first < top {
			joined = join(l, first, top, size)
		} else {
			first = top - 1
			joined = concatObjects(l, first)
		}
		l.Replace(first, joined)
		l.SetTop(first)
	}
	return 1
}

// textRun finds the strings and numbers that end at last, and guesses their size.
func textRun(l *lua.LState, last int) (first, size int) {
	const usualDigits = 8
	for first = last + 1; first > 1; first-- {
		switch operand := l.Get(first - 1).(type) {
		case lua.LString:
			size += len(operand)
		case lua.LNumber:
			size += usualDigits
		default:
			return first, size
		}
	}
	return first, size
}

func join(l *lua.LState, first, last, size int) lua.LValue {
	checkStringSize(size)
	var text strings.Builder
	var digits [32]byte
	text.Grow(size)
	for i := first; i <= last; i++ {
		switch operand := l.Get(i).(type) {
		case lua.LString:
			text.WriteString(string(operand))
		case lua.LNumber:
			text.Write(appendNumber(digits[:0], float64(operand)))
		}
	}
	return lua.LString(text.String())
}

func concatObjects(l *lua.LState, first int) lua.LValue {
	left, right := l.Get(first), l.Get(first+1)
	method := metamethod(l, "__concat", left, right)
	if method == lua.LNil && lua.LVCanConvToString(left) {
		misusedOperand(l, "concatenate", first+1, right)
	} else if method == lua.LNil {
		misusedOperand(l, "concatenate", first, left)
	}
	return call1(l, method, left, right)
}

func forBounds(l *lua.LState) int {
	for i, what := range [...]string{"initial value", "limit", "step"} {
		if bound := l.Get(i + 1); bound.Type() != lua.LTNumber {
			n, ok := asNumber(bound)
			if !ok {
				fail(l, "'for' %s must be a number", what)
			}
			l.Replace(i+1, lua.LNumber(n))
		}
	}
	return 3
}
