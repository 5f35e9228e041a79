package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// A proc is a process, seen through /proc.
type proc int

func (p proc) read(name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p, name)) // empty once it is gone
	return string(text)
}

// status returns the first word of a field.
func (p proc) status(field string) string {
	_, rest, _ := strings.Cut(p.read("status"), "\n"+field+":")
	return append(strings.Fields(rest), "")[0]
}

func (p proc) bytes(field string) int {
	kibibytes, _ := strconv.Atoi(p.status(field))
	return kibibytes << 10
}

func (p proc) gone() bool { return slices.Contains([]string{"", "Z", "X"}, p.status("State")) }

func (p proc) signal(signal syscall.Signal) { _ = syscall.Kill(int(p), signal) }

func (p proc) children() (children []proc) {
	all, _ := os.ReadDir("/proc")
	for _, entry := range all {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && proc(pid).status("PPid") == fmt.Sprint(p) {
			children = append(children, proc(pid))
		}
	}
	return children
}

func (p proc) descendants() (all []proc) {
	for _, child := range p.children() {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

func (p proc) openFiles() (targets []string) {
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p))
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}

func (p proc) onlyChild(t testing.TB) proc {
	t.Helper()
	var children []proc
	testkit.Eventually(t, "one worker", func() bool { children = p.children(); return len(children) == 1 })
	return children[0]
}

const unruly = `
mcp.allow(run = ["sh"])
def ping(): return "pong"
def shell(line: str): return exec.run(["sh", "-c", line]).stdout
def deaf():
    print("spinning")
    nested = [[[[0] * 1000] * 1000] * 1000] * 1000
    return nested == nested
def chatter():
    while True: print("chatter")
def flood():
    line = "x" * 9999
    for i in range(100000): print(line)
    return "done"
for tool in [ping, shell, deaf, chatter, flood]: mcp.tool(tool)
`

func serveUnruly(t *testing.T) (s *testkit.Session, server, worker proc) {
	t.Parallel()
	s = testkit.Serve(t, testkit.WriteFile(t, "unruly.star", unruly), "--max-memory", "256MiB", "--timeout", "10m")
	s.Call("ping", "")
	server = proc(s.Cmd.Process.Pid)
	return s, server, server.onlyChild(t)
}

func TestNothingOutlivesTheServerOrItsWorker(t *testing.T) {
	for name, end := range map[string]func(s *testkit.Session, server, worker proc){
		"EOF":         func(s *testkit.Session, _, _ proc) { _ = s.Stdin.Close() },
		"SIGTERM":     func(_ *testkit.Session, server, _ proc) { server.signal(syscall.SIGTERM) },
		"kill server": func(_ *testkit.Session, server, _ proc) { server.signal(syscall.SIGKILL) },
		"kill worker": func(_ *testkit.Session, _, worker proc) { worker.signal(syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			s, server, worker := serveUnruly(t)
			s.BeginCall("shell", `{"line":"trap '' TERM HUP; sleep 200 & sleep 200 & wait"}`)
			s.BeginCall("deaf", "")
			s.AwaitStderr("spinning")
			s.BeginCall("chatter", "")
			var family []proc
			testkit.Eventually(t, "a shell with two children", func() bool { family = server.descendants(); return len(family) == 4 })
			end(s, server, worker)
			for _, p := range family {
				testkit.Eventually(t, "the end of "+p.read("cmdline"), p.gone)
			}
		})
	}
}

func TestAProgramEndsWhenBothAreKilledAtOnce(t *testing.T) {
	s, server, worker := serveUnruly(t)
	s.BeginCall("shell", `{"line":"exec sleep 200"}`)
	var program proc
	testkit.Eventually(t, "the program", func() bool { program = worker.onlyChild(t); return program.read("comm") == "sleep\n" })
	server.signal(syscall.SIGSTOP)
	worker.signal(syscall.SIGKILL)
	server.signal(syscall.SIGKILL)
	testkit.Eventually(t, "the end of the program", program.gone)
}

func TestUnreadRequestsDoNotGrowTheServer(t *testing.T) {
	skipUnderRace(t, true)
	p := servePiped(t)
	// The server stops reading, so only closing the pipe ends the write.
	stall := time.AfterFunc(5*time.Second, func() { _ = p.in.Close() })
	defer stall.Stop()
	p.sendAdds(1_000_000)
	if peak := proc(p.cmd.Process.Pid).bytes("VmHWM"); peak == 0 || peak > 128<<20 {
		t.Errorf("the server grew to %d MiB", peak>>20)
	}
}

