package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// crowdScript has calls that stay open until the file "go" is beside it.
const crowdScript = `
mcp.allow(write = ["."])
kept = store.open()

def wait():
    print("waiting")
    while not fs.exists("go"): time.sleep(0.2)
    return "ok"

def loop():
    print("looping")
    while not fs.exists("go"):
        for i in range(100000): pass
    return "ok"

mcp.tool(wait)
mcp.tool(loop)
mcp.tool(lambda: kept.update("n", lambda n: (n or 0) + 1), name = "count")
`

// A crowd is many open calls that must all succeed.
type crowd struct {
	*testkit.Session
	t      *testing.T
	script string
	ids    []int
}

func newCrowd(t *testing.T, more string, flags ...string) *crowd {
	script := testkit.WriteFile(t, "tools.star", crowdScript+more)
	return &crowd{Session: testkit.Serve(t, append([]string{script, "--timeout", "10m"}, flags...)...), t: t, script: script}
}

func (c *crowd) join(tool string, count int, says string) {
	want := strings.Count(c.Stderr(), says) + count
	for range count {
		c.ids = append(c.ids, c.BeginCall(tool, ""))
	}
	testkit.Eventually(c.t, "the calls to begin", func() bool { return strings.Count(c.Stderr(), says) == want })
}

// cancel gives the server the time in which it would find the call stuck.
func (c *crowd) cancel(id int) {
	cancelCall(c.Session, id)
	time.Sleep(limits.StopWait * 3 / 2)
}

func (c *crowd) release() {
	testkit.Must(c.t, os.WriteFile(filepath.Join(filepath.Dir(c.script), "go"), nil, 0o600))
}

func (c *crowd) expectAnswers() {
	c.release()
	for _, id := range c.ids {
		wantText(c.t, c.Result(id), "ok")
	}
}

func (c *crowd) workerMemory() (total int) {
	for _, worker := range proc(c.Cmd.Process.Pid).children() {
		total += worker.bytes("RssAnon")
	}
	return total
}

func TestCancellingOneOfManyLoopsCostsOnlyThatOne(t *testing.T) {
	t.Setenv("GOMAXPROCS", "1")
	c := newCrowd(t, "")
	c.Call("count", "")
	c.join("loop", 60, "looping")
	c.cancel(c.ids[0])
	c.ids = c.ids[1:]
	c.expectAnswers()
	if wantText(t, c.Call("count", ""), "2"); strings.Contains(c.Stderr(), "worker") {
		t.Error(c.Stderr())
	}
}

func TestCancellingALargeBuiltinCostsNoOtherCall(t *testing.T) {
	for function, input := range map[string]string{
		"yaml.decode": `"- {a: 1, b: [x, y]}\n" * 150000`,
		"json.decode": `"[" + "[1, 2.5, \"some text, of some length\"]," * 700000 + "0]"`,
		"sorted":      `[i * 7919 % 2000003 for i in range(2000000)]`,
	} {
		t.Run(function, func(t *testing.T) {
			skipUnderRace(t, true)
			c := newCrowd(t, fmt.Sprintf("def large():\n    input = %s\n    print('begun')\n    while True: %s(input)\nmcp.tool(large)", input, function))
			c.join("wait", 50, "waiting")
			id := c.BeginCall("large", "")
			c.AwaitStderr("begun")
			c.cancel(id)
			c.expectAnswers()
			if len(c.Others) > 0 {
				t.Errorf("the call had ended by itself: %.500s", c.Others[0].Line)
			}
		})
	}
}

func TestASleepingBranchDoesNotHideOneThatGrows(t *testing.T) {
	skipUnderRace(t, true)
	c := newCrowd(t, `mcp.tool(lambda: parallel(lambda f: f(), [wait, lambda: set(range(1 << 40))]), name = "both", timeout = 0.05)`, "--max-memory", "150MiB")
	if result := c.Call("both", ""); !result.IsError {
		t.Fatal(result.JSON)
	}
	// The work has stopped when the memory has stood still for a second.
	last, since := 0, time.Now()
	testkit.Eventually(t, "the work to stop", func() bool {
		now := c.workerMemory()
		if now > 400<<20 {
			t.Fatalf("the workers hold %d MiB", now>>20)
		}
		if now != last {
			last, since = now, time.Now()
		}
		return time.Since(since) > time.Second
	})
	wantText(t, c.Call("count", ""), "1")
}

func TestSavesDuringCallsKeepWithinTheMemoryLimit(t *testing.T) {
	skipUnderRace(t, true)
	const holder = `
def hold():
    held = ["x" * (1 << 20) + str(i) for i in range(120)]
    return wait() if held else ""
mcp.tool(hold)
`
	c := newCrowd(t, holder, "--max-memory", "200MiB")
	for save := 1; save <= 5; save++ {
		c.join("hold", 1, "waiting")
		saveScript(t, c.script, crowdScript+holder+strings.Repeat("\n", save))
		testkit.Eventually(t, "the reload", func() bool { return strings.Count(c.Stderr(), "mcpscript: reloaded") == save })
		testkit.Eventually(t, "the workers to fit", func() bool { return c.workerMemory() <= 200<<20 })
	}
	c.release()
	for _, id := range c.ids[:4] {
		if result := c.Result(id); !strings.Contains(result.Text, "ran out of memory") {
			t.Error(result.JSON)
		}
	}
	wantText(t, c.Result(c.ids[4]), "ok")
}

