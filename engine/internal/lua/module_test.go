package lua

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestCallingBuiltins(t *testing.T) {
	runExamples(t, nil, backend.Grants{}, []example{
		{`return t.options("p")`, `["p",10,null]`},
		{`return t.options("p", 3)`, `["p",3,null]`},
		{`return t.options("p", nil)`, `["p",10,null]`},
		{`return t.options("p", {})`, `["p",10,null]`},
		{`return t.options("p", {extra = {a = 1}, limit = 2})`, `["p",2,{"a":1}]`},
		{`return t.options("p", 3, {"a"})`, `["p",3,["a"]]`},
		{`return t.options{path = "p", limit = 1}`, `["p",1,null]`},
		{`local r = t.options("p", {limt = 2})`, `!main.lua:1:27: t.options: unknown option "limt"; did you mean "limit"?`},
		{`return t.options({a = 1})`, `!path: want a string, got a table with named fields`},
		{`return json.decode(nil)`, `!text: want a string, got nil`},
		{`return json:encode({1})`, `"[1]"`},
		{`return json.encode({indent = 2})`, `"{\"indent\":2}"`},
		{`local b = t.box(); b:grow(); b.grow(); b:grow(10); b.grow{by = 100}; return b.size`, `112`},
		{`local b = t.box(); return {t.tuple(b) == b, b == t.box(), tostring(b), b.other == nil}`, `[true,false,"<t.Box>",true]`},
		{`t.box().size = 1`, `!cannot set size: a t.Box is read-only`},
		{`return {json.nothing == nil, require("json") == json, math.floor(2.5)}`, `[true,true,2]`},
		{"\n  local at = t.caller(); return at", `"main.lua:2:14"`},
		{"local _, at = pcall(t.caller); return at", `"main.lua:1:37"`},
	})
}

func TestMisspeltNamesGetAHint(t *testing.T) {
	runExamples(t, nil, backend.Grants{}, []example{
		{`json.encod(t.box().siz)`, `!main.lua:1:22: …field 'encod'…did you mean "encode"?` + "\njson has"},
		{`local j = require("json"); j.decod("1")`, `!did you mean "decode"?`},
		{`t.box():gorw()`, `!did you mean "grow"?…a t.Box has size, grow`},
		{`return t.box().sise + 1`, `!did you mean "size"?`},
		{`local function handler() end; t.call(handlr)`, `!want a function…handlr is not defined here; did you mean "handler"?`},
		{"t.call(later)\nlocal function later() end", `!declared local on line 2`},
		{`prnt("x")`, `!global 'prnt'…did you mean "print"?`},
		{`local s = ("x"):uper()`, `!did you mean "upper"?`},
	})
}

func TestErrors(t *testing.T) {
	for _, e := range []struct {
		body, message string
		line          int
		deliberate    bool
	}{
		{"\nerror('why')", "why", 2, true},
		{"\nerror('why', 0)", "why", 2, true},
		{"\nerror('100% of a: b')", "100% of a: b", 2, true},
		{"local function f() error('why', 2) end\nf()", "why", 2, true},
		{"\nassert(false, 'why')", "why", 2, true},
		{"\nreturn nil, 'why'", "why", 1, true},
		{"return nil, {code = 4}", `{"code":4}`, 1, true},
		{"return nil, setmetatable({}, {__tostring = function() return 'why' end})", "why", 1, true},
		{"error({message = 'why'})", "why", 1, true},
		{"error({code = 4, message = 'why'})", `{"code":4,"message":"why"}`, 1, true},
		{"error({message = 'why', retry = print})", "why", 1, true},
		{"error(setmetatable({}, {__tostring = function() return 'why' end}))", "why", 1, true},
		{"t.call(function()\nerror('why') end)", "why", 2, true},
		{"coroutine.wrap(function()\nerror('why') end)()", "why", 2, true},
		{"local x\nreturn x.y", "attempt to index local 'x' (a nil value)", 2, false},
		{"\nt.broken()", "t.broken: broken", 2, false},
		{"\nreturn t.broken()", "t.broken: broken", 2, false},
	} {
		_, err := newHost(t, nil, backend.Grants{}).eval(e.body)
		got, ok := err.(*builtin.Error)
		if !ok || got.Message != e.message || got.At.File != "main.lua" || got.At.Line != e.line || got.Deliberate != e.deliberate {
			t.Errorf("%s\n got %#v\nwant %+v", e.body, err, e)
		}
		if strings.Contains(e.body, "broken") != errors.Is(err, errBroken) {
			t.Errorf("%s: the cause is %v", e.body, errors.Unwrap(err))
		}
	}
}

