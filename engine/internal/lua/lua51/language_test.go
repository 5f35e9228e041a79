package lua51

import (
	"fmt"
	"strings"
	"testing"
)

func repeated(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		text.WriteString(strings.ReplaceAll(format, "@", fmt.Sprint(i)))
	}
	return text.String()
}

// These are the places where gopher-lua alone goes wrong, and their neighbours.
func TestOrdinaryLua(t *testing.T) {
	checkExamples(t, []example{
		{`local a, b = 1, 2; a, b = b, a; return a, b`, "2, 1"},
		{`local x, y = 0, 1; for i = 1, 10 do x, y = y, x + y end; return x, y`, "55, 89"},
		{`local t, i = {}, 1; t[i], i = "a", 2; return t[1], t[2]`, "a, nil"},
		{`local n = 0; local function bump() n = n + 1 end; pcall(error, "x"); bump(); return n`, "1"},
		{`local n, get = 0; xpcall(function() local v = 7; get = function() return v end; error() end, type)
		  local a, b, c, d = 1, 2, 3, 4; return get()`, "7"},
		{`local f = 1; local f = function() return f end; return f()`, "1"},
		{`local function f(a, b) b = tostring(b); return a, b end; return f(1, 2)`, "1, 2"},
		{`local x, t = 5, {a = 1}; x = (t.b or t.a) and x; return x`, "5"},
		{`local t = {` + repeated(50, "@, ") + `x = 1}; return #t, t[1], t[50]`, "50, 1, 50"},
		{`local function two() return 51, 52 end; local t = {` + repeated(50, "@, ") + `two()}; return #t, t[1]`, "52, 1"},
		{`local t = {` + repeated(40_000, "'s@', ") + `}; return #t, t[25551], t[40000]`, "40000, s25551, s40000"},
		{`local f; while true do do local v = 1; f = function() return v end; break end end; local w = 2; return f()`, "1"},
		{`local co = coroutine.wrap(function() local a, b = coroutine.yield(); return a, b end); co(); return co(1)`, "1, nil"},
		{`local t = {}; for i = "1", "3" do t[i] = i end; return #t`, "3"},
		{`return "010" + 0, "0x10" * 1, -"010", "1e1" - 0, 010`, "10, 16, -10, 10, 10"},
		{`return pcall(function() return "1_0" + 0 end)`, "false, t.lua:1: attempt to perform arithmetic on a string value"},
		{`local function sum(n) if n == 0 then return 0 end return n + sum(n - 1) end; return sum(10000)`, "50005000"},
		{`local function loop(n) if n == 0 then return "done" end return loop(n - 1) end; return loop(100000)`, "done"},
		{`return #(""` + repeated(1000, ` .. "x"`) + `), 0` + repeated(1000, " + 1") + `, 0` + repeated(1000, " | 1"), "1000, 1000, 1"},
		{repeated(600, "g@ = {f@ = function(self) return @ end} ") + `return g1.f1(), g600:f600(), g300.f300()`, "1, 600, 300"},
	})
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	checkExamples(t, []example{
		{`return "id=" .. 123456789012345, tostring(2^53), 1e15 .. "", table.concat({1234567.5, 2^62}, " ")`,
			"id=123456789012345, 9007199254740992, 1000000000000000, 1234567.5 4611686018427387904"},
		{`return "" .. 0.1 + 0.2, "" .. 1e100, "" .. 0.00001, "" .. 1/0, "" .. -1/0, "" .. 0/0, "" .. 0 * -1, "" .. 6 / 2`,
			"0.30000000000000004, 1e+100, 1e-05, inf, -inf, nan, 0, 3"},
		{`return 8^(1/3), 27^(1/3), 10^308, 1.1^10, (-1.1)^3, 2^-1074, 0^0, 2^1024, (-8)^0.5`,
			"2, 3, 1e+308, 2.5937424601000023, -1.3310000000000004, 5e-324, 1, inf, nan"},
		{`return math.log10(1000), math.log10(0.001), math.log(2^29, 2), math.log(1), math.log(0), math.exp(1), math.exp(0)`,
			"3, -3, 29, 0, -inf, 2.718281828459045, 1"},
		{`return tonumber("1e3"), tonumber("0x1p4"), tonumber(" 5\r\n"), tonumber("inf"), tonumber("-ff", 16)`, "1000, 16, 5, nil, -255"},
	})
}