func TestPingPassesAFullLoadOfSleepingCalls(t *testing.T) {
	c := newCrowd(t, `mcp.tool(lambda: time.sleep(3600), name = "sleep")`)
	for range limits.RunningRequests + 10 {
		c.BeginCall("sleep", "")
	}
	if pong := c.Request("ping", ""); pong.Error != nil || len(c.Others) > 0 {
		t.Errorf("got %s after %d other messages", pong.Line, len(c.Others))
	}
}

func TestSlowReadersPayForTheirOwnAnswers(t *testing.T) {
	skipUnderRace(t, true)
	const size = 30 << 20
	_, web := testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "tools.star", fmt.Sprintf("mcp.tool(lambda: 'x' * %d, name = 'large')", size)))
	var unread []*testkit.Reply
	for range limits.UnreadResultBytes/size + 2 {
		unread = append(unread, web.Call("large", "{}"))
	}
	if body := web.Call("large", "{}").Expect(http.StatusOK); len(body) < size {
		t.Errorf("the prompt reader got %.500s", body)
	}
	if n, _ := io.Copy(io.Discard, unread[0].Body); n >= size {
		t.Error("the slowest reader kept its answer")
	}
}

// acrossASave begins half of the calls before a save and half after it, then lets all go on at once.
func acrossASave(t *testing.T, s *testkit.Session, script string, calls int, begin func(i int) int) {
	var ids []int
	for i := range calls {
		if ids = append(ids, begin(i)); i == calls/2 {
			s.Request("ping", "")
			saveScript(t, script, testkit.ReadFile(t, script)+"\n")
			s.AwaitStderr("mcpscript: reloaded")
		}
	}
	s.Request("ping", "")
	testkit.Must(t, os.WriteFile(filepath.Join(filepath.Dir(script), "go"), nil, 0o600))
	for _, id := range ids {
		if result := s.Result(id); result.IsError {
			t.Fatal(result.JSON)
		}
	}
}

func TestUpdatesOfAFileAcrossASaveLoseNothing(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, `mcp.tool(lambda: wait() and fs.update("n.txt", lambda text: str(int(text) + 1)), name = "bump")`)
	counter := filepath.Join(filepath.Dir(c.script), "n.txt")
	testkit.Must(t, os.WriteFile(counter, []byte("0"), 0o600))
	acrossASave(t, c.Session, c.script, 400, func(int) int { return c.BeginCall("bump", "") })
	if got := testkit.ReadFile(t, counter); got != "400" {
		t.Errorf("the file says %s", got)
	}
}

func TestEditsOfAFileAcrossASaveLoseNothing(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "filesystem.star", testkit.ReadFile(t, "../../scripts/filesystem.star")+`
def edit_later(n: int):
    while not fs.exists("go"): time.sleep(0.2)
    return edit_file("list.txt", [{"oldText": "open %d." % n, "newText": "done"}])
mcp.tool(edit_later)
`)
	const edits = 100
	var list strings.Builder
	for i := range edits {
		fmt.Fprintf(&list, "open %d.\n", i)
	}
	path := filepath.Join(filepath.Dir(script), "list.txt")
	testkit.Must(t, os.WriteFile(path, []byte(list.String()), 0o600))
	s := testkit.Serve(t, script, "--", filepath.Dir(script))
	acrossASave(t, s, script, edits, func(i int) int { return s.BeginCall("edit_later", fmt.Sprintf(`{"n":%d}`, i)) })
	if got := testkit.ReadFile(t, path); got != strings.Repeat("done\n", edits) {
		t.Errorf("the file says %s", got)
	}
}

func TestAnUpdateThatWillNotStopFreesTheFile(t *testing.T) {
	t.Parallel()
	c := newCrowd(t, `
def deaf(_):
    print("inside")
    nested = [[[[0] * 1000] * 1000] * 1000] * 1000
    return str(nested == nested)
mcp.tool(lambda: fs.update("n.txt", deaf), name = "stuck")
mcp.tool(lambda: print("queueing") or fs.update("n.txt", lambda text: text + "!") or fs.read("n.txt"), name = "append")`)
	testkit.Must(t, os.WriteFile(filepath.Join(filepath.Dir(c.script), "n.txt"), []byte("old"), 0o600))
	id := c.BeginCall("stuck", "")
	c.AwaitStderr("inside")
	waiting := c.BeginCall("append", "")
	c.AwaitStderr("queueing")
	cancelCall(c.Session, id)
	wantText(t, c.Result(waiting), "old!")
}
