package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// A hazard is the body of a tool that would end or wedge a Go process. cause
// matches what its error may blame.
type hazard struct{ body, cause string }

const (
	blamesTime      = "timed out after .*timeout"
	blamesMemory    = "memory"
	blamesRecursion = "recursion"
)

var starlarkHazards = map[string]hazard{
	"huge list":        {`return len(list(range(1 << 31)))`, blamesMemory},
	"impossible list":  {`return len(list(range(1 << 62)))`, blamesMemory + "|crash"},
	"doubling":         {"s = 'x'\nwhile True: s = s + s", blamesMemory},
	"hoarding":         {"d = {}\nwhile True: d[len(d)] = 'x' * 10000", blamesMemory},
	"parallel hoard":   {`return len(parallel(lambda i: "x" * 10000000, range(100)))`, blamesMemory},
	"deep JSON":        {`return json.decode("[" * 10000000)`, blamesRecursion},
	"deep str":         {"x = None\nfor i in range(500000): x = (x,)\nreturn len(str(x))", blamesRecursion},
	"recursion":        {"def f(): return f()\nreturn f()", blamesRecursion},
	"caught recursion": {"def f(): return catch(f)\nreturn f()", blamesRecursion},
	"loop":             {`while True: pass`, blamesTime},
	"caught loop":      {"def f():\n    while True: pass\nwhile True: catch(f)", blamesTime},
	"deaf max":         {`return max(range(1 << 40))`, blamesTime},
	"deaf int":         {`return int("9" * 5000000) > 0`, blamesTime},
	"long sleep":       {`time.sleep(3600)`, blamesTime},
}

var luaHazards = map[string]hazard{
	"huge string":       {`return #string.rep("x", 2^33)`, blamesMemory},
	"doubling":          {`local s = "x" while true do s = s .. s end`, blamesMemory},
	"hoarding":          {`kept = {} while true do kept[#kept + 1] = ("x"):rep(10000) end`, blamesMemory},
	"recursion":         {`local function f() return 1 + f() end return f()`, blamesRecursion},
	"recursive wrap":    {`local function f() return coroutine.wrap(f)() end return f()`, blamesRecursion},
	"recursive __index": {`return setmetatable({}, {__index = function(t, k) return t[k] end}).x`, blamesRecursion},
	"recursive gsub":    {`local function f() return (("x"):gsub(".", f)) end return f()`, blamesRecursion},
	"deep JSON":         {`return json.decode(("["):rep(10000000))`, blamesRecursion},
	"loop":              {`while true do end`, blamesTime},
	"pcall of a loop":   {`return pcall(function() while true do end end)`, blamesTime},
	"coroutine loop":    {`while true do coroutine.resume(coroutine.create(function() while true do end end)) end`, blamesTime},
	"backtracking":      {`return ("a"):rep(3000):find(".-.-.-b")`, blamesTime},
}

// script gives a short timeout only to what should meet it, so that a busy
// machine cannot change the cause.
func (h hazard) script(language string) string {
	timeout := 60.0
	if h.cause == blamesTime {
		timeout = 0.3
	}
	if language == "lua" {
		return fmt.Sprintf("mcp.tool(function() return 'pong' end, {name = 'ping'})\n"+
			"local function hazard()\n%s\nend\nmcp.tool(hazard, {name = 'hazard', timeout = %v})", h.body, timeout)
	}
	return fmt.Sprintf("mcp.tool(lambda: 'pong', name = 'ping')\ndef hazard():\n    %s\nmcp.tool(hazard, timeout = %v)",
		strings.ReplaceAll(h.body, "\n", "\n    "), timeout)
}

// memory leaves room for a full stack. Wine counts the program's own 34 MiB as in use.
func (h hazard) memory() string {
	if h.cause == blamesRecursion && runtime.GOOS == "windows" {
		return "192MiB"
	}
	return "128MiB"
}

func TestNoScriptTakesTheServerDown(t *testing.T) {
	for language, hazards := range map[string]map[string]hazard{"star": starlarkHazards, "lua": luaHazards} {
		for name, h := range hazards {
			t.Run(language+"/"+name, func(t *testing.T) {
				skipUnderRace(t, h.cause != blamesTime)
				t.Parallel()
				s := testkit.Serve(t, testkit.WriteFile(t, "tools."+language, h.script(language)), "--max-memory", h.memory())
				id := s.BeginCall("hazard", "")
				if list := s.Request("tools/list", ""); !strings.Contains(list.Line, `"ping"`) {
					t.Errorf("tools/list gave %s", list.Line)
				}
				result := s.Result(id)
				if !result.IsError || !regexp.MustCompile(h.cause).MatchString(result.Text) || !strings.Contains(result.Text, "hazard") {
					t.Errorf("want an error that names the tool and matches %q, got %.500s", h.cause, result.JSON)
				}
				if next := s.Call("ping", ""); next.Text != "pong" {
					t.Errorf("the next call gave %s", next.JSON)
				}
				if code := s.Close(); code != 0 || len(s.Others) > 0 || strings.Contains(s.Stderr(), "goroutine ") {
					t.Errorf("exit code %d, other messages %v, stderr:\n%.2000s", code, s.Others, s.Stderr())
				}
			})
		}
	}
}

