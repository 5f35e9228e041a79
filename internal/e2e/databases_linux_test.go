package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// childrenOf returns the processes that a server has started.
func childrenOf(t *testing.T, s *testkit.Session) (pids []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		text, _ := os.ReadFile(path)
		fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
		if len(fields) > 1 && fields[1] == strconv.Itoa(s.Cmd.Process.Pid) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			pids = append(pids, pid)
		}
	}
	if len(pids) == 0 {
		t.Fatal("the server has no worker")
	}
	return pids
}

func TestASetOutlastsAKill(t *testing.T) {
	onDatabases(t, counterStar, counterLua, lasting, func(t *testing.T, _ string, serve func() *testkit.Session) {
		s := serve()
		wantText(t, s.Call("put", `{"n":41}`), "")
		s.BeginCall("hang", "")
		s.AwaitStderr("inside")
		for _, pid := range append(childrenOf(t, s), s.Cmd.Process.Pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		s = serve()
		wantText(t, s.Call("add", ""), "42")
		wantText(t, s.Call("keys", ""), `["n"]`)
	})
}

func TestOpeningManyDatabasesKeepsFewOpen(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "many.star", `
mcp.allow(write=["data"])
def use():
    for i in range(200):
        sql.open("data/%d.db" % i).query("SELECT 1")
mcp.tool(use)`))
	wantText(t, s.Call("use", ""), "")
	for _, pid := range childrenOf(t, s) {
		if files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid)); err != nil || len(files) > 50 {
			t.Errorf("the worker has %d files open (%v)", len(files), err)
		}
	}
}