func TestTracebackReachesThroughABuiltin(t *testing.T) {
	_, err := newHost(t, nil, backend.Grants{}).eval("local function inner() error('x') end\nt.call(function()\ninner()\nend)")
	if got := err.(*builtin.Error).Traceback; !containsAll(got, "main.lua:1: in inner…main.lua:3…main.lua:2") {
		t.Error(got)
	}
}

func TestCatchingErrors(t *testing.T) {
	runExamples(t, nil, backend.Grants{}, []example{
		{`return {pcall(function() t.broken() end)}`, `[false,"main.lua:1: t.broken: broken"]`},
		{`local own = {}; local _, e = pcall(t.call, function() error(own) end); return e == own`, `true`},
		{`return {pcall(t.call, function() error("why", 0) end)}`, `[false,"why"]`},
		{`return {pcall(parallel, function() return nil, "why" end, {1})}`, `[false,"why"]`},
	})
}

func TestLimitsCannotBeCaught(t *testing.T) {
	for _, failing := range []string{
		`t.limit()`,
		`t.call(function() t.limit() end)`,
		`local function f() return 1 + f() end; f()`,
		`local function f() t.call(f) end; f()`,
		`local function f() parallel(f, {1}) end; f()`,
	} {
		for _, catch := range []string{`pcall(function() %s end)`, `coroutine.resume(coroutine.create(function() %s end))`} {
			body := fmt.Sprintf(catch, failing) + "; return 1"
			_, err := newHost(t, nil, backend.Grants{}).eval(body)
			if _, limit := errors.AsType[*builtin.LimitError](err); !limit {
				t.Errorf("%s: got %v", body, err)
			}
		}
	}
}

func TestLoadErrorsHaveAColumn(t *testing.T) {
	for source, want := range map[string]string{
		"local a = 1\nlocal b = = 2":                "main.lua:2:11",
		"local é = 1":                               "main.lua:1:7",
		"local s = 'é'; local x = t.broken()":       "main.lua:1:26",
		"\n  local n = nothing.here":                "main.lua:2:13",
		"if true then\n    local n = {} .. 1\nend":  "main.lua:2:5",
		"local s = 'error'; error('no key is set')": "main.lua:1:20",
	} {
		err := newHost(t, nil, backend.Grants{}).load(source)
		if got, ok := err.(*builtin.Error); !ok || got.At.String() != want {
			t.Errorf("%q: got %#v, want %s", source, err, want)
		}
	}
}

func TestProgram(t *testing.T) {
	h := newHost(t, map[string]string{"lib.lua": "function from_lib() end"}, backend.Grants{})
	testkit.Must(t, h.load(`-- Tools.

require("lib")
--- Adds.
---@param a integer
function zebra(a) end
local function hidden() end
function one() end function two() end
alias = print
apple = function() end`))
	var names []string
	for _, g := range h.program.Functions {
		names = append(names, g.Name+"="+g.Function.Signature().Name)
	}
	if got := strings.Join(names, " "); got != "zebra=zebra one=one two=two apple=apple" || h.program.Doc != "Tools." {
		t.Errorf("functions %s, doc %q", got, h.program.Doc)
	}
	if sig := h.function("zebra").Signature(); sig.Doc != "Adds." || sig.Params[0].Type.JSON != "integer" || sig.Source != (backend.Span{File: "main.lua", First: 4, Last: 6}) {
		t.Errorf("%+v", sig)
	}
}
