// A host for MCP Apps: the official client in Node, and the official bridge in a page.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";
import { patience } from "./browser.mjs";

// What the extension has a host enforce when a view asks for nothing.
const policy = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'none'";

/** Runs in the page. */
async function mount({ html, policy, patience, theme, args }) {
  await window.bridge?.close();
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.csp = policy;
  frame.style = "display: block; width: 100%; height: 20px; border: 0";
  document.body.replaceChildren(frame);
  const bridge = new window.Apps.AppBridge(null, { name: "test", version: "1" }, { serverTools: {} }, { hostContext: { theme } });
  window.bridge = bridge;
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  const ready = new Promise((resolve, reject) => {
    bridge.oninitialized = resolve;
    setTimeout(reject, patience, new Error("the view never connected"));
  });
  await bridge.connect(new window.Apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await ready;
  await bridge.sendToolInput({ arguments: args });
  // Through JSON, as a host gets it.
  await bridge.sendToolResult(JSON.parse(await window.resultText()));
}

/**
 * Makes a page into a host.
 * @param {import("playwright-core").Page} page
 */
export async function appHost(page) {
  let client, result;
  await page.exposeFunction("callTool", (params) => client.callTool(params));
  await page.exposeFunction("resultText", () => JSON.stringify(result));
  await page.setContent('<!doctype html><body style="margin: 0">');
  const { outputFiles } = buildSync({
    stdin: { contents: 'export * from "@modelcontextprotocol/ext-apps/app-bridge"', resolveDir: import.meta.dirname },
    bundle: true,
    globalName: "Apps",
    write: false,
  });
  await page.addScriptTag({ content: outputFiles[0].text });
  return {
    /** Serves the calls of test with a command. */
    async serving([command, ...args], test) {
      const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } } };
      client = new Client({ name: "test", version: "1" }, { capabilities });
      await client.connect(new StdioClientTransport({ command, args }));
      await test().finally(() => client.close());
    },
    /** Calls a tool, and returns the frame of its view. */
    async show(name, args, theme = "light") {
      const { tools } = await client.listTools();
      const { contents } = await client.readResource({ uri: getToolUiResourceUri(tools.find((tool) => tool.name === name)) });
      assert.equal(contents[0].mimeType, RESOURCE_MIME_TYPE);
      result = await client.callTool({ name, arguments: args });
      await page.evaluate(mount, { html: contents[0].text, policy, patience, theme, args });
      return page.frameLocator("iframe");
    },
  };
}