func TestTheWorkerAndItsProgramsHoldNothingOfTheirParents(t *testing.T) {
	s, server, worker := serveUnruly(t)
	link := func(p proc, fd int) string {
		target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", p, fd))
		return target
	}
	for fd := range 3 {
		if slices.Contains(worker.openFiles(), link(server, fd)) {
			t.Errorf("the worker holds the server's descriptor %d", fd)
		}
	}
	if link(worker, 0) != os.DevNull || link(worker, 1) != link(worker, 2) || worker.read("comm") != server.read("comm") {
		t.Errorf("the worker %q has %v", worker.read("comm"), worker.openFiles())
	}
	for file := range strings.Lines(s.Call("shell", `{"line":"for fd in 3 4 5 6 7 8 9; do readlink /proc/$$/fd/$fd; done"}`).Text) {
		t.Errorf("a program inherited %s", file)
	}
	dataLimit := func(limits string) string {
		_, rest, _ := strings.Cut(limits, "Max data size")
		return strings.Fields(rest)[0]
	}
	ofProgram, ofServer := dataLimit(s.Call("shell", `{"line":"cat /proc/self/limits"}`).Text), dataLimit(server.read("limits"))
	if ofWorker := dataLimit(worker.read("limits")); ofProgram != ofServer || ofWorker == "unlimited" {
		t.Errorf("data limits: server %s, worker %s, program %s", ofServer, ofWorker, ofProgram)
	}
}

func TestACallThatItsWorkerNeverReadGoesToTheNext(t *testing.T) {
	s, _, worker := serveUnruly(t)
	worker.signal(syscall.SIGSTOP)
	testkit.Eventually(t, "the worker to stop", func() bool {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", worker))
		return !slices.ContainsFunc(threads, func(thread os.DirEntry) bool {
			id, _ := strconv.Atoi(thread.Name())
			return proc(id).status("State") != "T"
		})
	})
	id := s.BeginCall("ping", "")
	s.Request("tools/list", "")
	worker.signal(syscall.SIGKILL)
	if result := s.Result(id); result.Text != "pong" {
		t.Errorf("got %s", result.JSON)
	}
}

func TestACancelledCallStopsUsingTheCPU(t *testing.T) {
	s, _, worker := serveUnruly(t)
	id := s.BeginCall("deaf", "")
	s.AwaitStderr("spinning")
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
	testkit.Eventually(t, "the spinning worker to end", worker.gone)
	if result := s.Call("ping", ""); result.Text != "pong" || len(s.Others) > 0 {
		t.Errorf("got %s and %v", result.JSON, s.Others)
	}
}

func TestAWorkerRestartsFromTheRunningProgram(t *testing.T) {
	program, err := os.ReadFile(testkit.Binary(t))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "mcpscript")
	// A fork while the file is open for writing would make it "busy".
	syscall.ForkLock.RLock()
	err = os.WriteFile(path, program, 0o700)
	if syscall.ForkLock.RUnlock(); err != nil {
		t.Fatal(err)
	}
	s := testkit.Start(t, exec.Command(path, "serve", testkit.WriteFile(t, "unruly.star", unruly)))
	defer s.Stop()
	s.Call("ping", "")
	if err := os.Rename(testkit.WriteFile(t, "upgrade", "not the same program"), path); err != nil {
		t.Fatal(err)
	}
	proc(s.Cmd.Process.Pid).onlyChild(t).signal(syscall.SIGKILL)
	s.AwaitStderr("restarted")
	if result := s.Call("ping", ""); result.Text != "pong" {
		t.Errorf("got %s", result.JSON)
	}
}

func TestAGigabyteOnAnUnreadStderrStopsNothing(t *testing.T) {
	skipUnderRace(t, true)
	unread, stderr, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = unread.Close(), stderr.Close() }()
	cmd := exec.Command(testkit.Binary(t), "serve", testkit.WriteFile(t, "unruly.star", unruly), "--max-memory", "64MiB")
	cmd.Stderr = stderr
	s := testkit.Start(t, cmd)
	defer s.Stop()
	if got := s.Call("flood", "").Text + " " + s.Call("ping", "").Text; got != "done pong" {
		t.Errorf("got %s", got)
	}
	if peak := proc(cmd.Process.Pid).bytes("VmHWM"); peak > 100<<20 {
		t.Errorf("the server grew to %d MiB", peak>>20)
	}
	if code := s.Close(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	start := make([]byte, 100)
	if _, err := unread.Read(start); err != nil || !bytes.Contains(start, []byte("xxx")) {
		t.Errorf("stderr starts with %q, %v", start, err)
	}
}
