// Drives the tasks of testdata/conformance.* with the official client:
//   node tasks.mjs COMMAND...
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, ...args] = process.argv.slice(2);
const tasks = new TasksClientExtension();
const client = new Client(
  { name: "tasks", version: "1" },
  { capabilities: { elicitation: {} }, versionNegotiation: { mode: "auto" }, extensions: [tasks] },
);
client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: "Ada" } }));
await client.connect(new StdioClientTransport({ command, args }));

/**
 * @param {string} name
 * @param {Record<string, unknown>} given
 * @returns {Promise<string>} the task's id
 */
async function begin(name, given = {}) {
  const outcome = await tasks.callTool({ name, arguments: given });
  assert.equal(outcome.kind, "task");
  return outcome.task.taskId;
}

assert.equal((await tasks.callTool({ name: "greet", arguments: { name: "Ada" } })).kind, "result");

const slow = await tasks.waitFor(await begin("slow_compute", { seconds: 0.2 }));
assert.equal(slow.result.content[0].text, "work is done");

const asking = await begin("confirm_delete", { filename: "a.txt" });
const confirmed = await tasks.waitFor(asking, {
  async onUpdate({ inputRequests = {} }) {
    for (const [key, { params }] of Object.entries(inputRequests)) {
      assert.equal(params.message, "Delete a.txt?");
      await tasks.update(asking, { [key]: { action: "accept", content: { confirm: true } } });
    }
  },
});
assert.match(confirmed.result.content[0].text, /"confirm": ?true/);

const greeted = await tasks.waitFor(await begin("test_tool_with_task"));
assert.equal(greeted.result.content[0].text, "Hello, Ada!");

const endless = await begin("slow_compute", { seconds: 3600 });
await tasks.cancel(endless);
assert.equal((await tasks.waitFor(endless)).status, "cancelled");

assert.equal((await tasks.waitFor(await begin("protocol_error_job"))).error.code, -32021);

await client.close();
console.log("passed");
