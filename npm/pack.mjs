// Packs one platform's npm package, and the launcher, as tarballs in a folder:
//   node npm/pack.mjs FOLDER VERSION GOOS GOARCH EXECUTABLE
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

// Node's names, by Go's.
/** @type {Record<string, string>} */
const systems = { darwin: "darwin", linux: "linux", windows: "win32" };
/** @type {Record<string, string>} */
const processors = { amd64: "x64", arm64: "arm64" };

const [folder, version, goos, goarch, executable] = process.argv.slice(2);
const [os, cpu] = [systems[goos], processors[goarch]];
if (!executable || !os || !cpu) {
  console.error("usage: node npm/pack.mjs FOLDER VERSION darwin|linux|windows amd64|arm64 EXECUTABLE");
  process.exit(2);
}

/**
 * @param {object} fields what this package.json has of its own
 * @param {string} program the file to run
 * @param {string} name its name in the package
 */
function pack(fields, program, name) {
  fs.mkdirSync(folder, { recursive: true });
  const work = fs.mkdtempSync(path.join(folder, "work-"));
  try {
    const repository = { type: "git", url: "git+https://github.com/mcpscript/mcpscript.git" };
    fs.writeFileSync(path.join(work, "package.json"), JSON.stringify({ ...fields, version, license: "MIT", repository }, null, 2));
    fs.copyFileSync(program, path.join(work, name));
    fs.chmodSync(path.join(work, name), 0o755);
    for (const file of ["LICENSE", "README.md"]) fs.copyFileSync(new URL(`../${file}`, import.meta.url), path.join(work, file));
    const tarball = execSync("npm pack --offline --loglevel=error", { cwd: work, encoding: "utf8" }).trim();
    // Platforms are packed side by side, and each run writes the same launcher.
    fs.renameSync(path.join(work, tarball), path.join(folder, tarball));
  } finally {
    fs.rmSync(work, { recursive: true });
  }
}

pack(
  {
    name: `@mcpscript/${os}-${cpu}`,
    description: `The mcpscript executable for ${os} on ${cpu}.`,
    os: [os],
    cpu: [cpu],
    preferUnplugged: true, // Yarn would keep it in a zip, where it cannot run
  },
  executable,
  os === "win32" ? "mcpscript.exe" : "mcpscript",
);

const platforms = Object.values(systems).flatMap((os) => Object.values(processors).map((cpu) => `@mcpscript/${os}-${cpu}`));
pack(
  {
    name: "mcpscript",
    description: "Serves Starlark and Lua scripts as an MCP server.",
    bin: { mcpscript: "mcpscript.cjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(platforms.map((name) => [name, version])),
  },
  path.join(import.meta.dirname, "mcpscript.cjs"),
  "mcpscript.cjs",
);
