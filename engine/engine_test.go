package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/engine"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func newEngine(t *testing.T, dir, source string) *engine.Engine {
	t.Helper()
	path := filepath.Join(dir, "s.star")
	testkit.Must(t, os.WriteFile(path, []byte(source), 0o600))
	e := engine.New(engine.Config{Paths: []string{path}}, nil)
	t.Cleanup(e.Close)
	return e
}

func call(t *testing.T, e *engine.Engine) string {
	outcome := e.Run(t.Context(), &engine.Request{Method: engine.CallTool, Name: "f"}, nil)
	if outcome.Failure != nil {
		return outcome.Failure.Message
	}
	return string(outcome.Result)
}

func TestANilStderrAndASecondLoad(t *testing.T) {
	e := newEngine(t, t.TempDir(), "print('loading')\n@mcp.tool\ndef f():\n  log.info('called')\n  return 'done'\n")
	testkit.Must(t, e.Load(t.Context()))
	testkit.Contains(t, fmt.Sprint(e.Load(t.Context())), "already called", "engine.New")
	testkit.Contains(t, call(t, e), "done")
}

func TestCloseReleasesDatabases(t *testing.T) {
	const opens = `mcp.allow(write=["."])
db, pinned, kept, memory = sql.open("a.db"), sql.open("b.db"), store.open("c.db"), store.open()
pinned.exec("create temp table t (n)")
@mcp.tool
def f():
  sql.open("d.db").query("select 1")
  kept.set("k", 1)
  memory.set("k", "done")
  return memory.get("k")
`
	dir, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	isOpen := func() bool {
		links, _ := filepath.Glob("/proc/self/fd/*")
		for _, link := range links {
			if target, _ := os.Readlink(link); strings.HasPrefix(target, dir) {
				return true
			}
		}
		return false
	}
	e := newEngine(t, dir, opens)
	testkit.Must(t, e.Load(t.Context()))
	e.Replaced()
	testkit.Contains(t, call(t, e), "done")
	if !isOpen() {
		t.Skip("this system does not list open files")
	}
	e.Close()
	testkit.Eventually(t, "the files are closed", func() bool { return !isOpen() })
	testkit.Contains(t, call(t, e), "there is no tool")

	e = newEngine(t, dir, opens+"fail('on purpose')\n")
	testkit.Contains(t, fmt.Sprint(e.Load(t.Context())), "on purpose")
	e.Close()
	testkit.Eventually(t, "the files of a failed load are closed", func() bool { return !isOpen() })
}
