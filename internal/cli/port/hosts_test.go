package port_test

import (
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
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

func TestAPortedToolDropsWhatHostsAdd(t *testing.T) {
	t.Parallel()
	p := newProject(t, "testdata/awkward")
	p.write("sum.star", "@mcp.tool\ndef add(a: int, b: int = 10):\n    return a + b\n")
	p.mcpscript(0, "port", "sum.star", "--out", "out")
	p.fill("out/add_tool.go", "return nil, in.A + in.B, nil")
	s := handshake(p.start(p.build(), "MCPSCRIPT=absent"))
	testkit.Contains(t, s.Call("add", `{"a":1,"b":"","wait_for_previous":true,"_sessionID":"s"}`).JSON, `"text":"11"`)
	testkit.Contains(t, s.Call("add", `{"a":1,"_b":2}`).Text, "invalid arguments")
}
