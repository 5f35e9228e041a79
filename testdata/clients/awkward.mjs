// Lists and calls every tool with an official client, which must never throw:
//   node awkward.mjs PACKAGE COMMAND...
import assert from "node:assert/strict";

const [flavour, command, ...args] = process.argv.slice(2);
const isV1 = flavour === "sdk";
const { Client } = await import(isV1 ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
const { StdioClientTransport } = await import(
  isV1 ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio"
);
const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");

const client = new Client({ name: "awkward", version: "1" }, { capabilities: { elicitation: {} } });
client.setRequestHandler(isV1 ? ElicitRequestSchema : "elicitation/create", () => ({ action: "decline" }));
await client.connect(new StdioClientTransport({ command, args }));
const { tools } = await client.listTools();
for (const { name } of tools) {
  const result = await client.callTool({ name, arguments: {} });
  assert.equal(result.isError === true, name.startsWith("up_fails_"), `${name}: ${JSON.stringify(result.content)}`);
}
await client.close();
console.log(`called ${tools.length} tools`);
