// Shows what was printed, and a call's messages, as they arrive.

/** @import { Line, Part } from "./types.js" */
import { h } from "./dom.js";
import { isRecord, pretty, tryParse } from "./json.js";
import { textBlock } from "./table.js";
import { clock, count } from "./words.js";

/** @type {(className: string, current: () => Line[], draw: (line: Line) => HTMLElement) => Part} */
function series(className, current, draw) {
  const gap = h("p", "help");
  const list = h("div", { className, tabIndex: 0 });
  let last = 0;
  const update = () => {
    const lines = current();
    const fresh = lines.filter((line) => line.number > last);
    if (fresh.length === 0) return;
    const follows = list.scrollHeight - list.scrollTop - list.clientHeight < 30;
    list.append(...fresh.map(draw));
    while (list.childElementCount > lines.length) list.firstChild?.remove();
    last = fresh[fresh.length - 1].number;
    gap.textContent = last > lines.length ? `${count(last - lines.length, "earlier line")} not kept` : "";
    if (follows) requestAnimationFrame(() => (list.scrollTop = list.scrollHeight));
  };
  update();
  return { element: h("div", {}, gap, list), update };
}

/** @param {() => Line[]} current */
export const outputOf = (current) => series("output", current, ({ at, text }) =>
  h("div", /^(debug|warning|error)(?=: )/.exec(text)?.[0] ?? "", h("time", {}, clock(at)), h("span", {}, text)));

/** @type {(current: () => Line[], start: number) => Part} */
export const messagesOf = (current, start) => series("messages", current, ({ at, label, text }) => {
  const message = tryParse(text);
  const name = isRecord(message) ? String(message.method ?? (message.error ? "error" : "result")) : "a long message";
  const arrow = h("span", { title: label }, label === "sent" ? "→ " : "← ");
  const details = h("details", {}, h("summary", {}, arrow, name, h("time", {}, `+${at - start} ms`)));
  details.addEventListener("toggle", () => details.append(textBlock(message ? pretty(message) : text)), { once: true });
  return details;
});
