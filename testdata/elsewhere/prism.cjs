// Runs a Prism mock for each OpenAPI document that is named, in one process, since
// each start of Prism's own command takes seconds. It prints their URLs as one line
// of JSON, with null for a document that Prism cannot read, and ends with its stdin.
const { getHttpOperationsFromSpec } = require("@stoplight/prism-http");
const { createServer } = require("@stoplight/prism-http-server");
const pino = require("pino");

/**
 * @param {string} path
 * @returns {Promise<string>} the mock's URL
 */
async function mock(path) {
  const config = { validateRequest: true, validateResponse: false, checkSecurity: false, errors: false, mock: { dynamic: false } };
  const logger = pino({ enabled: false, customLevels: { success: 12 } });
  const server = createServer(await getHttpOperationsFromSpec(path), { config, cors: false, components: { logger } });
  // Prism throws on some styles of parameter, which would end every mock. Answer 501 instead.
  const request = server.prism.request;
  server.prism.request = (...args) => async () => {
    try {
      return await request(...args)();
    } catch (error) {
      return { _tag: "Left", left: Object.assign(error, { status: 501, name: "prism/errors#THROWN" }) };
    }
  };
  return server.listen(0, "127.0.0.1");
}

Promise.all(process.argv.slice(2).map((path) => mock(path).catch(() => null))).then((urls) => console.log(JSON.stringify(urls)));
process.stdin.on("end", () => process.exit()).resume();
