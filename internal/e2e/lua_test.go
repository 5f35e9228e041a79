package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestDebiansLuaLibrariesWorkAsInLua(t *testing.T) {
	const shared = "/usr/share/lua"
	for _, name := range []string{"pl", "dkjson.lua", "luassert", "inspect.lua"} {
		if _, err := os.Stat(filepath.Join(shared, "5.1", name)); err != nil {
			testkit.Missing(t, "the Lua library "+name)
		}
	}
	uses := filepath.Join(testkit.Root(), "testdata", "lua", "libraries.lua")
	want, err := exec.Command(testkit.Program(t, "lua5.1"), "-e", fmt.Sprintf("print(dofile(%q))", uses)).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, want)
	}
	script := testkit.WriteFile(t, "tools.lua", fmt.Sprintf(`mcp.allow{read = {%q, %q}}
package.path = package.path .. ";%[1]s/5.1/?.lua;%[1]s/5.1/?/init.lua"
local text = dofile(%[2]q)
mcp.tool(function() return text end, {name = "run", description = "Runs."})`, shared, uses))
	got := shell(t, filepath.Dir(script), "mcpscript call tools.lua run")
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("(-lua5.1 +ours)\n%s", diff)
	}
	testkit.Contains(t, shell(t, filepath.Dir(script), "mcpscript check tools.lua"), "ok: 1 tool")
}

func TestLuasGlobalsOutliveACancelledCall(t *testing.T) {
	works := []string{
		`time.sleep(600)`,
		`json.decode(numbers)`,
		`json.encode(list)`,
		`string.rep("x", 2^26):upper()`,
		`numbers:gsub("%d", "%0%0")`,
		`string.find(("a"):rep(50), ("a*"):rep(30) .. "b")`,
		`table.sort(list, function(a, b) return a % 97 < b % 97 end)`,
		`table.concat(list, ",")`,
		`load("return {" .. numbers:sub(2, -2) .. "}")`,
	}
	s := testkit.Serve(t, testkit.WriteFile(t, "tools.lua", `
local calls, numbers, list = 0, "[" .. ("1,"):rep(5e5) .. "1]", {}
for i = 1, 2e5 do list[i] = i end
local works = {function() `+strings.Join(works, " end, function() ")+` end}

---@param n integer
local function work(n)
  calls = calls + 1
  print("started " .. n)
  while true do works[n]() end
end
mcp.tool(work)
mcp.tool(function() return calls end, {name = "calls"})`))
	for i, work := range works {
		id := s.BeginCall("work", fmt.Sprintf(`{"n":%d}`, i+1))
		s.AwaitStderr(fmt.Sprint("started ", i+1))
		s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
		if got := s.Call("calls", "{}").Text; got != fmt.Sprint(i+1) {
			t.Fatalf("after %s, the count of calls is %q", work, got)
		}
	}
}
