package port_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestOptionalFieldsAreCarriedOrReported(t *testing.T) {
	t.Parallel()
	p := newProject(t, filepath.Join(testkit.Root(), "testdata", "wire", "fields"))
	p.write("scripts/more.star", `
mcp.setting("REGION", default = "north")
mcp.around(lambda request, next: next())
mcp.every(3600, lambda: None)
mcp.tool(lambda: "done", name = "job", task = True, scopes = ["admin"])
`)
	testkit.Contains(t, p.mcpscript(0, "port", "scripts/everything.star", "scripts/more.star", "--out", "out"),
		"not carried over: task (job)", "scopes (job)", "not of an object (primes)", "list (note://in/{folder}/{id})",
		"ttl and public (note://a, note://in/{folder}/{id})", "a priority of 0 (note://a)", "mcp.around (scripts/more.star)",
		"mcp.setting (REGION)", "meta and ttl of mcp.server", "mcp.every")
	program := p.build()

	s := handshake(p.start(program))
	const icons, meta = `"icons":[{"src":"https://example.com/a.png"}`, `"_meta":{"com.example/tag":1}`
	testkit.Contains(t, s.Others[0].Line, `"title":"Fields"`, `"description":"For people."`, `"websiteUrl":"https://example.com"`, icons, `"theme":"dark"`)
	testkit.Contains(t, s.Request("tools/list", "{}").Line, icons, meta, `"resourceUri":"ui://mcpscript/everything/primes"`)
	testkit.Contains(t, s.Request("prompts/list", "{}").Line, icons, meta, `"title":"Who"`)
	testkit.Contains(t, s.Request("resources/list", "{}").Line, icons, meta, `"size":1`, `"lastModified":"2025-01-12T15:00:58Z"`)
	testkit.Contains(t, s.Request("resources/templates/list", "{}").Line, icons, meta, `"audience":["assistant"]`)
	testkit.Contains(t, s.Request("resources/read", `{"uri":"ui://mcpscript/everything/primes"}`).Line, "text/html;profile=mcp-app", "ui/initialize")

	const hasTasks = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientCapabilities":{"extensions":{"io.modelcontextprotocol/tasks":{}}}}`
	s = p.start(program)
	id, _ := parse(s.Request("tools/call", `{"name":"job",`+hasTasks+`}`).Result)["taskId"].(string)
	testkit.Eventually(t, "the forwarded task to end", func() bool {
		answer := s.Request("tasks/get", `{"taskId":"`+id+`",`+hasTasks+`}`)
		testkit.Contains(t, answer.Line, `"status"`)
		return strings.Contains(answer.Line, `"text":"done"`)
	})
}
