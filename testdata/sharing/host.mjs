// Starts an unpacked bundle as a host does, with the official library and client, and prints a tool's text:
//   node host.mjs FOLDER ANSWERS TOOL
import fs from "node:fs";
import path from "node:path";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [folder, answers, tool] = process.argv.slice(2);
const { command, args, env } = await getMcpConfigForManifest({
  manifest: JSON.parse(fs.readFileSync(path.join(folder, "manifest.json"), "utf8")),
  extensionPath: folder,
  systemDirs: {},
  userConfig: JSON.parse(answers),
  pathSeparator: path.sep,
});
const client = new Client({ name: "host", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env, cwd: "/" }));
console.log((await client.callTool({ name: tool, arguments: {} })).content[0].text);
await client.close();
