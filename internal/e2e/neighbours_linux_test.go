package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestLuasGlobalsOutliveACallCancelledInABuiltin(t *testing.T) {
	for name, body := range map[string]string{
		"re.findall": `re.findall("a.*b|a", text)`,
		"re.sub":     `re.sub("a.*b|a", "", text)`,
		"re.split":   `re.split([[\ba.*b|a]], text .. "é")`,
		"parallel":   `parallel(function() re.findall("a.*b|a", text) end, {1, 2})`,
	} {
		t.Run(name, func(t *testing.T) {
			s := testkit.Serve(t, testkit.WriteFile(t, "tools.lua", `
local text = ("a"):rep(5000000)
mcp.tool(function() n = (n or 0) + 1 return n end, {name = "count"})
mcp.tool(function() print("begun") `+body+` end, {name = "endless"})`))
			s.Call("count", "")
			id := s.BeginCall("endless", "")
			s.AwaitStderr("begun")
			s.Request("ping", "")
			cancelCall(s, id)
			if got := s.Call("count", "").Text; got != "2" {
				t.Errorf("got %s\n%s", got, s.Stderr())
			}
		})
	}
}

func TestWhatAClientSendsDoesNotReplaceTheWorker(t *testing.T) {
	t.Parallel()
	s, web := testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "tools.lua", `
mcp.tool(function() n = (n or 0) + 1 return n end, {name = "count"})
mcp.resource("note://{a}/{b}{/c*}{?d}", function(a) return a end)`))
	client := web.Open()
	client.Post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"count"}}`).Expect(http.StatusOK, `"text":"1"`)
	read := func(size int) *testkit.Reply {
		return client.Post(`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"note://first/b` + strings.Repeat("/c", size/2-8) + `"}}`)
	}
	read(limits.URIBytes).Expect(http.StatusOK, `"text":"first"`)
	read(400<<10).Expect(http.StatusOK, `"code":-32602`, "may be 64 KiB")
	read(4<<20).Expect(http.StatusOK, `"code":-32602`, "may be 64 KiB")
	for _, item := range []string{"0,", "[],", "{},"} {
		wrong := `{"x":[` + strings.Repeat(item, 30<<20/len(item)) + `0]}`
		client.Post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"count","arguments":`+wrong+`}}`).Expect(http.StatusOK, "did not run", "once decoded")
	}
	client.Post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"count"}}`).Expect(http.StatusOK, `"text":"2"`)
	if strings.Contains(s.Stderr(), "worker") {
		t.Error(s.Stderr())
	}
}

func TestAFloodOfReportsLosesNone(t *testing.T) {
	const reports = 4000 // together, past what the server would hold
	star := fmt.Sprintf("def flood():\n    for i in range(%d): mcp.progress(i, message = 'x' * 20000)\nmcp.tool(flood)", reports)
	lua := fmt.Sprintf("mcp.tool(function() for i = 1, %d do mcp.progress(i, {message = ('x'):rep(20000)}) end end, {name = 'flood'})", reports)
	inBothLanguages(t, star, lua, func(t *testing.T, path string) {
		s, seen := testkit.Serve(t, path, "--timeout", "10m"), 0
		s.Begin("tools/call", `{"name":"flood","_meta":{"progressToken":1}}`)
		for s.Await(func(testkit.Message) bool { return true }).Method == "notifications/progress" {
			seen++
		}
		if seen != reports {
			t.Errorf("got %d reports", seen)
		}
	})
}

func TestAFloodWaitsForAClientThatDoesNotRead(t *testing.T) {
	t.Parallel()
	cmd := exec.Command(testkit.Binary(t), "serve", testkit.WriteFile(t, "tools.lua", `
mcp.tool(function() while true do sent = (sent or 0) + 1 mcp.progress(sent, {message = ("x"):rep(1000)}) end end, {name = "flood"})
mcp.tool(function()
  local before
  repeat before = sent time.sleep(0.3) until sent and sent == before
  print("still at " .. sent)
end, {name = "watch"})`))
	var stderr testkit.LockedBuffer
	cmd.Stderr = &stderr
	stdin, _ := cmd.StdinPipe()
	_, _ = cmd.StdoutPipe()
	testkit.Must(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	for id, tool := range []string{"watch", "flood"} {
		_, _ = fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"_meta":{"progressToken":1}}}`+"\n", id, tool)
	}
	testkit.Eventually(t, "the flood to wait", func() bool { return strings.Contains(stderr.String(), "still at") })
	var sent int
	if _, err := fmt.Sscanf(stderr.String(), "[watch #0] still at %d", &sent); err != nil || sent*1000 > limits.QueuedOutputBytes {
		t.Errorf("stderr: %s", stderr.String())
	}
}

func TestAFullDiskUnderStdoutIsAnError(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	testkit.Must(t, err)
	defer func() { _ = full.Close() }()
	var stderr bytes.Buffer
	cmd := serveEverything(t, "everything.star")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n"), full, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("%v: %s", err, &stderr)
	}
}

func TestSignalLeavesNoHalfLineInAFullSocket(t *testing.T) {
	t.Parallel()
	most, err := os.ReadFile("/proc/sys/net/core/wmem_max")
	testkit.Must(t, err)
	size, _ := strconv.Atoi(strings.TrimSpace(string(most)))
	size = min(size*3/2, 500_000) // a socket can be made to hold twice wmem_max
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	testkit.Must(t, err)
	ours, theirs := os.NewFile(uintptr(ends[0]), "ours"), os.NewFile(uintptr(ends[1]), "theirs")
	defer func() { _ = ours.Close() }()
	cmd := serveEverything(t, "everything.star")
	cmd.Stdout = theirs
	stdin, _ := cmd.StdinPipe()
	testkit.Must(t, cmd.Start())
	_ = theirs.Close()
	_, _ = fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":"%0*d","method":"ping"}`+"\n", size, 1)
	_, err = ours.Read(make([]byte, 1))
	testkit.Must(t, err)
	testkit.Must(t, cmd.Process.Signal(syscall.SIGTERM))
	testkit.Must(t, cmd.Wait())
	if rest, err := io.ReadAll(ours); err != nil || !bytes.HasSuffix(rest, []byte("}\n")) {
		t.Errorf("%v after %d bytes", err, len(rest))
	}
}