func skipUnderRace(t testing.TB, measuresMemory bool) {
	if measuresMemory && os.Getenv("MCPSCRIPT_TEST_RACE") != "" {
		t.Skip("the race detector multiplies the use of memory")
	}
}

// These end or wedge the interpreters as they come, but not as we run them.
func TestHazardsThatNeedNoLimit(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"sparse.lua": {`local t = {} t[67108863] = 7 return t[67108863]`, "^7$"},
		"exit.lua":   {`os.exit(0)`, "cannot end the server"},
		"mutual.lua": {`local a, b
			a = coroutine.wrap(function() while true do b() end end)
			b = coroutine.wrap(function() while true do a() end end)
			return a()`, `(?s)tool "hazard".*cannot resume.*recursion`},
		"freeze.star": {"return f() == f", "^true$"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script := hazard{body: c.body}.script(filepath.Ext(name)[1:])
			if name == "freeze.star" {
				script = "def outer():\n    def inner(): return inner\n    return inner\nf = outer()\n" + script
			}
			s := testkit.Serve(t, testkit.WriteFile(t, name, script), "--max-memory", "128MiB")
			if result := s.Call("hazard", ""); !regexp.MustCompile(c.want).MatchString(result.Text) {
				t.Errorf("got %s", result.JSON)
			}
		})
	}
}

func TestLoadingIsContained(t *testing.T) {
	for name, h := range map[string]hazard{
		"loop.lua":  {`while true do end`, blamesTime},
		"deaf.star": {`max(range(1 << 40))`, blamesTime},
		"hoard.lua": {`local s = "x" while true do s = s .. s end`, blamesMemory},
		"deep.star": {"x = None\nfor i in range(500000): x = (x,)\nstr(x)", blamesRecursion},
	} {
		t.Run(name, func(t *testing.T) {
			skipUnderRace(t, h.cause != blamesTime)
			t.Parallel()
			timeout := "60s"
			if h.cause == blamesTime {
				timeout = "300ms"
			}
			s := testkit.Serve(t, testkit.WriteFile(t, name, h.body), "--max-memory", h.memory(), "--timeout", timeout)
			code := s.Close()
			if code != 1 || len(s.Others) > 0 || !regexp.MustCompile(name+".*"+h.cause).MatchString(s.Stderr()) {
				t.Errorf("exit code %d, messages %v, stderr:\n%.2000s", code, s.Others, s.Stderr())
			}
		})
	}
}

func TestARestartReportsLuaGlobals(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "tools.lua", `
mcp.tool(function() n = (n or 0) + 1 return n end, {name = "count"})
mcp.tool(function() local s = "x" while true do s = s .. s end end, {name = "hog"})`), "--max-memory", "128MiB")
	got := s.Call("count", "").Text + s.Call("count", "").Text
	s.Call("hog", "")
	if got += s.Call("count", "").Text; got != "121" {
		t.Errorf("the counts were %s", got)
	}
	s.AwaitStderr(`Lua globals of .*tools.lua were reset`)
}

func TestABurstOfResultsDoesNotFillTheWorker(t *testing.T) {
	skipUnderRace(t, true)
	inBothLanguages(t, "mcp.tool(lambda: 'x' * 1000000, name = 'page')", "mcp.tool(function() return ('x'):rep(1000000) end, {name = 'page'})",
		func(t *testing.T, path string) {
			const calls = 240 // their results are several times the worker's memory
			var in, out bytes.Buffer
			for id := range calls {
				fmt.Fprintf(&in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"page"}}`+"\n", id)
			}
			s := exec.Command(testkit.Binary(t), "serve", path, "--max-memory", "64MiB")
			stdin, _ := s.StdinPipe()
			stdout, _ := s.StdoutPipe()
			s.Stderr = &out
			if err := s.Start(); err != nil {
				t.Fatal(err)
			}
			go func() { _, _ = in.WriteTo(stdin) }()
			failed := 0
			for lines, i := bufio.NewReaderSize(stdout, 1<<20), 0; i < calls; i++ {
				if line, _ := lines.ReadSlice('\n'); len(line) < 1000000 {
					failed++
				}
			}
			_ = stdin.Close()
			if err := s.Wait(); err != nil || failed > 0 {
				t.Errorf("%d calls failed (error: %v):\n%.1000s", failed, err, &out)
			}
		})
}
