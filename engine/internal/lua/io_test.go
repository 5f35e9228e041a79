package lua

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

var (
	dataFiles = map[string]string{"data/in.txt": "one\ntwo\n\nlast", "data/numbers": " 12 -3.5e1\n0x10 x"}
	dataGrant = backend.Grants{Write: []string{"data"}, Env: []string{"LUA_TEST_*"}}
)

func TestOutputGoesToStderr(t *testing.T) {
	h := newHost(t, nil, backend.Grants{})
	got, err := h.eval(`
		print("a", 1, nil, setmetatable({}, {__tostring = function() return "own" end}))
		io.write("b", 2); io.stdout:write("c"):write("\n"); io.stdout:flush(); io.stderr:write("d")
		return {io.read() == nil, io.stdin:read("*a"), io.lines()() == nil, io.stdout:close() == nil}`)
	if got != `[true,"",true,true]` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if got := h.stderr.String(); got != "[main] a\t1\tnil\town\n[main] b2c\n[main] d\n" {
		t.Errorf("stderr is %q", got)
	}
}

func TestFiles(t *testing.T) {
	t.Setenv("LUA_TEST_SET", "yes")
	const open = `local f = assert(io.open("data/in.txt")); `
	runExamples(t, dataFiles, dataGrant, []example{
		{open + `return {f:read(), f:read("L"), f:read("*l"), f:read(2), f:read(0), f:read("*a"), f:read("a"), f:read(0) == nil, f:read() == nil}`,
			`["one","two\n","","la","","st","",true,true]`},
		{open + `f:read(); return {f:seek(), f:seek("end"), f:seek("set", 4), f:read()}`, `[4,13,4,"two"]`},
		{open + `return {io.type(f), f:close(), io.type(f), io.type(1) == nil}`, `["file",true,"closed file",true]`},
		{open + `f:close(); f:read()`, `!closed file`},
		{open + `f.read("*a")`, `!with a colon`},
		{open + `f:read("x")`, `!invalid format`},
		{open + `return f:write("x")`, `!not open for writing`},
		{`local f = io.open("data/numbers", "rb"); return {f:read("n", "n", "*n", "n")}`, `[12,-35,16]`},
		{`local all = {}; for line in io.lines("data/in.txt") do all[#all + 1] = line end; return all`, `["one","two","","last"]`},
		{`local f = io.open("data/in.txt", "r+"); f:read(); f:write("TWO"); f:seek("set"); return f:read("a")`, `"one\nTWO\n\nlast"`},
		{`io.open("data/new", "w"):write("a", 1):close(); io.open("data/new", "a"):write("b"); return io.open("data/new"):read("a")`, `"a1b"`},
		{`io.output("data/new"); io.write("x"); io.close(); io.input("data/new"); return io.read("a")`, `"x"`},
		{`local f, why, code = io.open("data/none"); return {f == nil, why:find("data/none", 1, true), code}`, `[true,1,2]`},
		{`io.lines("data/none")`, `!io.lines: data/none`},
		{`io.open("data/in.txt", "z")`, `!invalid mode "z"`},
		{`return {os.rename("data/in.txt", "data/numbers"), io.open("data/numbers"):read(), os.remove("data/numbers"), os.remove("data/numbers") == nil}`, `[true,"one",true,true]`},
		{`return {os.getenv("LUA_TEST_SET"), os.getenv("LUA_TEST_UNSET") == nil}`, `["yes",true]`},
		{fmt.Sprintf(`for i = 1, %d do io.open("data/in.txt"):read() end; return "ok"`, 3*limits.LuaOpenFiles), `"ok"`},
		{`local kept = {}; while true do kept[#kept + 1] = assert(io.open("data/in.txt")) end`, `!files open…file:close()`},
	})
}

