package e2e

import (
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestSpinningCallOnOneCoreDoesNotHoldUpAnother(t *testing.T) {
	t.Setenv("GOMAXPROCS", "1")
	s := testkit.Serve(t, "--timeout", "20s", testkit.WriteFile(t, "spin.star", `
def spin():
    while True:
        pass

mcp.tool(spin)
mcp.tool(lambda: "ok", name = "quick")
`))
	s.Call("quick", "")
	// The pauses let the worker's last timer run out before the spin, and the spin begin.
	time.Sleep(2 * time.Second)
	s.BeginCall("spin", "")
	time.Sleep(200 * time.Millisecond)
	if result := s.Call("quick", ""); result.Text != "ok" || len(s.Others) > 0 {
		t.Errorf("got %s after %v", result.JSON, s.Others)
	}
}
