package port_test

import (
	"strings"
	"testing"
)

func TestGoGenerateRunsNothingFromAScript(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/awkward")
	p.write("text.star", `
TEXT = "Text.\n//go:generate echo planted\n"
mcp.server(instructions=TEXT)
mcp.resource("a://b", TEXT, description=TEXT)
mcp.prompt(lambda x: x, name="p", description=TEXT, params={"x": {"description": TEXT}})

@mcp.tool(title=TEXT, params={"x": {"description": TEXT, "enum": [TEXT]}})
def f(x: str):
    """Text.
//go:generate echo planted
    """
`)
	p.mcpscript(0, "port", "text.star", "--out", "out")
	if out := p.run(0, "out", "go", "generate", "-n", "./..."); strings.Contains(out, "planted") {
		t.Errorf("go generate would run:\n%s", out)
	}
}
