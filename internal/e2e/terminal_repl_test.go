//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func (s *terminal) enter(keys string) {
	s.t.Helper()
	s.see(">>> ")
	s.press(keys)
}

func TestReplOnATerminal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, spin string }{
		"tools.star": {"answer_to_all = 42\n", "while True: n += print('spin' + 'ning') or time.sleep(600)"},
		"tools.lua":  {"local answer_to_all = 42\n", "print('spin' .. 'ning') while true do end"},
	} {
		t.Run(name, func(t *testing.T) {
			script := testkit.WriteFile(t, name, c.script)
			s := startOnTerminal(t, nil, "repl", script)
			s.enter("n = answer_t\t + 1\r")
			s.enter("given up\x03")
			s.see("\n")
			s.enter(c.spin + "\r")
			s.see("spinning")
			s.press("\x03")
			s.see("interrupted")
			s.enter("json.enc\t(n)\r")
			s.see(`"43"`)
			s.enter("\x1b[A\r") // the same line again
			s.see(`"43"`)
			s.enter("mcp.sample('Name' \t)\r")
			s.see("Name")
			s.see("\n")
			s.see("Name")
			s.press("soup\n")
			s.see(`"soup"`)

			testkit.Must(t, os.WriteFile(script, []byte("answer_to_all = 6 * 9\n"), 0o600))
			s.see("variables that you have set here are gone")
			s.enter("answer_to_all\r")
			s.see("54")
			s.enter("\x04")
			s.exits(0)
		})
	}
}

func TestWatchRunsTestsOnEachSave(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save := func(name, text string) { testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	save("_lib.star", "N = 1\n")
	save("tools.star", "load('_lib.star', 'N')\nmcp.tool(lambda: N, name = 'n')\n")
	save("tools_test.star", "def test_n():\n    test.equal(test.call('n').text, '2')\n")
	s := startOnTerminal(t, nil, "test", "--watch", dir)
	s.see("0 passed, 1 failed")
	save("_lib.star", "N = 2\n")
	s.see("1 passed, 0 failed")
	save("more.lua", "mcp.tool(function() return 1 end, {name = 'one'})\n")
	save("more_test.lua", "function test_one() test.call('one') end\n")
	s.see("2 passed, 0 failed")
	s.press("\x03")
	s.exits(0)
}

func TestWatchSeesWhatIsLoadedFromElsewhere(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Must(t, os.Mkdir(filepath.Join(dir, "server"), 0o700))
	save := func(name, text string) { testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	save("want.star", "WANT = '3'\n")
	save("server/page.html", "<p>first")
	save("server/tools.star", "mcp.allow(read = ['..'])\nload('../lib.star', 'N')\nmcp.tool(lambda: N, name = 'n', view = 'page.html')\n")
	save("server/tools_test.star", `mcp.allow(read = ["..", "."])
load("../want.star", "WANT")
def test_n():
    test.equal(test.call("n").text, WANT)
    test.contains(test.read("ui://mcpscript/tools/n")["text"], "second")
`)
	s := startOnTerminal(t, nil, "test", "--watch", filepath.Join(dir, "server"))
	s.see("cannot load ../lib.star")
	save("lib.star", "N = 'from the library'\n")
	s.see("from the library")
	save("want.star", "WANT = 'from the library'\n")
	s.see("second")
	save("server/page.html", "<p>second")
	s.see("1 passed, 0 failed")
	s.press("\x03")
	s.exits(0)
}
