// Has a real host call one tool, and prints what its model was sent, as JSON:
//   node drive.mjs HOST SERVER TOOL ARGUMENTS
// Hosts call their makers, so this refuses to start one where there is a network.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { startModel } from "./model.mjs";

const devices = readFileSync("/proc/self/net/dev", "utf8").match(/\S+(?=:)/g);
assert.deepEqual(devices, ["lo"], "run this only in a network namespace that has nothing but loopback");

const [name, server, tool, input] = process.argv.slice(2);
const { url, seen } = await startModel(tool, JSON.parse(input));
const prompt = "Call the tool.";

/** @type {Record<string, () => {main: string, args: string[], env: Record<string, string>}>} */
const hosts = {
  "claude-code": () => ({
    main: "@anthropic-ai/claude-code/cli-wrapper.cjs",
    args: ["--print", prompt, "--allowedTools", `mcp__${server}`],
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "stand-in", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", ENABLE_TOOL_SEARCH: "false" },
  }),
  codex: () => ({
    main: "@openai/codex/bin/codex.js",
    args: [
      "exec", "--skip-git-repo-check", "--model", "stand-in", "--config", "model_provider=local",
      "--config", `model_providers.local={name="local", base_url="${url}/v1", wire_api="responses"}`,
      // Otherwise the first turn may begin before a slow machine has started the server.
      "--config", `mcp_servers.${server}.required=true`, "--config", `mcp_servers.${server}.startup_timeout_sec=60`,
      prompt,
    ],
    env: {},
  }),
  gemini() {
    mkdirSync(".gemini");
    writeFileSync(".gemini/settings.json", JSON.stringify({ security: { auth: { selectedType: "gemini-api-key" } }, privacy: { usageStatisticsEnabled: false } }));
    return {
      main: "@google/gemini-cli/bundle/gemini.js",
      args: ["--model", "stand-in", "--approval-mode", "yolo", "--prompt", prompt],
      env: {
        GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "stand-in",
        GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },
};

const { main, args, env } = hosts[name]();
const host = spawn(process.execPath, [join(import.meta.dirname, "node_modules", main), ...args], {
  env: { ...process.env, ...env },
  stdio: ["ignore", process.stderr, process.stderr],
});
const [code] = await once(host, "exit");
process.stdout.write(JSON.stringify(seen), () => process.exit(code ?? 1));
