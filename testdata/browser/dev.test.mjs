// Does an author's jobs on the page of `mcpscript dev`, which serves testdata/dev/shop.star.
// With MCPSCRIPT_TEST_SCREENSHOTS naming a folder, it saves a picture of each state there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withPage } from "./browser.mjs";

const [url, script, binary, secret] = process.argv.slice(2);
const source = readFileSync(script, "utf8");
const shell = (command) =>
  execFileSync("sh", ["-c", command], { cwd: dirname(script), env: { PATH: `${dirname(binary)}:/usr/bin:/bin`, SHOP_TOKEN: secret }, encoding: "utf8" });

await withPage(async (page) => {
  const call = page.getByRole("region", { name: "Call" });
  const form = page.getByRole("form", { name: "Arguments" });
  const question = page.getByRole("form", { name: "Question" });
  const see = (text, within = page) => within.getByText(text).first().waitFor();
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  const tab = (name, within) => within.getByRole("tab", { name }).click();
  const field = (name, within = form) => within.getByLabel(name, { exact: true });
  const picture = async (name) => {
    const folder = process.env.MCPSCRIPT_TEST_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
  };
  const open = async (name) => {
    await page.keyboard.press("Control+k");
    await page.keyboard.type(name);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name, level: 1 }).waitFor();
    await form.locator(":focus").waitFor();
  };
  let calls = 0;
  const run = async (status) => {
    await page.keyboard.press("Control+Enter");
    await see(new RegExp(`^${status}#${++calls} `), call);
  };
  const copy = async (what) => {
    await page.evaluate(() => navigator.clipboard.writeText(""));
    await press(`Copy as ${what}`);
    for (let tries = 0; tries < 1000; tries++) {
      const text = await page.evaluate(() => navigator.clipboard.readText());
      if (text) return text;
    }
    throw new Error("nothing was copied");
  };
  const tests = [];

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.setViewportSize({ width: 1200, height: 720 });
  await page.goto(url);

  // The overview has what check says.
  await see("api.example.com", page.getByRole("region", { name: "Grants" }));
  await see("The supplier's key", page.getByRole("region", { name: "Settings" }));
  await see('the tool "supplier" has no description', page.getByRole("region", { name: "Warnings" }));
  await picture("overview");

  // From the keyboard alone, to a table.
  await page.keyboard.press("/");
  await page.keyboard.type("stoc");
  await page.keyboard.press("Enter");
  await form.locator("textarea:focus").waitFor();
  await page.keyboard.type(" g");
  await page.keyboard.press("Enter");
  await see(`#${++calls} `, call);
  await see("2 rows", call);
  assert.deepEqual(await call.getByRole("columnheader").allTextContents(), ["sku", "name", "price", "in_stock"]);
  await tab("JSON", call);
  await see(/What the model gets: about \d+ tokens/, call);
  await tab("Messages", call);
  await call.getByText("tools/call").click();
  await see('"text": " g"', call);
  await picture("messages");

  // Records in a list, with an error at its field.
  await open("order");
  await press("Add an item");
  await page.keyboard.type("TEA-01");
  await field("qty").fill("2");
  await press("Add an item");
  await page.keyboard.type("POT-07");
  await field("qty").nth(1).fill("one");
  await run("Failed");
  await see('want an integer, got "one"', form.getByRole("group", { name: "lines[1]" }));
  await form.locator("[aria-invalid]:focus").waitFor();
  await picture("field-error");
  await field("qty").nth(1).fill("1");
  await field("shipping").selectOption("courier");
  await run("Done");
  await see("63.5", call);
  await see("reserved 2 articles", call);
  await see("info: shipping by courier", call);
  assert.equal(await form.locator("[aria-invalid]").count(), 0);
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Backspace");
  await page.getByRole("heading", { level: 1 }).click();
  await picture("light");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.waitForFunction(() => document.documentElement.style.colorScheme === "dark");
  await picture("dark");
  await page.emulateMedia({ colorScheme: "light" });
  assert.equal(JSON.parse(shell(await copy("command"))).total, 63.5);
  tests.push(await copy("test"));

  // A broken save shows its line. A good one keeps the form, and runs the call again.
  await field("Run again on save").check();
  writeFileSync(script, source.replace("rows = []", "rows = [] + missing_name"));
  await see("undefined: missing_name", page.getByRole("alert"));
  assert.equal(await page.locator("mark").textContent(), "missing_name");
  const { y } = await page.locator("mark").boundingBox();
  assert.ok(y > 48 && y < 720, "the error is out of sight");
  await picture("broken-save");
  writeFileSync(script, source.replace("48.5", "50.5").replace("gift: bool = False", 'gift: bool = False, note: str = ""'));
  await see(`#${++calls} `, call);
  await see("65.5", call);
  await field("note").waitFor();
  assert.equal(await field("sku").nth(1).inputValue(), "POT-07");
  assert.equal(await page.locator("mark").count(), 0);
  await field("Run again on save").uncheck();
  writeFileSync(script, source);
  await field("note").waitFor({ state: "detached" });

  // Raw JSON goes both ways, and the page can be loaded again.
  await tab("JSON", form);
  assert.equal(JSON.parse(await field("Arguments as JSON").inputValue()).shipping, "courier");
  await field("Arguments as JSON").fill('{"lines": [{"sku": "X", "qty": 9007199254740993}], "to": {"city": "Oslo"}');
  await tab("Form", form);
  await see(/JSON/, form.getByRole("alert"));
  await field("Arguments as JSON").fill('{"lines": [{"sku": "X", "qty": 9007199254740993}], "to": {"city": "Oslo"}}');
  await tab("Form", form);
  await page.reload();
  assert.equal(await field("qty").inputValue(), "9007199254740993");
  assert.equal(await field("city").inputValue(), "Oslo");
  await run("Failed");
  await see("there is no article X", call);
  await see("Traceback", call);
  await picture("failure");
  tests.push(await copy("test"));
  assert.match(tests.at(-1), /9007199254740993/);

  // Questions.
  await open("refund");
  await run("Waiting for you");
  await open("stock");
  await page.getByRole("link", { name: "refund asks you" }).click();
  await field("amount", question).fill("0");
  await press("Answer");
  await question.locator("[aria-invalid]").waitFor();
  await picture("question");
  await field("amount", question).fill("12");
  await press("Answer");
  await see("Write an apology", question);
  await field("Reply", question).fill("Sorry!");
  await page.keyboard.press("Enter");
  await see("refunded 12: Sorry!", call);
  tests.push(await copy("test"));

  // Progress and prints come while it runs, and Escape cancels.
  await open("recount");
  await run("Running");
  await see("1 of 4 · shelf A", call);
  await see("opening the store room", call);
  await picture("running");
  await page.keyboard.press("Escape");
  await see("The call was cancelled.", call);

  await open("report");
  await run("Done");
  await see("all is well", call);

  await open("logo");
  await run("Done");
  await page.waitForFunction(() => document.querySelector("figure img")?.naturalWidth === 96);

  // A resource with completion, and a prompt.
  await open("shop://article/{sku}");
  await page.keyboard.type("P");
  await form.locator('option[value="POT-07"]').waitFor({ state: "attached" });
  await field("sku").fill("a b/c");
  await run("Done");
  await see("all about a b/c", call);
  assert.equal(shell(await copy("command")), "all about a b/c\n");
  tests.push(await copy("test"));
  await open("advert");
  await run("Failed");
  await form.locator("[aria-invalid]").waitFor();
  await field("article").fill("tea");
  await run("Done");
  await see("Praise tea", call);
  tests.push(await copy("test"));

  // Markup stays text, on the page and in a shell.
  await open("echo");
  const markup = `<img src=x onerror="document.title='run'"> $(false) '`;
  await field("value").fill(markup);
  await run("Done");
  assert.equal(await call.getByRole("tabpanel").textContent(), markup);
  assert.equal(await page.locator("main img, nav img").count(), 0);
  assert.equal(shell(`${await copy("command")} 2>/dev/null`), `${markup}\n`);
  tests.push(await copy("test"));

  await open("supplier");
  await run("Done");
  await see("the key is [SHOP_TOKEN]", call);
  await see("using [SHOP_TOKEN]", call);
  assert.ok(!(await page.content()).includes(secret));

  // The copied tests pass.
  const setUp = `:\n    test.serve(env = {"SHOP_TOKEN": "${secret}"})\n`;
  writeFileSync(script.replace(/\.star$/, "_test.star"), tests.map((test) => test.replace(":\n", setUp)).join("\n"));
  assert.match(shell("mcpscript test || true"), new RegExp(`${tests.length} passed, 0 failed`));

  // Views, which are kept from the page.
  const view = page.frameLocator("iframe");
  await open("levels");
  await run("Done");
  await see("CUP-12", view);
  await picture("view");
  await open("till");
  await run("Done");
  await see('open: true, page: refused, origin: null, referrer: ""', view);
  assert.ok(!(await page.locator("iframe").getAttribute("src")).includes(new URL(url).pathname));
  await press("Look up", view);
  await see("Cast iron pot", view);
  calls++;

  // The history brings back a call, with its arguments.
  await tab("History", page);
  await see("by a view", page.getByRole("listbox"));
  await page.getByRole("option").filter({ hasText: '"qty":"one"' }).click();
  await see("#2 ", call);
  assert.equal(await field("qty").nth(1).inputValue(), "one");
  await picture("history");
  await tab("Server", page);

  // A narrow window never scrolls sideways.
  await page.setViewportSize({ width: 380, height: 760 });
  await press("Browse");
  await picture("narrow-list");
  await page.getByRole("option", { name: /^stock/ }).click();
  await run("Done");
  assert.deepEqual(await page.evaluate(() => [document.body, document.querySelector("main")].map((box) => box.scrollWidth - box.clientWidth)), [0, 0]);
  await picture("narrow");

  // 1,000 more tools.
  await page.setViewportSize({ width: 1200, height: 720 });
  writeFileSync(script, `${source}\nfor n in range(1000):\n    mcp.tool(stock, name = "shelf_%d" % n, description = "List what is on shelf %d." % n)\n`);
  await see("1,010", page.locator("nav"));
  await call.and(page.locator(".stale")).waitFor();
  await picture("many");
  assert.ok((await page.getByRole("listbox").getByRole("option").count()) < 200);
  // The list stays while its rows are replaced, as they are each time that the server has news.
  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.getByRole("option", { name: /^shelf_120 / }).waitFor();
  await open("shelf_999");
  await run("Done");
  await see("4 rows", call);

  // Keys keep their order and numbers their digits, both ways, and a long cell waits to be asked for.
  writeFileSync(script, `${source}\nmcp.tool(lambda row = {}: [row | {"notes": "word " * 400}], name = "pivot")\n`);
  await call.and(page.locator(".stale")).waitFor();
  await open("pivot");
  await field("row").fill('{"region": "a,\\"7\\":", "2026": 3.0, "2025": 9007199254740993}');
  await run("Done");
  assert.deepEqual(await call.getByRole("columnheader").allTextContents(), ["region", "2026", "2025", "notes"]);
  assert.deepEqual(await call.getByRole("cell").allTextContents(), ['a,"7":', "3.0", "9007199254740993", `${"word ".repeat(100)}Show all 2,000 characters`]);
  await press("Show all 2,000 characters");
  assert.equal(await call.getByRole("cell").last().textContent(), "word ".repeat(400));
});
