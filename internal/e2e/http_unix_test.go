//go:build unix

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestHTTPDrainsOnSignal(t *testing.T) {
	dir := t.TempDir()
	process, server := serveWebTools(t, nil, "--allow-read", dir)
	wait := func(name string) *testkit.Reply {
		return server.Call("wait", fmt.Sprintf(`{"path":%q}`, filepath.Join(dir, name)))
	}
	soon, never, session := wait("soon"), wait("never"), server.Open()
	changes := session.Do(http.MethodGet, "")
	asking := session.Post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask"}}`)
	asking.Event("elicitation/create")
	body, header := testkit.Stateless("subscriptions/listen", "", `"notifications":{"toolsListChanged":true},`)
	listening := server.Post(body, header...)

	_ = process.Cmd.Process.Signal(syscall.SIGTERM)
	changes.Expect(http.StatusOK)
	listening.Expect(http.StatusOK, `"resultType":"complete"`)
	asking.Expect(http.StatusOK, `"isError":true`, "went away")
	if err := os.WriteFile(filepath.Join(dir, "soon"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	soon.Expect(http.StatusOK, `"text":"waited"`)
	if conn, err := net.Dial("tcp", addressOf(server)); err == nil {
		_ = conn.Close()
		t.Error("the port is still open")
	}

	_ = process.Cmd.Process.Signal(syscall.SIGTERM)
	never.Expect(http.StatusOK, "shut down before this request finished")
	if code := process.Close(); code != 0 {
		t.Errorf("exit code %d\n%s", code, process.Stderr())
	}
}
