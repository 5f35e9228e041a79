// Gives a page `mcp`: its side of the MCP Apps conversation with the host.
{
  /** @type {Map<string, {resolve: (result: unknown) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  const events = new EventTarget();
  const root = document.documentElement;
  let lastID = 0;
  /** @type {Promise<void> | undefined} */
  let connected;
  /** @type {ToolResult | undefined} */
  let latest;

  /** @param {object} message */
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

  /** @type {Helper["request"]} */
  const send = (method, params = {}) =>
    new Promise((resolve, reject) => {
      const id = `mcpscript-${++lastID}`;
      waiting.set(id, { resolve, reject });
      post({ id, method, params });
    });

  /** @param {ToolResult} result */
  const textOf = (result) => (result.content ?? []).flatMap((block) => block.text ?? []).join("\n");

  /** @type {(result: ToolResult) => unknown} */
  const valueOf = (result) => {
    if (result.structuredContent !== undefined) return result.structuredContent;
    try {
      return JSON.parse(textOf(result));
    } catch {
      return textOf(result);
    }
  };

  /** @param {HostContext} context */
  const follow = ({ theme, styles }) => {
    if (theme) root.style.colorScheme = root.dataset.theme = theme;
    for (const [name, value] of Object.entries(styles?.variables ?? {})) root.style.setProperty(name, value ?? null);
  };

  /** @param {ToolResult} result */
  const finish = (result) => {
    latest = result;
    events.dispatchEvent(new Event("result"));
  };

  /** @param {MessageEvent} event */
  const receive = ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (method === undefined) {
      if (error) waiting.get(id)?.reject(new Error(error.message));
      else waiting.get(id)?.resolve(result);
      waiting.delete(id);
    } else if (id !== undefined) {
      const known = method === "ping" || method === "ui/resource-teardown";
      post(known ? { id, result: {} } : { id, error: { code: -32601, message: `unknown method ${method}` } });
    } else if (method === "ui/notifications/tool-input") {
      helper.arguments = params.arguments ?? {};
    } else if (method === "ui/notifications/tool-result") {
      finish(params);
    } else if (method === "ui/notifications/tool-cancelled") {
      finish({ isError: true, content: [{ type: "text", text: params?.reason || "The call was cancelled." }] });
    } else if (method === "ui/notifications/host-context-changed") {
      follow(params);
    }
  };

  const handshake = async () => {
    addEventListener("message", receive);
    const answer = await send("ui/initialize", {
      protocolVersion: "2026-01-26",
      appInfo: { name: "mcpscript", version: "1" },
      appCapabilities: {},
    });
    follow(/** @type {{hostContext?: HostContext}} */ (answer).hostContext ?? {});
    post({ method: "ui/notifications/initialized" });
    new ResizeObserver(() => {
      post({ method: "ui/notifications/size-changed", params: { height: Math.ceil(root.getBoundingClientRect().height) } });
    }).observe(root);
  };

  /**
   * A listener that comes late still hears of the result, and none runs before the page is parsed.
   * @param {(result: ToolResult) => void} listener
   */
  const listen = (listener) => {
    const tell = () => latest && listener(latest);
    const begin = () => {
      events.addEventListener("result", tell);
      tell();
    };
    helper.connect();
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", begin);
    else begin();
  };

  /** @type {Helper} */
  const helper = {
    arguments: {},
    connect: () => (connected ??= handshake()),
    onResult: (listener) => listen((result) => result.isError || listener(valueOf(result), result)),
    onError: (listener) => listen((result) => result.isError && listener(textOf(result))),
    request: (method, params) => helper.connect().then(() => send(method, params)),
    async call(name, args = {}) {
      const result = /** @type {ToolResult} */ (await helper.request("tools/call", { name, arguments: args }));
      if (result.isError) throw new Error(textOf(result));
      return valueOf(result);
    },
  };
  Object.assign(window, { mcp: helper });
}
