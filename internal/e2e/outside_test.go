package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func jsonOf(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func wantResult(t *testing.T, got testkit.Result, isError bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got.IsError != isError || !strings.Contains(got.Text, part) {
			t.Errorf("got %.600s\nwant isError=%v and %q", got.JSON, isError, part)
		}
	}
}

func TestARequestLetsOtherCallsRun(t *testing.T) {
	inBothLanguages(t, `
mcp.allow(net=["127.0.0.1"])
mcp.tool(lambda url: http.post(url, json={"n": 1}, headers={"X-Key": "k"}).json(), name="post")
`, `
mcp.allow({net = {"127.0.0.1"}})
mcp.tool(function(url) return http.post(url, {json = {n = 1}, headers = {["X-Key"] = "k"}}):json() end, {name = "post"})
`, func(t *testing.T, path string) {
		meeting := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			select {
			case meeting <- struct{}{}:
			case <-meeting:
			case <-r.Context().Done():
			}
			_, _ = fmt.Fprintf(w, `{"z":%s,"key":%q,"a":[]}`, body, r.Header.Get("X-Key"))
		}))
		t.Cleanup(server.Close)
		s := testkit.Serve(t, path)
		args := jsonOf(map[string]string{"url": server.URL})
		for _, id := range []int{s.BeginCall("post", args), s.BeginCall("post", args)} {
			wantResult(t, s.Result(id), false, `{"z":{"n":1},"key":"k","a":[]}`)
		}
	})
}

func TestProgramsAsHostsStartThem(t *testing.T) {
	testkit.Program(t, "sh")
	inBothLanguages(t, `
mcp.allow(run=["sh", "absent"])
def run(argv: list[str]):
    return exec.run(argv)
mcp.tool(run)
mcp.tool(run, name="hurry", timeout=0.3)
`, `
mcp.allow({run = {"sh", "absent"}})
---@param argv string[]
local function run(argv) return exec.run(argv) end
mcp.tool(run)
mcp.tool(run, {name = "hurry", timeout = 0.3})
`, func(t *testing.T, path string) {
		cmd := exec.Command(testkit.Binary(t), "serve", path)
		cmd.Dir, cmd.Env = "/", []string{"PATH=/usr/bin:/bin"}
		s := testkit.Start(t, cmd)
		defer s.Stop()
		sh := func(command string) int {
			return s.BeginCall("run", jsonOf(map[string][]string{"argv": {"sh", "-c", command}}))
		}
		cat, next := sh("cat"), sh("ls")
		wantResult(t, s.Result(cat), false, `{"code":0,"stdout":"","stderr":""}`)
		wantResult(t, s.Result(next), false, filepath.Base(path))
		wantResult(t, s.Result(sh(`printf 'caf\351'`)), false, `"café"`)
		wantResult(t, s.Call("hurry", `{"argv":["sh","-c","sleep 3600 & sleep 3600"]}`), true, "timeout")
		wantResult(t, s.Call("run", `{"argv":["absent"]}`), true, "absent was not found in PATH=/usr/bin:/bin")
	})
}

func TestAGrantOfEverythingDoesNotReachTheStream(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it names files in /proc")
	}
	inBothLanguages(t, `
mcp.allow(write=["/"])
def attempt(path: str):
    return [catch(fs.append, path, "junk\n")[1], catch(fs.write, path, "junk\n")[1], catch(fs.read, path)[1]]
mcp.tool(attempt)
`, `
mcp.allow({write = {"/"}})
local function attempt(path)
  local function why(...) return (select(2, pcall(function(f, ...) return assert(f(...)) end, ...))) end
  return {why(io.open, path, "a"), why(fs.write, path, "junk\n"), why(io.open, path)}
end
mcp.tool(attempt)
`, func(t *testing.T, path string) {
		out, err := os.Create(filepath.Join(t.TempDir(), "out.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = out.Close() }()
		cmd := exec.Command(testkit.Binary(t), "serve", path)
		cmd.Stdout = out
		stdin, _ := cmd.StdinPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		server := fmt.Sprintf("/proc/%d/", cmd.Process.Pid)
		targets := []string{out.Name(), "/dev/stdout", server + "fd/0", server + "fd/1", server + "mem", server + "environ", "/proc/self/fd/0", "/dev/fd/2"}
		for i, target := range targets {
			_, _ = fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"attempt","arguments":{"path":%q}}}`+"\n", i, target)
		}
		_ = stdin.Close()
		if err := cmd.Wait(); err != nil {
			t.Fatal(err)
		}
		output, _ := os.ReadFile(out.Name())
		if strings.Count(string(output), "no grant allows this") != 3*len(targets) || strings.Contains(string(output), "junk") {
			t.Errorf("not every attempt was refused:\n%s", output)
		}
	})
}