func TestHabitsOfLua53(t *testing.T) {
	checkExamples(t, []example{
		{"return '\\x41\\u{e9}\\z  \n  b\\065\\/'", "AébA/"},
		{`return 7 // 2, -7 // 2, 7.5 // 2, 1 + 7 // 2 * 2, "9" // 2`, "3, -4, 3, 7, 4"},
		{`return 6 & 3, 6 | 3, 6 ~ 3, ~0, 1 << 40, 256 >> 4, 1 << 64, 8 << -1, -1 >> 60`, "2, 7, 5, -1, 1099511627776, 16, 0, 4, 15"},
		{`return 1 | 2 & 4, 1 | 3 ~ 1, 1 << 1 + 1, 5 & 1 == 1, 1 .. 0 << 1, ~5 & 0xff, -2 ^ 2, 2 ^ 3 ^ 2`, "1, 3, 4, true, 20, 250, -4, 512"},
		{`return pcall(function() return 1.5 | 0 end)`, "false, t.lua:1: number has no integer representation"},
		{`return (pcall(function() return 2^60 & 1 end)), (pcall(function() return -1 >> 1 end))`, "false, false"},
		{`local t = setmetatable({}, {__idiv = function() return "i" end, __shl = function() return "s" end, __len = function() return 3 end})
		  return t // 1, 1 << t, #t, rawlen(t)`, "i, s, 3, 0"},
		{`local s = ""; for i = 1, 5 do if i % 2 == 0 then goto continue end local x = i; s = s .. x ::continue:: end; return s`, "135"},
		{`local fs, i, shared = {}, 1, 0
		  local function read() return shared end
		  ::top:: local v = i; fs[i] = function() return v end; i = i + 1
		  if i < 4 then goto top end
		  shared = 9; return fs[1](), fs[2](), fs[3](), read()`, "1, 2, 3, 9"},
		{`for i = 1, 3 do for j = 1, 3 do if i * j == 4 then goto done end end end do return "no" end ::done:: return "yes"`, "yes"},
		{`local goto = {goto = 1}; local k <const> = 2; return goto.goto + k`, "3"},
		{`return xpcall(function(a, b) return a + b end, error, 1, 2)`, "true, 3"},
		{`return ("ab"):rep(3, "-"), math.log(8, 2), math.log(1000, 10), math.atan(1, 0) == math.pi / 2`, "ab-ab-ab, 3, 3, true"},
		{`local t = table.pack(1, nil, 3); return t.n, table.unpack(t, 1, t.n)`, "3, 1, nil, 3"},
		{`return table.concat(table.move({1, 2, 3}, 1, 3, 2)), table.concat(table.move({1, 2, 3}, 2, 3, 1)), table.move({7}, 1, 1, 1, {})[1]`, "1123, 233, 7"},
		{`return math.type(1), math.type(1.5), math.type("1"), math.tointeger(3), math.tointeger(3.5)`, "integer, float, nil, 3, nil"},
		{`return utf8.char(72, 233, 0x20ac), utf8.len("Hé€"), utf8.offset("Hé€", 3), utf8.offset("Hé€", -1), utf8.offset("Hé€", 0, 3), utf8.offset("H", 3)`, "Hé€, 3, 4, 4, 2, nil"},
		{`return select(2, utf8.len("a\xffb")), ("é€"):match(utf8.charpattern), utf8.codepoint("é€", 1, -1)`, "2, é, 233, 8364"},
		{`local s = ""; for at, point in utf8.codes("aé€") do s = s .. at .. ":" .. point .. " " end; return s`, "1:97 2:233 4:8364 "},
		{`return load("return x", "c", "t", {x = 4})(), loadstring("return 7 // 2")(), load("x =", "=c")`, "4, 3, nil, c:1: unexpected symbol near '<eof>'"},
		{`return ("%s %s %s"):format(nil, true, setmetatable({}, {__tostring = function() return "T" end}))`, "nil true T"},
		{`local t = setmetatable({}, {__pairs = function() return ipairs{"p"} end, __index = {"i"}})
		  local s = ""; for _, v in pairs(t) do s = s .. v end; for _, v in ipairs(t) do s = s .. v end; return s`, "pi"},
		{`local co = coroutine.wrap(function() return pcall(function() return coroutine.yield(1) + 1 end) end); return co(), co(4)`, "1, true, 5"},
		{`local co = coroutine.create(coroutine.yield); coroutine.resume(co); return coroutine.close(co), coroutine.status(co)`, "true, dead"},
		{"\ufeff#!/usr/bin/env mcpscript\r\nreturn [[a\r\nb]], select(2, pcall(function() error('x') end))", "a\nb, t.lua:3: x"},
	})
}

