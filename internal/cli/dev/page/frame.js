// Hosts a tool's view, as MCP Apps says. The frame has no origin, so all that it
// can do here is in `requests`.

/** @import { Call, Values } from "./types.js" */
import { fill, h, webLink } from "./dom.js";
import { isRecord, plain } from "./json.js";
import { endingOf, post, store } from "./store.js";
import { theme } from "./theme.js";
import { messageOf } from "./words.js";

/** @type {(kind: string, name: unknown, args: unknown) => Promise<unknown>} */
async function callFromView(kind, name, args) {
  const { result, error } = await endingOf((await post("call", { kind, name, arguments: args ?? {}, byView: true })).call);
  if (error) throw new Error(error);
  return plain(result);
}

/** @param {Call} call */
export function frameFor({ request, ending }) {
  const frame = h("iframe", { title: `The view of ${request.name}`, referrerPolicy: "no-referrer" });
  frame.sandbox.add("allow-scripts", "allow-forms");
  frame.src = `${store.state?.views}?tool=${encodeURIComponent(request.name)}`;
  const note = h("p", "help");
  /** @param {object} message */
  const send = (message) => frame.contentWindow?.postMessage({ jsonrpc: "2.0", ...message }, "*");

  /** @type {Record<string, (params: Values) => unknown>} */
  const requests = {
    "ui/initialize": () => ({
      protocolVersion: "2026-01-26",
      hostInfo: { name: "mcpscript dev", version: "1" },
      hostCapabilities: { serverTools: {}, serverResources: {}, openLinks: {} },
      hostContext: { theme: theme(), displayMode: "inline", availableDisplayModes: ["inline"], locale: navigator.language },
    }),
    "ui/notifications/initialized": () => {
      send({ method: "ui/notifications/tool-input", params: { arguments: plain(request.arguments) } });
      send({ method: "ui/notifications/tool-result", params: plain(ending?.result) });
    },
    "ui/notifications/size-changed": ({ height }) => (frame.style.height = `${Math.min(Number(height), 2000)}px`),
    "ui/request-display-mode": () => ({ mode: "inline" }),
    "ui/open-link": ({ url }) => fill(note, "The view wants to open ", webLink(String(url))),
    "ui/message": (params) => fill(note, `The view says to the chat: ${JSON.stringify(params)}`),
    "ui/update-model-context": (params) => fill(note, `The view tells the model: ${JSON.stringify(params)}`),
    "tools/call": (params) => callFromView("tool", params.name, params.arguments),
    "resources/read": (params) => callFromView("resource", params.uri, {}),
    ping: () => {},
  };

  const listening = new AbortController();
  addEventListener("message", async ({ source, data }) => {
    if (!frame.isConnected) return listening.abort();
    if (source !== frame.contentWindow || typeof data?.method !== "string") return;
    const { id, method, params } = data;
    const reply = (/** @type {object} */ members) => id !== undefined && send({ id, ...members });
    if (!Object.hasOwn(requests, method)) return void reply({ error: { code: -32601, message: `mcpscript dev has no ${method}` } });
    try {
      reply({ result: (await requests[method](isRecord(params) ? params : {})) ?? {} });
    } catch (failure) {
      reply({ error: { code: -32000, message: messageOf(failure) } });
    }
  }, { signal: listening.signal });
  addEventListener("themechange", () => send({ method: "ui/notifications/host-context-changed", params: { theme: theme() } }), { signal: listening.signal });
  return [frame, note];
}
