//go:build unix

package e2e

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestProgramsEndWithAKilledServer(t *testing.T) {
	inBothLanguages(t, `
mcp.allow(run=["sh"])
mcp.tool(lambda command: exec.run(["sh", "-c", command], on_line=print), name="run")
`, `
mcp.allow({run = {"sh"}})
mcp.tool(function(command) return exec.run({"sh", "-c", command}, {on_line = print}) end, {name = "run"})
`, func(t *testing.T, path string) {
		// The program and its child hold a FIFO, which closes when both have ended.
		fifo := filepath.Join(filepath.Dir(path), "alive")
		if err := syscall.Mkfifo(fifo, 0o666); err != nil {
			t.Fatal(err)
		}
		alive, err := os.OpenFile(fifo, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = alive.Close() }()
		s := testkit.Serve(t, path)
		s.BeginCall("run", `{"command":"exec 3>alive; sleep 600 & echo started; wait"}`)
		s.AwaitStderr("started")
		if err := s.Cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = alive.SetReadDeadline(time.Now().Add(testkit.Patience))
		if _, err := io.ReadAll(alive); err != nil {
			t.Errorf("a program outlived the server: %v", err)
		}
	})
}
