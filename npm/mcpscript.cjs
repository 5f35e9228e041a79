#!/usr/bin/env node
// Runs the mcpscript of this platform's package, which npm installed beside this one.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  fs.writeSync(2, `mcpscript: ${message}\n`);
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@mcpscript/${platform}`;
  /** @type {{version: string, optionalDependencies: Record<string, string>}} */
  const own = JSON.parse(fs.readFileSync(`${__dirname}/package.json`, "utf8"));
  if (!(name in own.optionalDependencies)) {
    fail(`there is no package for ${platform}\nbuild mcpscript with Go, as its README says`);
  }
  try {
    return require.resolve(`${name}/mcpscript${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(`the package ${name} is not installed\ninstall again without --omit=optional, or add ${name}@${own.version}`);
  }
}

/**
 * Runs the program as a child, and ends as it does.
 * @param {string} program
 * @param {string[]} args
 */
function relay(program, args) {
  /** @type {NodeJS.Signals[]} */
  const signals = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  for (const signal of signals) {
    // On Windows the console tells the child itself, and kill would give it no time to finish.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  const child = spawn(program, args, { stdio: "inherit" });
  child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    process.exit(128 + os.constants.signals[signal]); // Node ignores some signals
  });
}

const program = findProgram();
const args = process.argv.slice(2);
try {
  fs.accessSync(program, fs.constants.X_OK);
} catch {
  fail(`${program} is not executable\nrun chmod +x on it, or install again`);
}
// Where Node can become the program, no process stays between it and the host.
if (process.execve && process.platform !== "win32") process.execve(program, [program, ...args], process.env);
else relay(program, args);
