package e2e

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// inBothLanguages runs test on the Starlark and on the Lua form of one script.
func inBothLanguages(t *testing.T, star, lua string, test func(t *testing.T, path string)) {
	t.Parallel()
	for name, source := range map[string]string{"tools.star": star, "tools.lua": lua} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, testkit.WriteFile(t, name, source))
		})
	}
}

func TestPrintingNeverReachesStdout(t *testing.T) {
	const fake = `{"jsonrpc":"2.0","id":1,"result":{"fake":true}}`
	inBothLanguages(t, `
print('`+fake+`')
def noisy(n: int):
    print('`+fake+`')
    time.sleep(0.001)
    print("half a line", sep = "")
    return n
mcp.tool(noisy)`, `
print('`+fake+`')
---@param n integer
local function noisy(n)
  io.stdout:write('`+fake+`\n')
  time.sleep(0.001)
  io.write("half a line")
  return n
end
mcp.tool(noisy)`, func(t *testing.T, path string) {
		s := testkit.Serve(t, path)
		for n := 1; n <= 100; n++ {
			s.BeginCall("noisy", fmt.Sprintf(`{"n":%d}`, n))
		}
		for n := 1; n <= 100; n++ {
			if got := s.Result(n).Text; got != fmt.Sprint(n) {
				t.Errorf("call %d got %q", n, got)
			}
		}
		if code := s.Close(); code != 0 || len(s.Others) != 0 {
			t.Errorf("exit code %d, with more on stdout: %v", code, s.Others)
		}
		if fakes, halves := strings.Count(s.Stderr(), fake+"\n"), strings.Count(s.Stderr(), "] half a line\n"); fakes != 101 || halves != 100 {
			t.Errorf("stderr has %d fake messages and %d half lines, want 101 and 100", fakes, halves)
		}
	})
}

func TestSleepingCallsDoNotDelayAQuickOne(t *testing.T) {
	inBothLanguages(t, `
def slow():
    print("asleep")
    time.sleep(3600)
mcp.tool(slow, timeout = 7200)
mcp.tool(lambda: "quick", name = "quick")`, `
mcp.tool(function() print("asleep") time.sleep(3600) end, {name = "slow", timeout = 7200})
mcp.tool(function() return "quick" end, {name = "quick"})`, func(t *testing.T, path string) {
		s := testkit.Serve(t, path)
		for range 20 {
			s.BeginCall("slow", "")
		}
		s.AwaitStderr(`(?s)(asleep.*){20}`)
		if got := s.Call("quick", "").Text; got != "quick" || len(s.Others) != 0 {
			t.Errorf("got %q after %v", got, s.Others)
		}
	})
}

func TestScriptsLoadHoweverTheyWereSaved(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	wide := func(order binary.AppendByteOrder) func(string) string {
		return func(text string) string {
			var data []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + crlf(text))) {
				data = order.AppendUint16(data, unit)
			}
			return string(data)
		}
	}
	savers := map[string]func(string) string{
		"BOM":          func(text string) string { return "\ufeff" + text },
		"CRLF":         crlf,
		"shebang":      func(text string) string { return "#!/usr/bin/env -S mcpscript serve\n" + text },
		"UTF-16LE":     wide(binary.LittleEndian),
		"UTF-16BE":     wide(binary.BigEndian),
		"Windows-1252": func(text string) string { return strings.ReplaceAll(text, "é", "\xe9") },
	}
	for name, source := range map[string]string{
		"tools.star": "def greet(who: str):\n    \"\"\"Say olé.\"\"\"\n    return \"\"\"olé\n\"\"\" + who\nmcp.tool(greet)\n",
		"tools.lua":  "--- Say olé.\n---@param who string\nlocal function greet(who) return [[olé\n]] .. who end\nmcp.tool(greet)\n",
	} {
		for how, save := range savers {
			t.Run(name+"/"+how, func(t *testing.T) {
				t.Parallel()
				s := testkit.Serve(t, testkit.WriteFile(t, name, save(source)))
				var list struct {
					Tools []struct{ Description string }
				}
				if err := json.Unmarshal(s.Request("tools/list", "").Result, &list); err != nil || list.Tools[0].Description != "Say olé." {
					t.Errorf("got %+v, %v", list, err)
				}
				if got := s.Call("greet", `{"who":"x"}`).Text; got != "olé\nx" {
					t.Errorf("got %q", got)
				}
			})
		}
	}
}
