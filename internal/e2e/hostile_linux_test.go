package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sys/unix"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const neighboursStarlark = `
mcp.allow(write = ["counter"])
counts = store.open()

def star_nap(): return time.sleep(0.3) or "ok"
def star_work(): return "ok" if len([i * i for i in range(20000)]) else ""
def star_store(): return counts.update("n", lambda n: (n or 0) + 1) and "ok"
def star_file(): return fs.update("counter", lambda text: str(int(text) + 1)) or "ok"
def star_total(): return str(counts.get("n", 0))
for tool in [star_nap, star_work, star_store, star_file, star_total]: mcp.tool(tool)

def spin(*_):
    while True: pass
def deaf(*_):
    nested = [[[[0] * 1000] * 1000] * 1000] * 1000
    return nested == nested
def again(work):
    while True: work()
def flood():
    while True: mcp.progress(time.now(), message = "x" * 1000)

hostile = {
    "spin": lambda: spin(),
    "deaf": lambda: deaf(),
    "deaf_branch": lambda: parallel(lambda f: f(3600), [time.sleep, deaf]),
    "deaf_in_store": lambda: counts.update("n", deaf),
    "deaf_in_file": lambda: fs.update("counter", deaf),
    "json": lambda: again(lambda: json.decode("[" + "[1, 2.5, \"x\"]," * 300000 + "0]")),
    "yaml": lambda: again(lambda: yaml.decode("- {a: 1, b: [x, y]}\n" * 30000)),
    "sort": lambda: again(lambda: sorted([str(i) for i in range(300000)])),
    "flood": flood,
}
for name, fn in hostile.items(): mcp.tool(fn, name = "star_" + name, timeout = 0.3)
`

const neighboursLua = `
mcp.allow{write = {"counter"}}
local tally = store.open()

local function good(name, fn) mcp.tool(function() fn() return "ok" end, {name = "lua_" .. name}) end
good("nap", function() time.sleep(0.3) end)
good("work", function() local t = {} for i = 1, 20000 do t[i] = i * i end end)
good("store", function() tally:update("n", function(n) return (n or 0) + 1 end) end)
good("file", function() fs.update("counter", function(text) return tostring(tonumber(text) + 1) end) end)
mcp.tool(function() return tostring(tally:get("n", 0)) end, {name = "lua_total"})

local function spin() while true do end end
local function hostile(name, fn)
  mcp.tool(function() while true do fn() end end, {name = "lua_" .. name, timeout = 0.3})
end
hostile("spin", spin)
hostile("spin_in_file", function() fs.update("counter", spin) end)
hostile("json", function() json.decode("[" .. ('[1, 2.5, "x"],'):rep(300000) .. "0]") end)
hostile("pattern", function() string.find(("a"):rep(3000), ".-.-.-b") end)
hostile("re", function() re.findall("a.*b|a", ("a"):rep(20000)) end)
`

var (
	goodTools    = strings.Fields("star_nap star_work star_store star_file lua_nap lua_work lua_store lua_file")
	hostileTools = strings.Fields("star_spin star_deaf star_deaf_branch star_deaf_in_store star_deaf_in_file star_json star_yaml star_sort star_flood " +
		"lua_spin lua_spin_in_file lua_json lua_pattern lua_re")
)

// A neighbourhood is a server whose well-behaved clients have hostile neighbours.
type neighbourhood struct {
	t            testing.TB
	dir          string
	stderr       func() string
	connect      func() *sdk.ClientSession
	acknowledged map[string]*atomic.Int64
}

func newNeighbourhood(t testing.TB, overHTTP, oneCore bool) *neighbourhood {
	skipUnderRace(t, true)
	n := &neighbourhood{t: t, dir: t.TempDir(), acknowledged: map[string]*atomic.Int64{}}
	n.write("counter", "0")
	n.save(0)
	words := []string{testkit.Binary(t), "serve", n.dir}
	if oneCore {
		words = append([]string{testkit.Program(t, "taskset"), "-c", firstCore(t)}, words...)
	}
	open := func(transport sdk.Transport) *sdk.ClientSession {
		session, err := sdk.NewClient(&sdk.Implementation{Name: "neighbour"}, nil).Connect(t.Context(), transport, nil)
		testkit.Must(t, err)
		t.Cleanup(func() { _ = session.Close() })
		return session
	}
	cmd := exec.Command(words[0], words[1:]...)
	if !overHTTP {
		var stderr testkit.LockedBuffer
		cmd.Stderr, n.stderr = &stderr, stderr.String
		only := open(&sdk.CommandTransport{Command: cmd})
		n.connect = func() *sdk.ClientSession { return only }
		return n
	}
	cmd.Args, cmd.Env = append(cmd.Args, "--http", ":0"), append(os.Environ(), "MCPSCRIPT_TOKEN=")
	server := testkit.Start(t, cmd)
	t.Cleanup(server.Stop)
	server.AwaitStderr(`serving http://\S+\n`)
	url := regexp.MustCompile(`http://\S+`).FindString(server.Stderr())
	n.stderr = server.Stderr
	n.connect = func() *sdk.ClientSession {
		return open(&sdk.StreamableClientTransport{Endpoint: url, HTTPClient: testkit.NewEndpoint(t, url).Client})
	}
	return n
}

func firstCore(t testing.TB) string {
	var allowed unix.CPUSet
	testkit.Must(t, unix.SchedGetaffinity(0, &allowed))
	core := 0
	for !allowed.IsSet(core) {
		core++
	}
	return strconv.Itoa(core)
}

