// Takes an official client from a bare URL to a call:
//   node signin.mjs PACKAGE REVISION URL
// PACKAGE is "client" (2.x) or "sdk" (1.x).
import assert from "node:assert/strict";

const [flavour, revision, url] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport, UnauthorizedError } =
  flavour === "client"
    ? await import("@modelcontextprotocol/client")
    : {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
        ...(await import("@modelcontextprotocol/sdk/client/auth.js")),
      };

const redirectUrl = "http://127.0.0.1/callback";
const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none", grant_types: ["authorization_code"] },
  redirectToAuthorization: (page) => void (kept.page = page),
};
for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
  authProvider[name] = () => kept[name];
  authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => void (kept[name] = value);
}

// Does what the person would do in a browser, and returns what the provider sends back.
async function signIn(page) {
  const cookies = new Map();
  let body;
  for (let hops = 0; !page.href.startsWith(redirectUrl); hops++) {
    assert.ok(hops < 20, "the provider goes in circles");
    const cookie = [...cookies.values()].join("; ");
    const reply = await fetch(page, { method: body ? "POST" : "GET", body, headers: { cookie }, redirect: "manual" });
    for (const set of reply.headers.getSetCookie()) cookies.set(set.split("=")[0], set.split(";")[0]);
    const text = await reply.text();
    assert.ok(reply.status < 400, text);
    const prompt = /name="prompt" value="(\w+)"/.exec(text)?.[1];
    body = prompt && new URLSearchParams({ prompt, login: "ada", password: "any" });
    page = new URL(reply.headers.get("location") ?? page, page);
  }
  assert.ok(page.searchParams.has("code"), page.href);
  return flavour === "client" ? page.searchParams : page.searchParams.get("code");
}

const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: "signin", version: "1" }, revision === "2026-07-28" ? { versionNegotiation: { mode: "auto" } } : {});

let transport = newTransport();
await assert.rejects(newClient().connect(transport), UnauthorizedError);
assert.equal(kept.page.searchParams.get("resource"), url);
assert.equal(kept.page.searchParams.get("scope"), "admin read write");
kept.page.searchParams.set("scope", "read"); // the person grants no more at first
await transport.finishAuth(await signIn(kept.page));

const client = newClient();
await client.connect((transport = newTransport()));
if (flavour === "client") assert.equal(client.getNegotiatedProtocolVersion(), revision);
const call = (name) => client.callTool({ name, arguments: {} });
const seesWipe = async () => (await client.listTools()).tools.some((tool) => tool.name === "wipe");
const { caller } = (await call("who")).structuredContent;
assert.deepEqual([caller.id, caller.scopes, caller.claims.aud], ["ada", ["read"], url]);
assert.ok(!(await seesWipe()));

await assert.rejects(call("wipe"), UnauthorizedError);
await transport.finishAuth(await signIn(kept.page));
assert.equal((await call("wipe")).content[0].text, "wiped");
assert.ok(await seesWipe());
await client.close();
console.log("passed");
