package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// sloppyServer lists what servers in other languages really send.
const sloppyServer = `
import { createInterface } from "node:readline";
const object = (more) => ({ type: "object", ...more });
const counted = object({ properties: { n: { type: "integer" } }, required: ["n"] });
const tools = [
  { name: "nulls", inputSchema: object({ properties: null, required: null }) },
  { name: "true", inputSchema: object({ properties: { a: true } }) },
  { name: "lost_ref", inputSchema: object(), outputSchema: object({ properties: { a: { $ref: "#/$defs/Gone" } } }) },
  { name: "python", inputSchema: object(), outputSchema: object({ properties: { a: { pattern: "(?P<n>a)(?!b)" } } }) },
  { name: "only_text", inputSchema: object(), outputSchema: counted },
  { name: "fails_schema", inputSchema: object(), outputSchema: counted },
  { name: "fails_empty", inputSchema: object(), outputSchema: counted },
  { name: "fails_with_data", inputSchema: object(), outputSchema: counted },
  { name: "blocks", inputSchema: object() },
];
const results = {
  only_text: { content: [{ type: "text", text: '{"n": 1}' }] },
  fails_schema: { content: [], structuredContent: { n: "x" } },
  fails_empty: { content: [] },
  fails_with_data: { content: [], structuredContent: { why: "x" }, isError: true },
  blocks: { content: [7, { type: "video" }, { type: "image", data: "!" }, { type: "text", text: "a", annotations: null }] },
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "sloppy", version: "1" } },
    "tools/list": { tools },
    "tools/call": results[params?.name] ?? { content: [], structuredContent: {} },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no" } }) }));
}
`

func TestNoSchemaMakesATypeScriptClientThrow(t *testing.T) {
	node, dir := testkit.Program(t, "node"), filepath.Join(testkit.Root(), "testdata", "clients")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/clients")
	}
	sloppy := testkit.WriteFile(t, "sloppy.mjs", sloppyServer)
	mount := testkit.WriteFile(t, "mount.star", `mcp.mount(mcp.connect(mcp.args), prefix="up_")`)
	for _, flavour := range []string{"sdk", "client"} {
		ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
		defer cancel()
		out, err := exec.CommandContext(ctx, node, filepath.Join(dir, "awkward.mjs"), flavour, testkit.Binary(t),
			"serve", filepath.Join(dir, "awkward.star"), mount, "--allow-run", node, "--", node, sloppy).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", flavour, err, out)
		}
		testkit.Contains(t, string(out), "called 38 tools")
	}
}
