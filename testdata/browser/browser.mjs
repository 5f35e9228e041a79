// Starts Chromium for a test that testkit.Browser runs.
import { chromium } from "playwright-core";

/** How long a test waits for anything, in milliseconds. It only guards against a hang. */
export const patience = 90_000;

/**
 * Runs a test in a new page, and prints "passed". The test fails if the page
 * throws, or asks for anything that is not on loopback.
 * @param {(page: import("playwright-core").Page) => Promise<void>} test
 */
export async function withPage(test) {
  const browser = await chromium.launch({
    executablePath: process.env.MCPSCRIPT_TEST_CHROMIUM,
    chromiumSandbox: process.getuid?.() !== 0, // its sandbox refuses to run as root
    timeout: patience,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(patience);
    const fault = Promise.withResolvers();
    page.on("pageerror", fault.reject);
    page.on("request", (request) => {
      const { hostname } = new URL(request.url());
      if (!["", "127.0.0.1", "localhost"].includes(hostname)) fault.reject(new Error(`the page asked for ${request.url()}`));
    });
    await Promise.race([test(page), fault.promise]);
    console.log("passed");
  } finally {
    await browser.close();
  }
}