func TestReadsHaveALimit(t *testing.T) {
	h := newHost(t, dataFiles, dataGrant)
	testkit.Must(t, os.Truncate(filepath.Join(h.script.Dir, "data/numbers"), limits.LuaReadBytes+100))
	for _, format := range []string{`"a"`, `"l"`, `2^40`} {
		_, err := h.eval(`local f = io.open("data/numbers"); f:read(); return #f:read(` + format + `)`)
		if err == nil || !containsAll(err.Error(), "data/numbers: more than…in pieces") {
			t.Errorf("read(%s) gave %v", format, err)
		}
	}
}

func TestAFileEndsWithItsCall(t *testing.T) {
	h := newHost(t, dataFiles, dataGrant)
	testkit.Must(t, h.load(`
		local kept, forgotten = io.open("data/in.txt")
		function first() forgotten = io.open("data/in.txt"); io.output("data/out"); return kept:read() end
		function second() io.write("hello"); return {kept:read(), io.type(forgotten)} end
		function third() return forgotten:read() end`))
	for _, step := range []example{{"first", `"one"`}, {"second", `["two","closed file"]`}} {
		if got, err := h.call(t.Context(), step.body); got != step.want || err != nil {
			t.Errorf("%s gave %s, %v", step.body, got, err)
		}
	}
	if _, err := h.call(t.Context(), "third"); err == nil || !containsAll(err.Error(), "top level") {
		t.Error(err)
	}
	if got := h.stderr.String(); got != "[second] hello\n" {
		t.Errorf("stderr is %q", got)
	}
}

func TestNothingIsReachedWithoutAGrant(t *testing.T) {
	t.Setenv("LUA_TEST_SET", "yes")
	outside := filepath.ToSlash(t.TempDir())
	testkit.Must(t, os.WriteFile(outside+"/secret.lua", []byte(`return "secret"`), 0o666))
	secret := fmt.Sprintf("%q", outside+"/secret.lua")
	runExamples(t, dataFiles, backend.Grants{}, []example{
		{`io.open("data/in.txt")`, `!io.open: reading…mcp.allow({read =`},
		{`io.open("data/in.txt", "r+")`, `!mcp.allow({write =`},
		{`io.open("data/new", "a")`, `!mcp.allow({write =`},
		{`io.lines("data/in.txt")`, `!not allowed`},
		{`io.input("data/in.txt")`, `!not allowed`},
		{`io.output("data/new")`, `!not allowed`},
		{`os.remove("data/in.txt")`, `!not allowed`},
		{`os.rename("data/in.txt", "data/new")`, `!not allowed`},
		{`os.getenv("LUA_TEST_SET")`, `!mcp.allow({env = {"LUA_TEST_SET"}})`},
		{`io.popen("true")`, `!io.popen: not available…exec.run`},
		{`os.execute("true")`, `!os.execute: not available…exec.run`},
		{`os.exit(0)`, `!cannot end the server`},
		{`io.tmpfile()`, `!not available`},
		{`os.tmpname()`, `!not available`},
		{`return dofile(` + secret + `)`, `!dofile: …secret.lua`},
		{`return loadfile(` + secret + `) == nil`, `true`},
		{`return require(` + secret + `)`, `!require: …secret.lua`},
		{`package.path = ` + secret + `; return require("x")`, `!require: …secret.lua`},
		{`load("return io.open('data/in.txt')")()`, `!not allowed`},
		{`require("io").open("data/in.txt")`, `!not allowed`},
	})
}

// A member that is added to one of these libraries must first be shown to obey the grants.
func TestEveryWayOutIsKnown(t *testing.T) {
	const list = `local names = {}; for name in pairs(%s) do names[#names + 1] = name end; table.sort(names); return table.concat(names, " ")`
	runExamples(t, nil, backend.Grants{}, []example{
		{fmt.Sprintf(list, "io"), `"close flush input lines open output popen read stderr stdin stdout tmpfile type write"`},
		{fmt.Sprintf(list, "os"), `"clock date difftime execute exit getenv remove rename time tmpname"`},
		{fmt.Sprintf(list, "package"), `"config cpath loaded path preload"`},
		{fmt.Sprintf(list, "debug"), `"gethook getinfo getmetatable sethook setmetatable traceback"`},
	})
}