func (n *neighbourhood) write(name, text string) {
	path := filepath.Join(n.dir, name)
	testkit.Must(n.t, os.WriteFile(path+".new", []byte(text), 0o600))
	testkit.Must(n.t, os.Rename(path+".new", path))
}

func (n *neighbourhood) save(version int) {
	n.write("a.star", fmt.Sprintf("%s# %d\n", neighboursStarlark, version))
	n.write("b.lua", fmt.Sprintf("%s-- %d\n", neighboursLua, version))
}

func textOfCall(ctx context.Context, client *sdk.ClientSession, tool string) string {
	ctx, cancel := context.WithTimeout(ctx, testkit.Patience)
	defer cancel()
	result, err := client.CallTool(ctx, &sdk.CallToolParams{Name: tool, Meta: sdk.Meta{"progressToken": tool}})
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	for _, block := range result.Content {
		text.WriteString(block.(*sdk.TextContent).Text)
	}
	return text.String()
}

// behave calls one tool until told to stop, and counts the answers.
func (n *neighbourhood) behave(client *sdk.ClientSession, tool string, stop *atomic.Bool) {
	for ; !stop.Load() && !n.t.Failed(); time.Sleep(10 * time.Millisecond) {
		if text := textOfCall(n.t.Context(), client, tool); text != "ok" {
			n.t.Errorf("%s: %.500s", tool, text)
		}
		n.acknowledged[tool].Add(1)
	}
}

// misbehave lets a call time out, or cancels it after a while.
func (n *neighbourhood) misbehave(client *sdk.ClientSession, tool string, cancelAfter time.Duration) {
	ctx, cancel := context.WithCancel(n.t.Context())
	defer cancel()
	if cancelAfter > 0 {
		defer time.AfterFunc(cancelAfter, cancel).Stop()
	}
	if text := textOfCall(ctx, client, tool); ctx.Err() == nil && !strings.Contains(text, "timed out after 300ms") {
		n.t.Errorf("%s: %.500s", tool, text)
	}
}

// run has each hostile tool time out and be cancelled in each round, while the scripts are saved.
func (n *neighbourhood) run(rounds int) {
	var stop atomic.Bool
	var good sync.WaitGroup
	for _, tool := range goodTools {
		n.acknowledged[tool] = new(atomic.Int64)
	}
	for _, tool := range goodTools {
		client := n.connect()
		good.Go(func() { n.behave(client, tool, &stop) })
	}
	random, neighbours := rand.New(rand.NewPCG(1, 2)), []*sdk.ClientSession{n.connect(), n.connect()}
	for round := 0; round < rounds && !n.t.Failed(); round++ {
		for i, pick := range random.Perm(len(hostileTools)) {
			var both sync.WaitGroup
			cancelAfter := time.Duration(20+random.IntN(200)) * time.Millisecond
			both.Go(func() { n.misbehave(neighbours[0], hostileTools[pick], 0) })
			both.Go(func() { n.misbehave(neighbours[1], hostileTools[pick], cancelAfter) })
			if both.Wait(); i%2 == 0 {
				n.save(round*len(hostileTools) + i + 1)
			}
		}
		// With no save to take it away, a stuck call has to have its worker replaced.
		for before, start := n.count("restarted the worker"), time.Now(); n.count("restarted the worker") == before && !n.t.Failed(); {
			n.misbehave(neighbours[0], "star_deaf", 0)
			if time.Sleep(3 * time.Second); time.Since(start) > testkit.Patience {
				n.t.Error("no worker was replaced")
			}
		}
	}
	stop.Store(true)
	good.Wait()
	n.checkCounters(neighbours[0])
}

func (n *neighbourhood) count(line string) int { return strings.Count(n.stderr(), "mcpscript: "+line) }

func (n *neighbourhood) checkCounters(client *sdk.ClientSession) {
	file, err := os.ReadFile(filepath.Join(n.dir, "counter"))
	testkit.Must(n.t, err)
	answers := func(tool string) int64 { return n.acknowledged[tool].Load() }
	got := fmt.Sprintln(textOfCall(n.t.Context(), client, "star_total"), textOfCall(n.t.Context(), client, "lua_total"), string(file))
	if want := fmt.Sprintln(answers("star_store"), answers("lua_store"), answers("star_file")+answers("lua_file")); got != want {
		n.t.Errorf("the two stores and the file count %s, but the acknowledged increments are %s", got, want)
	}
	var calls int64
	for _, tool := range goodTools {
		if calls += answers(tool); answers(tool) < 2 {
			n.t.Errorf("%s was hardly called", tool)
		}
	}
	if n.t.Logf("%d well-behaved calls, %d reloads, %d restarts", calls, n.count("reloaded"), n.count("restarted")); n.count("reloaded") == 0 {
		n.t.Error("no save was loaded")
	}
	if n.t.Failed() {
		n.t.Logf("stderr:\n%.8000s", n.stderr())
	}
}

func TestHostileNeighbours(t *testing.T) {
	t.Run("stdio on all cores", func(t *testing.T) { newNeighbourhood(t, false, false).run(1) })
	t.Run("HTTP on one core", func(t *testing.T) { newNeighbourhood(t, true, true).run(1) })
}

func BenchmarkHostileSoak(b *testing.B) {
	for b.Loop() {
		newNeighbourhood(b, false, true).run(3)
		newNeighbourhood(b, true, false).run(3)
	}
}
