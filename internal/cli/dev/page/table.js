// Shows data: records as a table, and the rest as JSON.

/** @import { Values } from "./types.js" */
import { button, fill, h } from "./dom.js";
import { asText, isNumber, isRecord, own, pretty } from "./json.js";
import { count } from "./words.js";

// How much is drawn before the person asks for more.
const rowsAtOnce = 200;
const charactersAtOnce = 100_000;
const charactersInACell = 500;
const mostColumns = 50;

/** @type {(text: string, className?: string, most?: number) => HTMLElement} */
export function textBlock(text, className = "", most = charactersAtOnce) {
  const block = h("pre", { className, tabIndex: 0 }, text.slice(0, most));
  if (text.length <= most) return block;
  const more = button(`Show all ${count(text.length, "character")}`, () => {
    block.textContent = text;
    more.remove();
  }, "small");
  return h("div", {}, block, more);
}

/**
 * @param {unknown} value
 * @returns {value is Values[]}
 */
const isRows = (value) => Array.isArray(value) && value.length > 0 && value.every(isRecord);

/** @param {unknown} value */
const cellClass = (value) => (isNumber(value) ? "number" : value === null ? "none" : "");

/** @param {unknown} value */
function cellOf(value) {
  const text = asText(value);
  return h("td", cellClass(value), text.length > charactersInACell ? textBlock(text, "bare", charactersInACell) : text);
}

/** @param {Values[]} rows */
function tableOf(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  if (columns.length === 0 || columns.length > mostColumns) return textBlock(pretty(rows));
  const body = h("tbody");
  const foot = h("p", "help");
  const showMore = () => {
    for (const row of rows.slice(body.rows.length, body.rows.length + rowsAtOnce)) {
      body.append(h("tr", {}, columns.map((name) => cellOf(own(row, name)))));
    }
    const isAll = body.rows.length === rows.length;
    fill(foot, !isAll && `${body.rows.length} of `, count(rows.length, "row"), !isAll && [" ", button("Show more", showMore, "small")]);
  };
  showMore();
  const head = h("tr", {}, columns.map((name) => h("th", cellClass(own(rows[0], name)), name)));
  return h("div", {}, h("div", { className: "scroll", tabIndex: 0 }, h("table", {}, h("thead", {}, head), body)), foot);
}

/** @type {(value: unknown) => HTMLElement} */
export function dataOf(value) {
  if (isRows(value)) return tableOf(value);
  const fields = isRecord(value) ? Object.entries(value) : [];
  if (fields.length === 0 || fields.length > rowsAtOnce) return textBlock(pretty(value));
  const share = Math.floor(charactersAtOnce / fields.length);
  return h("dl", "data", fields.flatMap(([name, field]) => {
    const shown = isRows(field) ? tableOf(field) : textBlock(isRecord(field) ? pretty(field) : asText(field), "bare", share);
    return [h("dt", {}, name), h("dd", isRows(field) ? "wide" : "", shown)];
  }));
}
