package port_test

import (
	"os"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func ported(t *testing.T) (p project, again func(code int) string) {
	p = newProject(t, "testdata/shop")
	again = func(code int) string { return p.mcpscript(code, "port", "scripts", "--out", "out") }
	again(0)
	return p, again
}

func TestAScriptsLineEndsDoNotChangeItsPort(t *testing.T) {
	p, again := ported(t)
	script := p.read("scripts/shop.star")
	for _, end := range []string{"\r\n", "\r"} {
		p.write("scripts/shop.star", strings.ReplaceAll(script, "\n", end))
		testkit.Contains(t, again(0), "is up to date")
	}
}

func TestPortingAgainKeepsEdits(t *testing.T) {
	p, again := ported(t)
	p.fill("out/add_tool.go", "return nil, in.A + in.B, nil")
	p.write("out/helpers.go", "package main\n\ntype RefundInput int\n")
	p.write("out/refund_tool.go", "package main\n")
	p.write("out/greet_tool.go", "\ufeff"+strings.ReplaceAll(p.read("out/greet_tool.go"), "\n", "\r\n"))
	p.replace("scripts/shop.star", "def add", "\n\ndef add")
	testkit.Contains(t, again(0), "is up to date")

	edited := p.read("out/add_tool.go")
	p.replace("scripts/shop.star", "a: int, b: int = 10", "a: float, b: int = 10, c: int = 0")
	p.replace("scripts/shop.star", "mcp.tool(wait)", `mcp.tool(wait, name="refund")`)
	p.replace("scripts/till.lua", "times? integer", "times integer")
	testkit.Contains(t, again(0),
		`kept    out/add_tool.go  tool "add": "a" in the input schema changed, "c" in the input schema is new`, "add_tool.go.new",
		`updated out/greet_tool.go  tool "greet": "times" in the input schema changed`,
		`added   out/refund2_tool.go`, `removed out/wait_tool.go  the script no longer has the tool "wait"`)
	if p.read("out/add_tool.go") != edited || p.read("out/refund_tool.go") != "package main\n" {
		t.Error("an edit was overwritten")
	}
	testkit.Contains(t, p.read("out/add_tool.go.new"), "A float64")
	testkit.Contains(t, p.read("out/refund2_tool.go"), "type RefundInput2 struct")
	testkit.Contains(t, again(0), "merge add_tool.go.new")

	p.write("out/add_tool.go.new", "half merged")
	p.replace("scripts/shop.star", "c: int", "c: float")
	testkit.Contains(t, again(0), "add_tool.go.new has edits too")
	testkit.Contains(t, p.read("out/add_tool.go.new"), "half merged")
	for _, name := range []string{"out/add_tool.go.new", "out/wait_tool.go"} {
		if err := os.Remove(p.path(name)); err != nil {
			t.Fatal(err)
		}
	}
	testkit.Contains(t, again(0), `"c" in the input schema changed`)
	testkit.Contains(t, p.read("out/add_tool.go.new"), "C float64")
}

func TestPortingAgainFollowsRenames(t *testing.T) {
	p, again := ported(t)
	if err := os.Rename(p.path("out/add_tool.go"), p.path("out/sums.go")); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, again(0), "is up to date")
	p.replace("out/go.mod", "module shop-mcp", "module example.com/shop")
	p.replace("scripts/shop.star", "mcp.tool(wait)", "mcp.tool(wait)\nmcp.tool(wait, name='pause')")
	again(0)
	testkit.Contains(t, p.read("out/pause_tool.go"), `"example.com/shop/internal/bridge"`)
}

func TestPortRefusesWhatItCannotKeepSafe(t *testing.T) {
	p, again := ported(t)
	testkit.Contains(t, p.mcpscript(2, "port", "scripts"), "--out")
	record := p.read("out/port.json")
	for want, text := range map[string]string{
		"upgrade mcpscript":           strings.Replace(record, `"format": 1`, `"format": 2`, 1),
		"is damaged":                  record[:len(record)/2],
		"kind is not tool":            strings.Replace(record, `"tool"`, `"Tool"`, 1),
		"lacks its format":            "{}",
		"names no file in the module": strings.Replace(record, `"add_tool.go"`, `"../add_tool.go"`, 1),
	} {
		p.write("out/port.json", text)
		testkit.Contains(t, again(1), want)
	}
	if err := os.Remove(p.path("out/port.json")); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, again(1), "has Go code but no port.json")
}
