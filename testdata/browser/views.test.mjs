// Shows each view under the official bridge: node views.test.mjs MCPSCRIPT [FOLDER FOR SCREENSHOTS]
import assert from "node:assert/strict";
import { join } from "node:path";
import { appHost } from "./apphost.mjs";
import { withPage } from "./browser.mjs";

const [program, screenshots] = process.argv.slice(2);
const serve = (script) => [program, "serve", join(import.meta.dirname, script)];
const markup = `<img src=x onerror="document.title='ran'"></script><b>&amp;</b>`;

await withPage(async (page) => {
  await page.setViewportSize({ width: 620, height: 600 });
  const host = await appHost(page);
  let view;
  const sees = (selector, text) => view.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
  const texts = (selector) => view.locator(selector).allTextContents();
  const column = (n) => texts(`td:nth-child(${n})`);
  const press = (selector, key) => view.locator(selector).press(key);
  const background = () => view.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
  const outlines = (selector) => view.locator(selector).evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
  const fitted = async () => {
    const height = await view.locator("html").evaluate((root) => Math.ceil(root.getBoundingClientRect().height));
    await page.waitForFunction((height) => document.querySelector("iframe").style.height === `${height}px`, height);
  };
  const shoot = async (name) => screenshots && page.locator("iframe").screenshot({ path: join(screenshots, `${name}.png`) });
  const show = async (tool, name, selector, text, theme = "light") => {
    view = await host.show(tool, { case: name }, theme);
    await sees(selector, text);
    await fitted();
    await shoot(`${tool}-${name}-${theme}`);
  };
  const staysText = async () => {
    assert.equal(await view.locator("img, td *, text *, #legend button *, #readout b *").count(), 0);
    assert.equal(await view.locator("title").textContent(), "Result");
  };

  async function table() {
    await show("table", "sales", "#count", "6 rows");
    assert.deepEqual(await texts("th"), ["month", "online", "stores"]);
    assert.equal(await background(), "rgb(255, 255, 255)");
    await view.locator("#filter").focus();
    for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await sees("th[aria-sort=ascending]", "stores");
    assert.deepEqual(await column(1), ["Jun", "May", "Apr", "Mar", "Feb", "Jan"]);
    await view.locator("#filter").fill("JU 1400");
    assert.deepEqual([await column(1), await texts("#count")], [["Jun"], ["1 of 6 rows"]]);
    await page.evaluate(() => window.bridge.setHostContext({ theme: "dark" }));
    await view.locator("html[data-theme=dark]").waitFor();
    assert.equal(await background(), "rgb(27, 28, 31)");

    await show("table", "many", "#count", "10,000 rows", "dark");
    assert.equal(await view.locator("tbody tr").count(), 100);
    await press("#scroller", "End");
    await sees("td", /^item 150$/);
    for (let i = 0; i < 2; i++) await press("th:first-child button", "Space");
    assert.deepEqual((await column(1)).slice(0, 2), ["item 9999", "item 9998"]);
    await view.locator("#filter").fill("item 7777");
    assert.deepEqual(await column(1), ["item 7777"]);

    await show("table", "markup", "#count", "2 rows");
    assert.deepEqual([await texts("th"), await column(1)], [[markup, "n"], [markup, "plain"]]);
    await staysText();

    await show("table", "awkward", "#notes", "truncated: true");
    assert.deepEqual(await texts("th"), ["code", "2024", "id", "tags"]);
    assert.deepEqual([await column(3), await column(4)], [["9007199254740993", "2", "3"], ["", "", '["a"]']]);
    for (const order of [["9", "10.5", ""], ["10.5", "9", ""], ["10.5", "", "9"]]) {
      await press("th:nth-child(2) button", "Enter");
      assert.deepEqual(await column(2), order);
    }

    await show("table", "long", "#count", "2 rows");
    await view.locator("#filter").fill("needle");
    assert.deepEqual(await column(1), [`${"word ".repeat(200)}… Show all 2,006 characters`]);
    await press("td button", "Enter");
    assert.deepEqual(await column(1), [`${"word ".repeat(400)}needle`]);

    await show("narrow", "sales", "#count", "6 rows");
    assert.deepEqual(await texts("th"), ["stores", "month"]);
    await show("narrow", "counts", "#message.failed", 'names the column "stores", but the rows have: name, value');
    await show("table", "none", "#message", "No rows.");
    await show("table", "absent", "#message.failed", "no such case");
    await page.evaluate(() => window.bridge.sendToolCancelled({ reason: "stopped by the user" }));
    await sees("#message.failed", "stopped by the user");
    assert.deepEqual(await page.evaluate(() => window.bridge.teardownResource({})), {});
  }

  async function chart() {
    await show("chart", "sales", "text", "Jun");
    assert.deepEqual(await texts("#legend button"), ["online", "stores"]);
    const heights = (await outlines(".bar")).map((d) => [...d.matchAll(/ ([\d.]+)V([\d.]+)h/g)].map(([, base, top]) => base - top));
    assert.deepEqual(heights.map((series) => series.length), [6, 6]);
    assert.ok(Math.abs(heights[1][0] / heights[0][0] - 2100 / 1200) < 1e-9, "bars are in proportion");
    await press("#plot", "ArrowRight");
    assert.deepEqual(await texts("#readout *"), ["Feb", "online: 1870", "stores: 1960"]);
    await shoot("chart-readout");
    await press("#legend button:first-child", "Enter");
    await press("#line", "Enter");
    assert.deepEqual([(await outlines(".bar")).length, (await outlines(".line")).length], [0, 1]);

    await show("chart", "sales", "text", "Jun", "dark");
    assert.equal(await background(), "rgb(27, 28, 31)");

    await show("chart", "many", "#legend", "score", "dark");
    assert.equal((await outlines(".line"))[0].split("L").length, 10_000);
    await press("#plot", "End");
    assert.deepEqual(await texts("#readout *"), ["item 9999", "score: 1762"]);

    await show("chart", "markup", "text", "plain");
    await press("#plot", "Home");
    assert.deepEqual(await texts("#readout *"), [markup, "n: 1"]);
    await staysText();

    await show("chart", "awkward", "text", "007");
    assert.deepEqual(await texts("#legend button"), ["2024"]);
    await show("chart", "counts", "text", "pears");
    await show("line", "sales", "text", "2910");
    assert.deepEqual([await texts("#legend button"), (await outlines(".line")).length], [["stores"], 1]);
    await show("chart", "none", "#message", "No rows.");
  }

  async function ownPage() {
    await show("page", "sales", "output", "sales: Jan");
    await press("button:first-of-type", "Enter");
    await sees("output", "called: 0");
  }

  await host.serving(serve("views.star"), async () => {
    await table();
    await chart();
    await ownPage();
    await press("button:last-of-type", "Enter");
    await sees("output", /^refused: .*no such case/);
    await show("page", "absent", "output", /^error: .*no such case/);
  });
  await host.serving(serve("views.lua"), async () => {
    await show("table", "two", "#count", "2 rows");
    assert.deepEqual(await texts("td"), ["Jan", "1200", "Feb", "1870"]);
    await show("table", "none", "#message", "No rows.");
    await show("chart", "two", "text", "Feb");
    await ownPage();
  });
});
