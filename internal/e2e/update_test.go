package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const counterScript = `mcp.allow(write = ["data"])

def bump(name: str):
    """Add one."""
    fs.update("data/" + name, lambda text: str(int(text) + 1))

mcp.tool(bump)
`

func TestUpdatesFromSeveralServersLoseNothing(t *testing.T) {
	for kind, other := range map[string]string{"one name": "n.txt", "hard link": "link.txt", "other case": "N.TXT"} {
		t.Run(kind, func(t *testing.T) {
			if kind == "other case" {
				testkit.IgnoringCase(t)
			}
			script := testkit.WriteFile(t, "counter.star", counterScript)
			data := filepath.Join(filepath.Dir(script), "data")
			testkit.Must(t, os.Mkdir(data, 0o700))
			testkit.Must(t, os.WriteFile(filepath.Join(data, "n.txt"), []byte("0"), 0o600))
			if other == "link.txt" {
				_ = os.Link(filepath.Join(data, "n.txt"), filepath.Join(data, other))
			}
			if _, err := os.Stat(filepath.Join(data, other)); err != nil {
				t.Skip("this disk has no such second name")
			}
			servers := []*testkit.Session{testkit.Serve(t, script), testkit.Serve(t, script)}
			const calls = 120
			var ids []int
			for i := range calls {
				ids = append(ids, servers[i%2].BeginCall("bump", fmt.Sprintf(`{"name":%q}`, []string{"n.txt", other}[i/2%2])))
			}
			for i, id := range ids {
				if result := servers[i%2].Result(id); result.IsError {
					t.Fatalf("%+v", result)
				}
			}
			if got := testkit.ReadFile(t, filepath.Join(data, "n.txt")); got != fmt.Sprint(calls) {
				t.Errorf("the file says %s, want %d", got, calls)
			}
		})
	}
}
