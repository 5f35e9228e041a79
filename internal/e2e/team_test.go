package e2e

import (
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestATemplatesListThatTimesOutCostsOnlyItsRequest(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "slow.star", `mcp.resource("note://{id}", lambda id: id, name = "note", list = lambda: time.sleep(600))`)
	s := testkit.Serve(t, script, "--timeout", "3s")
	wantError(t, s.Request("resources/list", `{}`), -32603, `list of \"note://{id}\" timed out`)
	testkit.Contains(t, s.Request("resources/read", `{"uri":"note://7"}`).Line, `"text":"7"`)
}
