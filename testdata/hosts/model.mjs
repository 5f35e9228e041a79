// A stand-in for the models of Anthropic, OpenAI and Google. It calls one tool,
// and ends the conversation once it has the result.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * @typedef {{name: string, description?: string, namespace?: string, schema: any}} Tool
 * @typedef {{tool: Tool, input: object}} Call
 * @typedef {object} Api
 * @property {RegExp} path
 * @property {(request: any) => Tool[]} tools what the request offers
 * @property {(request: any) => unknown} result what the tool answered, if it has
 * @property {(call?: Call) => object[]} events a reply that makes the call, or else ends
 */

/** @type {Api} */
const anthropic = {
  path: /^\/v1\/messages(\?|$)/,
  tools: (request) => (request.tools ?? []).map((tool) => ({ name: tool.name, description: tool.description, schema: tool.input_schema })),
  result: (request) => request.messages.flatMap((message) => message.content).find((block) => block.type === "tool_result")?.content,
  events(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [{ type: "tool_use", id: "toolu_1", name: call.tool.name, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(call.input) }]
      : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
    return [
      { type: "message_start", message: { id: call ? "msg_1" : "msg_2", type: "message", role: "assistant", model: "stand-in", content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

/** @type {Api} */
const openai = {
  path: /^\/v1\/responses$/,
  tools: (request) =>
    (request.tools ?? []).flatMap((group) =>
      (group.tools ?? [group]).map((tool) => ({ name: tool.name ?? "", namespace: group.tools && group.name, schema: tool.parameters })),
    ),
  result: (request) => request.input.find((item) => item.type === "function_call_output")?.output,
  events(call) {
    const item = call
      ? { type: "function_call", call_id: "call_1", name: call.tool.name, namespace: call.tool.namespace, arguments: JSON.stringify(call.input) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    return [
      { type: "response.created", response: { id: "resp_1" } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: "resp_1" } },
    ];
  },
};

/** @type {Api} */
const google = {
  path: /:streamGenerateContent/,
  tools: (request) =>
    (request.tools ?? []).flatMap((group) => group.functionDeclarations ?? []).map((tool) => ({ name: tool.name, description: tool.description, schema: tool.parametersJsonSchema })),
  result: (request) => request.contents.flatMap((turn) => turn.parts).find((part) => part.functionResponse)?.functionResponse.response,
  events(call) {
    const part = call ? { functionCall: { name: call.tool.name, args: call.input } } : { text: "Done." };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

/**
 * Starts the model on loopback. It calls the tool whose name ends in `name`, with
 * `input` and with each boolean that the host added to the tool's schema.
 * @param {string} name
 * @param {object} input
 */
export async function startModel(name, input) {
  /** @type {{tools: Tool[], result?: unknown}} */
  const seen = { tools: [] };
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const api = [anthropic, openai, google].find(({ path }) => path.test(incoming.url));
    if (!api || incoming.method !== "POST") {
      response.writeHead(404).end();
      return;
    }
    const request = JSON.parse(body);
    const tools = api.tools(request);
    const tool = tools.find((offered) => offered.name.endsWith(name));
    let call;
    if (tool) {
      seen.tools = tools;
      seen.result = api.result(request);
      const added = Object.entries(tool.schema.properties).filter(([, property]) => property.type === "boolean");
      call = seen.result === undefined ? { tool, input: { ...Object.fromEntries(added.map(([key]) => [key, true])), ...input } } : undefined;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(call)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}
