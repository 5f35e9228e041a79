package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// Each run outlasts the period, and writes when it starts and ends.
func TestATimerNeverRunsBesideItselfOrItsSuccessor(t *testing.T) {
	inBothLanguages(t, `
mcp.allow(write=["runs"])
def tick():
    fs.append("runs", "<v0")
    time.sleep(0.05)
    fs.append("runs", ">")
mcp.every(0.01, tick)
mcp.tool(lambda: time.sleep(0.2), name="nap")`, `
mcp.allow({write = {"runs"}})
mcp.every(0.01, function()
  fs.append("runs", "<v0")
  time.sleep(0.05)
  fs.append("runs", ">")
end)
mcp.tool(function() time.sleep(0.2) end, {name = "nap"})`, func(t *testing.T, path string) {
		runs := func() string {
			text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "runs")) // missing until the first
			return string(text)
		}
		tests := writeBeside(t, path, "tools_test"+filepath.Ext(path), map[string]string{
			".star": `def test_nap(): test.call("nap")`, ".lua": `function test_nap() test.call("nap") end`,
		}[filepath.Ext(path)])
		for _, args := range [][]string{{"call", path, "nap"}, {"test", tests}} {
			if out, err := exec.Command(testkit.Binary(t), args...).CombinedOutput(); err != nil || runs() != "" {
				t.Fatalf("under %s: %v, %s, runs %q", args[0], err, out, runs())
			}
		}
		s, source := testkit.Serve(t, path), testkit.ReadFile(t, path)
		for version := range 3 {
			name := fmt.Sprint("v", version)
			if version > 0 {
				saveScript(t, path, strings.ReplaceAll(source, "v0", name))
			}
			testkit.Eventually(t, "runs of "+name, func() bool { return strings.Count(runs(), name) > 2 })
		}
		s.Close()
		if !regexp.MustCompile(`^(<v0>)+(<v1>)+(<v2>)+(<v2)?$`).MatchString(runs()) {
			t.Errorf("the runs were %s", runs())
		}
	})
}

func TestATimerThatFailsSaysSoAndRunsAgain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ body, says string }{
		"error":    {"1 // 0", `tools\.star:2:\d+: .*division by zero`},
		"timeout":  {"time.sleep(600)", `timed out`},
		"question": {`mcp.sample("hi")`, `mcp\.sample`},
		"memory":   {`[str(i) * 9999999 for i in range(999)]`, `out of memory`},
	} {
		t.Run(name, func(t *testing.T) {
			timeout := "60s"
			if name == "timeout" {
				timeout = "2s"
			}
			skipUnderRace(t, name == "memory")
			t.Parallel()
			s := testkit.Serve(t, testkit.WriteFile(t, "tools.star", "\nmcp.every(0.05, lambda: "+c.body+")"), "--timeout", timeout, "--max-memory", "200MiB")
			s.AwaitStderr(`(tools\.star timer 1 failed, and will run again: .*` + c.says + `(?s:.*)){2}`)
		})
	}
}

func TestAWatchLosesNoChange(t *testing.T) {
	inBothLanguages(t, `
mcp.allow(read=["in"])
def see(paths):
    if fs.exists("in/bad"): fail("cannot cope")
    print("saw", " ".join(paths))
fs.watch("in", see, recursive=True)`, `
mcp.allow({read = {"in"}})
fs.watch("in", function(paths)
  if fs.exists("in/bad") then error("cannot cope") end
  print("saw " .. table.concat(paths, " "))
end, {recursive = true})`, func(t *testing.T, path string) {
		s := testkit.Serve(t, path)
		s.Request("tools/list", "")
		writeBeside(t, path, "in/deep/a", "")
		s.AwaitStderr(`saw .*in/deep/a$`)
		bad := writeBeside(t, path, "in/bad", "")
		writeBeside(t, path, "in/b", "")
		s.AwaitStderr(`will run again: .*cannot cope`)
		testkit.Must(t, os.Remove(bad))
		s.AwaitStderr(`saw in/b in/bad$`)
		// The new version first looks after the file has come.
		writeBeside(t, path, "in/c", "")
		saveScript(t, path, testkit.ReadFile(t, path)+"\n")
		s.AwaitStderr(`saw in(/c)?$`)
	})
}
