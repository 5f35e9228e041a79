package lua51

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/compile"
	"github.com/mcpscript/mcpscript/internal/limits"
)

func push(l *lua.LState, values ...lua.LValue) int {
	for _, value := range values {
		l.Push(value)
	}
	return len(values)
}

func pushString(l *lua.LState, s string) int  { return push(l, lua.LString(s)) }
func pushNumber(l *lua.LState, n float64) int { return push(l, lua.LNumber(n)) }
func pushInt(l *lua.LState, n int) int        { return push(l, lua.LNumber(n)) }

func pushAll(l *lua.LState, values []lua.LValue) int {
	reserve(l, len(values))
	return push(l, values...)
}

// reserve grows the stack in one step, where pushing would take many.
func reserve(l *lua.LState, count int) {
	if count < registerGrowth {
		return
	}
	top := l.GetTop()
	if top+count > limits.LuaStackValues {
		fail(l, "too many results (a call holds at most %d values)", limits.LuaStackValues)
	}
	l.SetTop(top + count)
	l.SetTop(top)
}

func badArgument(l *lua.LState, n int, problem string) {
	caller, _ := threadOf(l).frameAt(1)
	name := caller.note(0)
	if name == "" {
		name = compile.Unnamed
	}
	if strings.HasPrefix(caller.note(1), "method") {
		if n--; n == 0 {
			fail(l, "calling '%s' on bad self (%s)", name, problem)
		}
	}
	fail(l, "bad argument #%d to '%s' (%s)", n, name, problem)
}

func wrongType(l *lua.LState, n int, want string) {
	got := "no value"
	if n <= l.GetTop() {
		got = l.Get(n).Type().String()
	}
	badArgument(l, n, want+" expected, got "+got)
}

func checkAny(l *lua.LState, n int) lua.LValue {
	if n > l.GetTop() {
		badArgument(l, n, "value expected")
	}
	return l.Get(n)
}

func checkTable(l *lua.LState, n int) *lua.LTable {
	table, ok := l.Get(n).(*lua.LTable)
	if !ok {
		wrongType(l, n, "table")
	}
	return table
}

func checkFunction(l *lua.LState, n int) *lua.LFunction {
	fn, ok := l.Get(n).(*lua.LFunction)
	if !ok {
		wrongType(l, n, "function")
	}
	return fn
}

func checkString(l *lua.LState, n int) string {
	s, ok := asString(l.Get(n))
	if !ok {
		wrongType(l, n, "string")
	}
	return s
}

func checkNumber(l *lua.LState, n int) float64 {
	number, ok := asNumber(l.Get(n))
	if !ok {
		wrongType(l, n, "number")
	}
	return number
}

// checkInt drops the fraction, and clamps so that sums of results cannot overflow.
func checkInt(l *lua.LState, n int) int {
	number := checkNumber(l, n)
	if number > -maxExact && number < maxExact {
		return int(number)
	}
	if math.IsNaN(number) {
		return 0
	}
	return int(max(-maxExact, min(number, maxExact)))
}

func optInt(l *lua.LState, n, fallback int) int {
	if l.Get(n) == lua.LNil {
		return fallback
	}
	return checkInt(l, n)
}

func optString(l *lua.LState, n int, fallback string) string {
	if l.Get(n) == lua.LNil {
		return fallback
	}
	return checkString(l, n)
}

// call1 calls fn and returns its first result.
func call1(l *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	l.Push(fn)
	l.Call(push(l, args...), 1)
	result := l.Get(-1)
	l.Pop(1)
	return result
}
