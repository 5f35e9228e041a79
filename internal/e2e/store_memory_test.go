package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// saveAndAwait changes the served script, and waits until the new version takes the calls.
func saveAndAwait(t *testing.T, s *testkit.Session, change func(string) string) {
	t.Helper()
	script, reloads := s.Cmd.Args[2], strings.Count(s.Stderr(), "reloaded ")
	testkit.Must(t, os.WriteFile(script, []byte(change(testkit.ReadFile(t, script))), 0o644))
	testkit.Eventually(t, "a reload", func() bool { return strings.Count(s.Stderr(), "reloaded ") > reloads })
}

func TestOldAndNewWorkersUpdateOneStoreInMemory(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "count.star", `
s = store.open()
def add():
    done = 0
    for _ in range(1 << 30):
        if s.get("stop"):
            return done
        s.update("n", lambda n: n + 1, default=0)
        if done == 0:
            print("counting")
        done += 1
        time.sleep(0.001)
def stop():
    s.set("stop", True)
def get():
    return s.get("n")
[mcp.tool(f) for f in [add, stop, get]]`), "--timeout", "10m")
	var calls []int
	for round := range 3 {
		if round > 0 {
			saveAndAwait(t, s, func(text string) string { return text + "\n# saved" })
		}
		calls = append(calls, s.BeginCall("add", ""), s.BeginCall("add", ""))
		testkit.Eventually(t, "both calls", func() bool { return strings.Count(s.Stderr(), "counting") == len(calls) })
	}
	wantText(t, s.Call("stop", ""), "")
	total := 0
	for _, id := range calls {
		var done int
		if _, err := fmt.Sscan(s.Result(id).Text, &done); err != nil {
			t.Fatalf("a call failed: %v\n%s", err, s.Stderr())
		}
		total += done
	}
	wantText(t, s.Call("get", ""), fmt.Sprint(total))
}

func TestAStoreInMemoryGoesByItsVariable(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "two.star", `
a = store.open()
b = store.open()
def put():
    a.set("a", 1)
    b.set("b", 1)
def keys():
    return [a.keys(), b.keys()]
[mcp.tool(f) for f in [put, keys]]`))
	wantText(t, s.Call("put", ""), "")
	saveAndAwait(t, s, func(text string) string {
		return strings.Replace(text, "a = store.open()\nb = store.open()", "c = store.open()\nb = store.open()  # moved\na  = store.open()", 1)
	})
	wantText(t, s.Call("keys", ""), `[["a"],["b"]]`)
	s.AwaitStderr(`two.star:2:\d+: this store in memory is new`)
}

func TestAWorkerThatDiesInAnUpdateLeavesTheStoreAsItWas(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	cmd := exec.Command(testkit.Binary(t), "serve", testkit.WriteFile(t, "die.star", `
s = store.open()
db = sql.open(":memory:")
def fill(text: str):
    return [s.set(str(i), text * 100000) for i in range(60)] and None
def die():
    # This is more than SQLite's cache holds, so pages are overwritten.
    s.update("n", lambda _: [fill("b"), set(range(1 << 40))])
def seen():
    return sorted(set([s.get(key)[::99999] for key in s.keys()]))
[mcp.tool(f) for f in [fill, die, seen]]`), "--max-memory", "250MiB", "--timeout", "10m")
	cmd.Env = append(os.Environ(), "TMPDIR="+temporary, "TMP="+temporary)
	s := testkit.Start(t, cmd)
	defer s.Stop()
	wantText(t, s.Call("fill", `{"text":"a"}`), "")
	testkit.Contains(t, s.Call("die", "").Text, "out of memory")
	wantText(t, s.Call("seen", ""), `["aa"]`)
	s.AwaitStderr("SQL databases in memory of .*die.star were reset")
	s.Stop()
	testkit.Eventually(t, "nothing left behind", func() bool {
		left, err := os.ReadDir(temporary)
		return err == nil && len(left) == 0
	})
}

func TestAnUpdateThatWillNotStopFreesTheStore(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "stuck.star", `
s = store.open()
def stuck():
    s.update("n", lambda _: [print("inside"), max(range(1 << 40))])
def add():
    print("waiting")
    return s.update("n", lambda n: n + 1, default=0)
[mcp.tool(f) for f in [stuck, add]]`), "--timeout", "10m")
	id := s.BeginCall("stuck", "")
	s.AwaitStderr("inside")
	waiting := s.BeginCall("add", "")
	s.AwaitStderr("waiting")
	cancelCall(s, id)
	wantText(t, s.Result(waiting), "1")
}

func TestAFullStoreInMemoryKeepsItsKeys(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "full.star", `
kept = store.open()
def fill(shared: bool):
    s = kept if shared else store.open()
    _, error = catch(lambda: [s.set(str(i), "x" * 10000000) for i in range(100)])
    s.delete("0")
    s.set("again", "x" * 10000000)
    return ["128 MiB" in error, len(s.keys()), len(s.get("12"))]
mcp.tool(fill)`), "--timeout", "10m")
	wantText(t, s.Call("fill", `{"shared":true}`), "[true,13,10000000]")
	wantText(t, s.Call("fill", `{"shared":false}`), "[true,13,10000000]")
}

func TestARemovedStoreStartsAgain(t *testing.T) {
	onDatabases(t, counterStar, counterLua, lasting, func(t *testing.T, database string, serve func() *testkit.Session) {
		remove := func() { testkit.PostgresValue(t, database, "DROP SCHEMA mcpscript_store CASCADE") }
		if filepath.IsAbs(database) {
			if runtime.GOOS == "windows" {
				t.Skip("Windows refuses to remove an open file")
			}
			remove = func() { testkit.Must(t, os.Remove(database)) }
		}
		s := serve()
		wantText(t, s.Call("add", ""), "1")
		remove()
		wantText(t, s.Call("add", ""), "1")
		remove()
		wantText(t, s.Call("keys", ""), "[]")
		s.AwaitStderr("was removed, so the store starts again")
	})
}