func TestLibraries(t *testing.T) {
	checkExamples(t, []example{
		{`return math.huge == 1/0, ("abc"):byte()`, "true, 97"},
		{`local t = {}; for i = 1, 100000 do t[i] = "x" end; return #table.concat(t), select("#", unpack(t))`, "100000, 100000"},
		{`return #("x"):rep(2^21):match(".*"), #("x"):rep(2^21):match("^(.-)$"), #("x"):rep(2^21):match("%a+")`, "2097152, 2097152, 2097152"},
		{`return select(2, ("a "):rep(1e6):gsub("%s", "")), ("THE (quick) fox"):gsub("%f[%a]%a", "_")`, "1000000, _HE (_uick) _ox, 3"},
		{`return ("\255é a"):upper() == "\255é A", pcall(string.format, "%v", 1)`, "true, false, invalid option '%v' to 'format'"},
		{`return os.date("!%a %j %e %x %T", 86400 * 40), pcall(os.date, "%Q")`, "Tue 041 10 02/10/70 00:00:00, false, bad argument #1 to '?' (invalid conversion specifier '%Q')"},
		{`local t = {z = 1, a = 2}; t.m = 3; t[0] = 4; t.b = 5; local s = ""; for k in pairs(t) do s = s .. k end; return s`, "zam0b"},
		{`local t, s = {1, 2, x = 1}, ""; for k in pairs(t) do t[k] = nil; s = s .. k .. #t end; return s`, "1220x0"},
		{`local seen = {}; seen[67108863] = 1; seen[20261225] = 2; return #seen, seen[67108863], next(seen)`, "0, 1, 67108863, 1"},
		{`math.randomseed(3); local a = math.random(1e9); math.randomseed(3); return a == math.random(1e9), math.random(4, 4)`, "true, 4"},
		{`local outer; outer = coroutine.create(function()
		    return coroutine.running() == outer, coroutine.wrap(function() return coroutine.status(outer), coroutine.resume(outer) end)() end)
		  return coroutine.resume(outer)`, "true, true, normal, false, cannot resume normal coroutine"},
		{"local function inner() error('x') end\nreturn select(2, xpcall(function()\ninner() end, debug.traceback))",
			"t.lua:1: x\nstack traceback:\n\tt.lua:1: in function 'inner'\n\tt.lua:3:\n\tt.lua:2:"},
		{`return io, package, require, dofile, loadfile, module, os.execute, os.getenv, os.exit, os.remove, debug.getregistry, debug.getupvalue`,
			strings.Repeat("nil, ", 11) + "nil"},
	})
}

func TestListLongerThanItsArray(t *testing.T) {
	checkExamples(t, []example{{`
		local t, n = {}, 2^22 + 10
		t[n - 30] = true -- fills the array part in one step
		for i = n - 29, n - 2 do t[i] = true end
		t[#t + 1] = "a"; table.insert(t, "b"); table.insert(t, n - 20, "c")
		return #t - n, table.remove(t), table.remove(t, n - 20), t[#t], #t - n`, "1, b, c, a, -1"}})
}
