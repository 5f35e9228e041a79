// Drives testdata/wire/everything.* with an official client:
//   node drive.mjs PACKAGE REVISION COMMAND...
// PACKAGE is "client" (2.x) or "sdk" (1.x).
import assert from "node:assert/strict";

const [flavour, revision, command, ...args] = process.argv.slice(2);
const stateless = revision === "2026-07-28";
const isV1 = flavour === "sdk";

const { Client } = await import(isV1 ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
const { StdioClientTransport } = await import(
  isV1 ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio"
);
const schemas = isV1 ? await import("@modelcontextprotocol/sdk/types.js") : {};
// 1.x names a method by its schema, and 2.x by its name.
const method = (name, schema) => (isV1 ? schemas[schema] : name);

const client = new Client(
  { name: "drive", version: "1" },
  {
    capabilities: { elicitation: {}, sampling: {}, roots: {} },
    ...(stateless && { versionNegotiation: { mode: "auto" } }),
  },
);
const names = ["Ada", "Lovelace"];
client.setRequestHandler(method("elicitation/create", "ElicitRequestSchema"), () => ({
  action: "accept",
  content: { name: names.shift() },
}));
client.setRequestHandler(method("sampling/createMessage", "CreateMessageRequestSchema"), () => ({
  role: "assistant",
  content: { type: "text", text: "Hi" },
  model: "m",
}));
client.setRequestHandler(method("roots/list", "ListRootsRequestSchema"), () => ({ roots: [{ uri: "file:///project" }] }));

const heard = (name, schema) =>
  new Promise((resolve) => client.setNotificationHandler(method(name, schema), (note) => resolve(note.params)));
const updated = heard("notifications/resources/updated", "ResourceUpdatedNotificationSchema");
const toolsChanged = heard("notifications/tools/list_changed", "ToolListChangedNotificationSchema");
const logged = heard("notifications/message", "LoggingMessageNotificationSchema");
const progressed = heard("notifications/progress", "ProgressNotificationSchema");
const errors = [];
client.onerror = (error) => errors.push(error);

await client.connect(new StdioClientTransport({ command, args }));
try {
  if (!isV1) assert.equal(client.getNegotiatedProtocolVersion(), revision);
  const call = (name, args = {}, _meta) => client.callTool({ name, arguments: args, _meta });

  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name), ["add", "media", "report", "touch", "interview", "survey"]);
  assert.deepEqual((await call("add", { a: 1, b: 2 })).structuredContent, { sum: 3 });
  assert.deepEqual((await call("media")).content.map((block) => block.type), ["image", "audio", "resource", "resource_link"]);
  await assert.rejects(call("absent"), { code: -32602 });

  if (!stateless) await client.setLoggingLevel("info");
  const level = stateless && { "io.modelcontextprotocol/logLevel": "info" };
  assert.equal((await call("report", {}, { progressToken: "p", ...level })).isError, true);
  assert.equal((await progressed).message, "half");
  assert.equal((await logged).data, "careful");

  assert.equal((await client.listResources()).resources[0].uri, "note://a");
  assert.equal((await client.listResourceTemplates()).resourceTemplates[0].uriTemplate, "note://by-id/{id}");
  assert.equal((await client.readResource({ uri: "note://by-id/7" })).contents[0].text, "note 7");
  assert.equal((await client.listPrompts()).prompts[0].name, "greet");
  assert.equal((await client.getPrompt({ name: "greet", arguments: { who: "Ada" } })).messages[0].content.text, "Hello, Ada");
  const { completion } = await client.complete({ ref: { type: "ref/prompt", name: "greet" }, argument: { name: "who", value: "A" } });
  assert.deepEqual(completion.values, ["Ada"]);

  if (stateless) await client.listen({ toolsListChanged: true, resourceSubscriptions: ["note://a"] });
  else await client.subscribeResource({ uri: "note://a" });
  await call("touch", { what: "note://a" });
  await call("touch", { what: "tools" });
  assert.equal((await updated).uri, "note://a");
  await toolsChanged;

  assert.equal((await call("interview")).content[0].text, "Ada Lovelace, interview 1");
  assert.equal((await call("survey")).content[0].text, "Hi in file:///project");
  assert.deepEqual(errors, []);
  console.log("passed");
} finally {
  await client.close();
}
