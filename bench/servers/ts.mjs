// The benchmark's tools on the official TypeScript SDK.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

/** @type {(t: string) => { content: { type: "text", text: string }[] }} */
const text = (t) => ({ content: [{ type: "text", text: t }] });
serveStdio(() => {
  const s = new McpServer({ name: "ts", version: "1" });
  const count = z.object({ n: z.number().int() });
  s.registerTool("echo", { description: "Echo text.", inputSchema: z.object({ text: z.string() }) }, (a) => text(a.text));
  s.registerTool("rows", { description: "Return n rows.", inputSchema: count }, ({ n }) => {
    const out = { rows: Array.from({ length: n }, (_, i) => ({ id: i, name: `item ${i}`, score: i + 0.5, tags: ["a", "b"] })) };
    return { ...text(JSON.stringify(out)), structuredContent: out };
  });
  s.registerTool("wait", { description: "Wait n ms.", inputSchema: count }, async ({ n }) => {
    await new Promise((done) => setTimeout(done, n));
    return text("done");
  });
  s.registerTool("compute", { description: "Add up n terms.", inputSchema: count }, ({ n }) => {
    let total = 0;
    for (let i = 0; i < n; i++) total = (total + i * i) % 1000003;
    return text(`total ${total}`);
  });
  return s;
});
