// The server as a whole: its warnings, settings, grants and output.

/** @import { Part, Script, Setting, State } from "./types.js" */
/** @import { Child } from "./dom.js" */
import { fill, h, onChange } from "./dom.js";
import { outputOf } from "./lines.js";
import { store } from "./store.js";
import { count } from "./words.js";

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
const card = (title, ...children) => h("section", { className: "card", ariaLabel: title }, h("h2", {}, title), ...children);

/** @type {(rows: [Child, Child | Child[]][]) => HTMLElement} */
const pairs = (rows) => h("dl", "data", rows.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

/** @param {Setting} setting */
export const isLacking = (setting) => setting.Required && !setting.Set;

/** @type {(setting: Setting) => [Child, Child[]]} */
function settingRow(setting) {
  const state = setting.Set ? "set" : setting.Default ? `by default ${setting.Default}` : setting.Required ? "not set" : "optional";
  return [setting.Name, [
    h("span", isLacking(setting) ? "tag warn" : "tag", state), " ", setting.Secret && h("span", "tag", "secret"), " ", setting.Description,
    isLacking(setting) && h("p", "help", "Calls fail until you set this variable, or give it with --env-file, and start dev again."),
  ]];
}

/** @param {Script} script */
function grantsOf({ Path, Language, Grants }) {
  const granted = Object.entries(Grants).filter(([, list]) => list?.length);
  return h("div", "script", h("p", {}, h("code", {}, Path), " ", h("span", "tag", Language)), granted.length === 0
    ? h("p", "help", "It may reach no host, file, program or variable.")
    : pairs(granted.map(([kind, list]) => [kind.toLowerCase(), h("code", {}, list?.join(", "))])));
}

/** @param {State} state */
function cardsOf({ warnings = [], settings = [], scripts = [], timers = [] }) {
  return [
    warnings.length > 0 && card("Warnings", h("ul", "warnings", warnings.map((warning) => h("li", "prose", warning)))),
    settings.length > 0 && card("Settings", pairs(settings.map(settingRow))),
    card("Grants", scripts.map(grantsOf)),
    timers.length > 0 && card("Timers", pairs(timers.map(({ Name, Every }) => [Name, Every ? `every ${Every / 1e9} s` : "once on each load"]))),
  ];
}

/** @param {State} state */
function headingOf({ name, version, instructions, items = [], tokens }) {
  const counts = ["tool", "resource", "prompt"].map((kind) => count(items.filter((item) => item.kind === kind).length, kind));
  return h("div", "heading", h("div", "title", h("h1", {}, name), version !== "0.0.0" && h("span", "tag", version)),
    h("p", "subtitle", `${counts.join(", ")}. The list of tools costs a model about ${count(tokens, "token")}.`),
    h("p", "prose description", instructions));
}

/** @returns {Part} */
export function overview() {
  const output = outputOf(() => store.lines);
  const outputCard = card("Output outside calls", output.element);
  const keys = card("Keys", pairs([
    [h("kbd", {}, "/"), "Find a tool; then ↑ ↓ and Enter"], [h("kbd", {}, "Ctrl Enter"), "Run"],
    [h("kbd", {}, "Shift Enter"), "A new line in a field"], [h("kbd", {}, "Esc"), "Cancel the call"],
  ]));
  const element = h("div", "overview");
  const draw = onChange(() => fill(element, store.state?.ready && [headingOf(store.state), ...cardsOf(store.state), outputCard, keys]));
  return {
    element,
    update() {
      draw(store.state);
      outputCard.hidden = store.lines.length === 0;
      output.update();
    },
  };
}
