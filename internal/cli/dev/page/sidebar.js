// Lists the items, or the calls so far. One box searches both, and the arrow keys move from it.

/** @import { Call, Item } from "./types.js" */
import { fill, h, newID, onChange, tabs } from "./dom.js";
import { asText } from "./json.js";
import { linkTo, route } from "./route.js";
import { statusOf, store } from "./store.js";
import { clock, duration } from "./words.js";

/** More rows are drawn as the list is scrolled, so a key costs the same with any number of tools. */
const rowsAtOnce = 80;

/** @typedef {() => HTMLElement} Row */

const groups = { tool: "Tools", resource: "Resources", prompt: "Prompts" };

/** @type {(href: string, ...children: HTMLElement[]) => HTMLAnchorElement} */
const row = (href, ...children) => h("a", { href, id: newID(), role: "option", tabIndex: -1 }, children);

/** @type {(words: string[], text: string) => boolean} */
const hasAll = (words, text) => words.every((word) => text.toLowerCase().includes(word));

/** @type {(items: Item[], words: string[]) => Row[]} */
function itemRows(items, words) {
  /** @param {Item} item */
  const rank = ({ name }) => (name.toLowerCase() === words.join(" ") ? 0 : hasAll(words, name) ? 1 : 2);
  const found = items.filter((item) => hasAll(words, `${item.name} ${item.title ?? ""} ${item.description ?? ""}`)).sort((a, b) => rank(a) - rank(b));
  return [...new Set(found.map((item) => item.kind))].flatMap((kind) => {
    const members = found.filter((item) => item.kind === kind);
    return [
      () => h("h2", { role: "presentation" }, groups[kind], h("span", {}, members.length.toLocaleString("en"))),
      ...members.map((item) => () => row(linkTo(item), h("span", "name", item.name), h("span", "about", item.description?.split("\n\n")[0].slice(0, 120)))),
    ];
  });
}

/** @type {(calls: Call[], words: string[]) => Row[]} */
const callRows = (calls, words) => calls.toReversed().flatMap((call) => {
  const { request, ending } = call;
  const given = Object.entries(request.arguments).map(([name, value]) => `${name}=${asText(value).slice(0, 80)}`).join(" ");
  if (!hasAll(words, `${request.name} ${given} ${statusOf(call)}`)) return [];
  const facts = [clock(call.at), ending && duration(ending.milliseconds), statusOf(call) !== "done" && statusOf(call), request.byView && "by a view"];
  return () => row(linkTo(request, call.number), h("span", `name status ${statusOf(call)}`, request.name),
    h("span", "about", facts.filter(Boolean).join(" · ")), h("span", "about", given));
});

/** @param {(byKeyboard: boolean) => void} chosen is told when a row has been chosen */
export function sidebar(chosen) {
  const list = h("div", { id: newID(), className: "options", role: "listbox", ariaLabel: "Matches", tabIndex: -1 });
  const search = h("input", { type: "search", role: "combobox", ariaLabel: "Find", ariaExpanded: "true", placeholder: "Find", autocomplete: "off" });
  search.setAttribute("aria-controls", list.id);
  let showsHistory = false;
  /** @type {HTMLAnchorElement[]} */
  let rows = [];
  /** @type {Row[]} */
  let found = [];
  let active = -1;

  /** @param {number} index */
  const activate = (index) => {
    rows[active]?.classList.remove("active");
    active = Math.min(Math.max(index, 0), rows.length - 1);
    rows[active]?.classList.add("active");
    rows[active]?.scrollIntoView({ block: "nearest" });
    search.setAttribute("aria-activedescendant", rows[active]?.id ?? "");
  };
  const mark = () => {
    const hash = showsHistory ? location.hash : `#${route().key}`;
    list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    rows.find((link) => link.getAttribute("href") === hash)?.setAttribute("aria-selected", "true");
  };
  const drawMore = (wanted = rowsAtOnce) => {
    list.append(...found.splice(0, wanted).map((make) => make()));
    rows = [...list.querySelectorAll("a")];
    mark();
  };
  /** @param {number} [wanted] how many rows */
  const draw = (wanted) => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const nothing = words.length > 0 ? "Nothing matches." : showsHistory ? "No calls yet." : "Nothing is declared yet.";
    found = showsHistory ? callRows([...store.calls.values()], words) : itemRows(store.state?.items ?? [], words);
    fill(list, found.length === 0 && h("p", "empty", nothing));
    active = -1;
    drawMore(wanted);
  };
  list.onscroll = () => found.length > 0 && list.scrollHeight - list.scrollTop < 2 * list.clientHeight && drawMore();
  const bar = tabs(["Server", "History"], (name) => {
    showsHistory = name === "History";
    search.value = "";
    draw();
    list.scrollTop = 0;
  });
  bar.select("Server");

  search.oninput = () => {
    draw();
    activate(0);
    list.scrollTop = 0;
  };
  search.onkeydown = (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") activate(active + (event.key === "ArrowDown" ? 1 : -1));
    else if (event.key === "Enter") rows[Math.max(active, 0)]?.click();
    else return;
    event.preventDefault();
  };
  list.onclick = ({ target, detail }) => void (/** @type {Element} */ (target).closest("a") && setTimeout(chosen, 0, detail === 0));

  const [drawOnNews, markOnMove] = [onChange(() => draw(Math.max(list.childElementCount, rowsAtOnce))), onChange(mark)];
  return {
    elements: [bar.element, h("div", "search", search, h("kbd", {}, "/")), list],
    focus: () => (search.focus(), search.select()),
    update() {
      drawOnNews(showsHistory ? [...store.calls.values()].map((call) => call.number + statusOf(call)).join() : store.state);
      markOnMove(location.hash);
    },
  };
}
