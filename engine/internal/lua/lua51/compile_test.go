package lua51

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestSyntaxErrors(t *testing.T) {
	for _, c := range []struct{ source, place, message, hint string }{
		{"if a != b then end", "1:6", "'then' expected near '!='", "~="},
		{"if a = b then end", "1:6", "'then' expected", "=="},
		{"x = 1\n  x += 1", "2:5", "'=' expected near '+='", "x = x + y"},
		{"s = 'é' s ..= 'x'", "1:11", "'=' expected", "x = x .. y"},
		{"if a && b then end", "1:6", "near '&&'", "'and'"},
		{"// note", "1:1", "unexpected symbol", "--"},
		{"for i = 1, 2 do continue end", "1:26", "'=' expected near 'end'", "goto continue"},
		{"t = [1, 2]", "1:5", "unexpected symbol", "braces"},
		{`t = {"a": 1}`, "1:9", "'}' expected", "name = value"},
		{`t = {end = 1}`, "1:6", "near 'end'", `["end"]`},
		{`f(x, name = 1)`, "1:11", "')' expected", "in a table"},
		{"function f()\n  return 1\n", "3:1", "'end' expected (to close 'function' at line 1)", ""},
		{"return 1\nx = 2", "2:1", "near 'x'", "last statement"},
		{`s = "\d+"`, "1:6", `invalid escape sequence '\d'`, "%d"},
		{`s = "\u00e9"`, "1:6", "invalid escape", `\u{e9}`},
		{`s = "\x4"`, "1:6", "invalid escape", "two hexadecimal"},
		{`s = "\256"`, "1:6", "too large", "255"},
		{"s = 'a\nb'", "1:5", "unfinished string", "[["},
		{"--[==[ a ]]", "1:1", "unfinished long comment", "]==]"},
		{"x = 1..2", "1:5", "malformed number", "space"},
		{"(a) = 1", "1:5", "syntax error", ""},
		{"break", "1:1", "no loop to break", ""},
		{"goto away", "1:1", "no visible label 'away'", ""},
		{"goto a; local x; ::a:: return x", "1:1", "scope of local 'x'", "do ... end"},
		{"::a:: ::a::", "1:1", "defined twice", ""},
		{"local k <const> = 1; k = 2", "1:24", "const variable 'k'", ""},
		{"local f <close> = 1", "1:10", "<close> is not supported", "yourself"},
		{"_ENV = {}", "1:6", "only a local _ENV", "local _ENV"},
		{"function f() return ... end", "1:21", "outside a vararg function", ""},
		{"x = " + strings.Repeat("(", 1e6), "1:204", "nest more than 200", ""},
		{"x = a" + strings.Repeat("+a", 1e6), "1:10006", "more than 5000 operators", "split"},
		{strings.Repeat("local a\n", 201), "201:7", "more than 200 local", "table"},
		{repeated(10_001, "g@ = 1\n"), "10001:1", "more than 10000 globals", "table"},
		{"while x do " + strings.Repeat("f() ", 70_000) + "end", "1:280008", "too long", "function"},
		{"f(" + strings.Repeat("1,", 300) + "1)", "1:1", "registers", "table"},
	} {
		_, err := Compile(c.source, "t.lua")
		var e *SyntaxError
		if !errors.As(err, &e) || e.File != "t.lua" || fmt.Sprintf("%d:%d", e.Line, e.Column) != c.place ||
			!strings.Contains(e.Message, c.message) || !strings.Contains(e.Hint, c.hint) {
			t.Errorf("%.60q: got %#v, want %s %q with hint %q", c.source, err, c.place, c.message, c.hint)
		}
	}
}

func TestChunkDescribesItsSource(t *testing.T) {
	chunk, err := Compile("local t = {}\nfunction t:add(a, b, ...) total = prnt(a, t) end", "t.lua")
	if err != nil {
		t.Fatal(err)
	}
	want := []Global{{Name: "total", Line: 2, Column: 27, Assigned: true}, {Name: "prnt", Line: 2, Column: 35}}
	if !reflect.DeepEqual(chunk.Globals, want) {
		t.Errorf("globals are %v, want %v", chunk.Globals, want)
	}
	add := chunk.Proto.FunctionPrototypes[0]
	if got := fmt.Sprint(add.LineDefined, Params(add)); got != "2 [self a b]" {
		t.Errorf("line and parameters are %s", got)
	}
}

// Any text is a script or a SyntaxError, and no script upsets the VM.
func FuzzCompileAndRun(f *testing.F) {
	for _, seed := range []string{
		"local a, b <const> = 0x1p4 // 2, 'x\\u{e9}\\z ' return a | 1, #b .. [=[y]=]",
		"for i = 1, 3 do local f = function(...) return i, ... end if f(i) then goto c end ::c:: end",
		"local t = {1, x = 2, [3] = ('a(b)'):gsub('%b()', '%0'), utf8.offset('é', -1)} repeat t.x = t.x - 1 until t.x < 0",
		"return pcall(coroutine.wrap(function() coroutine.yield(('%5.2f'):format(1), table.unpack({}, 1, 2)) end))",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		chunk, err := Compile(source, "t.lua")
		if err != nil {
			return
		}
		s := newState(t)
		var e *Error
		if _, err := s.Call(expiring(t), s.L.NewFunctionFromProto(chunk.Proto)); errors.As(err, &e) && e.Kind == Fatal {
			t.Fatal(e)
		}
	})
}
