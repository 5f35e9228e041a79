// A real OAuth provider on loopback, which prints its issuer. Its sign-in page is the
// library's own, and takes any name.
import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const scopes = ["read", "write", "admin"];
const server = createServer();
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const issuer = `http://127.0.0.1:${server.address().port}`;
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
const provider = new Provider(issuer, {
  jwks: { keys: [key] },
  scopes: ["openid", ...scopes],
  features: {
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_context, audience) => ({ audience, scope: scopes.join(" "), accessTokenFormat: "jwt" }),
    },
  },
});
server.on("request", provider.callback());
console.log(`issuer ${issuer}`);
process.stdin.resume().on("end", () => process.exit());
