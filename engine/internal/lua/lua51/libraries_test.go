package lua51

import (
	"context"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestBit(t *testing.T) {
	checkExamples(t, []example{
		{`return bit.tobit(0xffffffff), bit.tobit(2^32), bit.tobit(2^40 + 1234), bit.tobit(-2^31 - 1), bit.tobit("3")`, "-1, 0, 1234, 2147483647, 3"},
		{`return bit.tohex(1), bit.tohex(-1), bit.tohex(-1, -8), bit.tohex(0x87654321, 4), bit.tohex(1, 20)`, "00000001, ffffffff, FFFFFFFF, 4321, 00000001"},
		{`return bit.bnot(0), bit.bor(1, 2, 4, 8), bit.band(0x1234, 0xff), bit.bxor(5, 3, 1)`, "-1, 15, 52, 7"},
		{`return bit.lshift(1, 31), bit.lshift(1, 40), bit.rshift(-256, 8), bit.arshift(-256, 8)`, "-2147483648, 256, 16777215, -1"},
		{`local h = bit.tohex; return h(bit.rol(0x12345678, 12)), h(bit.ror(0x12345678, 12)), h(bit.bswap(0x12345678))`, "45678123, 67812345, 78563412"},
		{`return pcall(function() bit.band(1, {}) end)`, "false, t.lua:1: bad argument #2 to 'band' (number expected, got table)"},
	})
}

func TestLocalEnv(t *testing.T) {
	checkExamples(t, []example{
		{`x = 1; do local _ENV = {x = 2}; y = x; function f() return y end end; return x, y, f`, "1, nil, nil"},
		{`local function f(_ENV) return function() return a + b end end; return f{a = 1, b = 2}()`, "3"},
		{`local _ENV = setmetatable({}, {__index = _ENV}); z = 1; return z, _G.z, type(z)`, "1, nil, number"},
		{`local t = type; local _ENV = nil; return t(1)`, "number"},
		{`_ENV = nil; return _ENV`, "nil"},
	})
}

func TestDebug(t *testing.T) {
	checkExamples(t, []example{
		{"local function f()\n local i = debug.getinfo(1)\n return i.name, i.namewhat, i.currentline, i.linedefined, i.lastlinedefined, i.what, i.source, i.func == f\nend\nreturn unpack{f()}",
			"f, local, 2, 1, 4, Lua, @t.lua, true"},
		{`return debug.getinfo(1, "S").what, debug.getinfo(type).short_src, debug.getinfo(0, "n").name, debug.getinfo(9)`, "main, [C], getinfo, nil"},
		{`local function g() return (debug.getinfo(2).what) end; local function f() return g() end; return (f())`, "tail"},
		{`local t = setmetatable({}, {__metatable = 1, x = 2}); return debug.getmetatable(t).x, debug.setmetatable(t, nil), getmetatable(t)`, "2, true, nil"},
		{`debug.sethook(); return (pcall(debug.sethook, type, "l"))`, "false"},
	})
}

// Each function is called from Go after the cancellation, so that only its own
// loop can notice.
func TestLibrariesStopWithTheirCall(t *testing.T) {
	const setUp = `local long, many = ("ab"):rep(2^17), {}; for i = 1, 2^15 do many[i] = "x" .. -i end; return `
	for call := range strings.SplitSeq(`string.rep, "x", 2^26
		string.upper, long
		string.lower, long
		string.reverse, long
		string.format, "%q", long
		string.format, ("%%"):rep(2^16)
		string.gsub, long, "a", "b"
		string.gsub, "a", "(b?)", ("%1"):rep(2^17)
		string.find, long, "a*c"
		string.find, "cccc", "[" .. long .. "]"
		string.match, long, ".-c"
		table.concat, many
		table.sort, {long .. "b", long .. "a"}
		table.move, many, 1, 2^15, 2
		table.unpack, many
		utf8.len, long
		utf8.offset, long, 2^17
		os.date, "%Y%Y"
		load, "return 1"`, "\n") {
		s := newState(t)
		values, err := s.Call(t.Context(), load(t, s, setUp+call))
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err = s.Call(ctx, s.L.NewFunction(values[0].(*lua.LFunction).GFunction), values[1:]...)
		if e, ok := err.(*Error); !ok || e.Kind != Cancelled {
			t.Errorf("%s: got %v", strings.TrimSpace(call), err)
		}
	}
}
