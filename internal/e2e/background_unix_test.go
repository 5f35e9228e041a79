//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const programsStar = `
mcp.allow(run=["sh"], read=["."])
key = mcp.setting("LEAKY_KEY", default="", secret=True)
def start(line: str): return exec.start(["sh", "-c", line]).id
def read(id: str): return exec.find(id).read(timeout=60)
def write(id: str, text: str): return exec.find(id).write(text)
def wait(id: str, seconds: float): return [exec.find(id).wait(timeout=seconds), exec.find(id).running]
def stop(id: str): return exec.find(id).stop()
def linger():
    print("lingering")
    time.sleep(600)
def count(line: str):
    size = [0]
    def add(text): size[0] += len(text)
    return [exec.run(["sh", "-c", line], on_line=add).code, size[0]]
for tool in [start, read, write, wait, stop, linger, count]: mcp.tool(tool, timeout=600)
`

const programsLua = `
mcp.allow({run = {"sh"}, read = {"."}})
local key = mcp.setting("LEAKY_KEY", {default = "", secret = true})
local function tool(name, fn) mcp.tool(fn, {name = name, timeout = 600}) end
tool("start", function(line) return exec.start({"sh", "-c", line}).id end)
tool("read", function(id) return exec.find(id):read({timeout = 60}) end)
tool("write", function(id, text) return exec.find(id):write(text) end)
---@param seconds number
local function wait(id, seconds) return {exec.find(id):wait({timeout = seconds}) or json.null, exec.find(id).running} end
tool("wait", wait)
tool("stop", function(id) return exec.find(id):stop() end)
tool("linger", function() print("lingering") time.sleep(600) end)
tool("count", function(line)
  local size = 0
  local code = exec.run({"sh", "-c", line}, {on_line = function(text) size = size + #text end}).code
  return {code, size}
end)
`

// startShell returns a function that calls a tool on the new process.
func startShell(s *testkit.Session, line string) func(tool, more string) testkit.Result {
	id := s.Call("start", fmt.Sprintf(`{"line":%q}`, line)).Text
	return func(tool, more string) testkit.Result { return s.Call(tool, fmt.Sprintf(`{"id":%q%s}`, id, more)) }
}

func awaitGone(t *testing.T, pid string) {
	t.Helper()
	number, err := strconv.Atoi(strings.TrimSpace(pid))
	testkit.Must(t, err)
	testkit.Eventually(t, "a program to end", func() bool {
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", number)) // a container may have nobody to reap it
		return syscall.Kill(number, 0) != nil || strings.Contains(string(state), ") Z")
	})
}

func TestAProcessBetweenCalls(t *testing.T) {
	inBothLanguages(t, programsStar, programsLua, func(t *testing.T, path string) {
		s := serveWithSettings(t, path, "LEAKY_KEY=wombat7-quokka9")
		p := startShell(s, `printf 'key wombat7'; read more; printf '%s\n' "-$more" >&2; read last; exit 3`)
		wantAnswer(t, p("read", ""), "key ") // the rest may be the start of the secret
		wantAnswer(t, p("wait", `,"seconds":0`), "[null,true]")
		p("write", `,"text":"quokka9\n"`)
		wantAnswer(t, p("read", ""), "[LEAKY_KEY]\n")
		p("write", `,"text":"\n"`)
		wantAnswer(t, p("wait", `,"seconds":60`), "[3,false]")
		testkit.Contains(t, p("write", `,"text":"late"`).Text, "has ended")

		deaf := startShell(s, `trap '' TERM; sleep 600 & echo $!; wait`)
		grandchild := deaf("read", "").Text
		wantAnswer(t, deaf("stop", ""), "-9")
		awaitGone(t, grandchild)

		chatty := startShell(s, `yes | head -c 5000000; echo end`)
		chatty("wait", `,"seconds":60`)
		testkit.Contains(t, chatty("read", "").Text, "bytes of output were dropped", "y\nend\n")
	})
}

func TestOnLineTakesMoreOutputThanTheWorkerCouldHold(t *testing.T) {
	inBothLanguages(t, programsStar, programsLua, func(t *testing.T, path string) {
		skipUnderRace(t, true)
		s := testkit.Serve(t, path, "--max-memory", "128MiB")
		wantAnswer(t, s.Call("count", `{"line":"yes `+strings.Repeat("x", 9999)+` | head -n 30000"}`), "[0,299970000]")
	})
}

func TestAReloadEndsProcessesThatNoCallIsUsing(t *testing.T) {
	inBothLanguages(t, programsStar, programsLua, func(t *testing.T, path string) {
		s := testkit.Serve(t, path)
		idle := startShell(s, `echo $$; exec sleep 600`)
		idlePID := idle("read", "").Text
		busy := s.Call("start", `{"line":"echo $$; until [ -f go ]; do sleep 0.05; done; echo finished; exec sleep 600"}`).Text
		busyPID := s.Call("read", fmt.Sprintf(`{"id":%q}`, busy)).Text
		reading := s.BeginCall("read", fmt.Sprintf(`{"id":%q}`, busy))
		s.BeginCall("linger", "") // keeps the old worker alive
		s.AwaitStderr("lingering")
		saveScript(t, path, testkit.ReadFile(t, path)+"\n")
		awaitGone(t, idlePID)
		writeBeside(t, path, "go", "")
		wantAnswer(t, s.Result(reading), "finished\n")
		awaitGone(t, busyPID)
		testkit.Contains(t, idle("read", "").Text, "there is no process", "start it again")
	})
}

func TestATopLevelProcessRunsOnceForEachVersionThatIsServed(t *testing.T) {
	t.Parallel()
	const script = `mcp.allow(run=["sh"])` + "\n" + `exec.start(["sh", "-c", "echo $$ >> pids; exec sleep 600"])` + "\n"
	path := testkit.WriteFile(t, "tools.star", script)
	pids := func() []string {
		text, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "pids")) // missing until one has started
		return strings.Fields(string(text))
	}
	testkit.Must(t, exec.Command(testkit.Binary(t), "check", path).Run())
	s := testkit.Serve(t, path)
	testkit.Eventually(t, "the first", func() bool { return len(pids()) > 0 })
	saveScript(t, path, script+"fail('broken')")
	s.AwaitStderr("last good version")
	saveScript(t, path, script+"\n")
	testkit.Eventually(t, "the second", func() bool { return len(pids()) > 1 })
	awaitGone(t, pids()[0])
	s.Close()
	if awaitGone(t, pids()[1]); len(pids()) != 2 {
		t.Errorf("started %v", pids())
	}
}
