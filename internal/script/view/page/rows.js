// What the table and the chart share: finding the rows in a result, and showing its state.
/* global mcp */
/* exported options, byID, element, count, clipped, pick, onTable */

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {ViewOptions} */
const options = JSON.parse(byID("options").textContent ?? "{}");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * The start of a long text, and a button for the rest: laying out megabytes stops the page.
 * @param {string} text
 * @returns {string | HTMLElement}
 */
function clipped(text, most = 1000) {
  if (text.length <= most) return text;
  const more = element("button", "", `Show all ${text.length.toLocaleString("en")} characters`);
  const start = element("span", "", `${text.slice(0, most)}… `, more);
  more.onclick = () => start.replaceWith(text);
  return start;
}

/** @param {number} n */
const count = (n) => `${n.toLocaleString("en")} ${n === 1 ? "row" : "rows"}`;

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {unknown} value */
const cellText = (value) => (value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value));

/**
 * Numbers that come as text count, as from a CSV file, but not a code such as "007".
 * @param {unknown[]} cells
 */
function numbersOf(cells) {
  const numbers = [];
  for (const cell of cells) {
    if (cell == null || cell === "") numbers.push(NaN);
    else if (typeof cell === "number") numbers.push(cell);
    else if (typeof cell === "string" && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(cell) && isFinite(Number(cell))) numbers.push(Number(cell));
    else return null;
  }
  return numbers.some((n) => !isNaN(n)) ? numbers : null;
}

/**
 * JavaScript rounds long integers, so they are read again from the result's text.
 * @param {unknown} value
 * @param {string} text
 * @returns {unknown}
 */
function withExactIntegers(value, text) {
  /** @type {(key: string, parsed: unknown, context?: {source?: string}) => unknown} */
  const keep = (_, parsed, { source = "" } = {}) => (/^-?\d+$/.test(source) && !Number.isSafeInteger(parsed) ? source : parsed);
  try {
    return /\d{16}/.test(text) && JSON.stringify(JSON.parse(text)) === JSON.stringify(value) ? JSON.parse(text, keep) : value;
  } catch {
    return value;
  }
}

/**
 * JavaScript puts keys such as "2024" first, so their order is read from the result's text.
 * @param {string[]} keys
 * @param {string} text
 */
function inWrittenOrder(keys, text) {
  if (!keys.some((key) => /^\d+$/.test(key))) return keys;
  const place = new Map();
  for (const [token, colon] of text.matchAll(/"(?:[^"\\]|\\.)*"(:?)/g)) if (colon && !place.has(token)) place.set(token, place.size);
  return keys.sort((a, b) => place.get(`${JSON.stringify(a)}:`) - place.get(`${JSON.stringify(b)}:`) || 0);
}

/**
 * @param {unknown[]} list
 * @param {string} text
 * @param {unknown} [header]
 * @returns {{names: string[], rows: unknown[][]}}
 */
function fromList(list, text, header) {
  if (list.every(isRecord)) {
    const names = inWrittenOrder([...new Set(list.flatMap(Object.keys))], text);
    return { names, rows: list.map((row) => names.map((name) => (Object.hasOwn(row, name) ? row[name] : null))) };
  }
  if (list.every(Array.isArray)) {
    const length = list.reduce((most, row) => Math.max(most, row.length), 0);
    return { names: Array.from({ length }, (_, i) => cellText((Array.isArray(header) && header[i]) || i + 1)), rows: list };
  }
  return { names: ["value"], rows: list.map((item) => [item]) };
}

/**
 * @param {unknown[] | Record<string, unknown>} value
 * @param {string} text
 * @returns {Table}
 */
function tableOf(value, text) {
  let found;
  /** @type {string[]} */
  let notes = [];
  if (Array.isArray(value)) {
    found = fromList(value, text);
  } else {
    const keys = inWrittenOrder(Object.keys(value), text);
    const lists = keys.filter((key) => Array.isArray(value[key]));
    const key = lists.find((key) => key === "rows") ?? lists.find((key) => typeof Object(value[key])[0] === "object") ?? (lists.length === 1 ? lists[0] : undefined);
    if (key === undefined) {
      found = { names: ["name", "value"], rows: keys.map((key) => [key, value[key]]) };
    } else {
      found = fromList(/** @type {unknown[]} */ (value[key]), text, value.columns);
      notes = keys.filter((other) => other !== key && other !== "columns").map((other) => `${other}: ${cellText(value[other])}`);
    }
  }
  const { names, rows } = found;
  return { rows, notes, columns: names.map((name, i) => ({ name, numbers: numbersOf(rows.map((row) => row[i])) })) };
}

/**
 * Returns the index of a column that view_options names.
 * @param {Table} table
 * @param {string} name
 */
function pick({ columns }, name) {
  const index = columns.findIndex((column) => column.name === name);
  if (index < 0) throw new Error(`view_options names the column "${name}", but the rows have: ${columns.map((c) => c.name).join(", ")}`);
  return index;
}

/**
 * Calls draw with each result that has rows. Any other result, and whatever draw throws, is shown as a message.
 * @param {(table: Table) => void} draw
 */
function onTable(draw) {
  /** @type {(text: string, failed?: boolean) => void} */
  const say = (text, failed = false) => {
    Object.assign(byID("message"), { className: failed ? "failed" : "", hidden: !text }).replaceChildren(clipped(text, 20_000));
    byID("view").hidden = Boolean(text);
  };
  mcp.onError((message) => say(message || "The call failed.", true));
  mcp.onResult((given, result) => {
    const text = result.content?.[0]?.text ?? "";
    const value = withExactIntegers(given, text);
    if (!Array.isArray(value) && !isRecord(value)) return say(cellText(value) || "No rows.");
    const table = tableOf(value, text);
    byID("notes").replaceChildren(...table.notes.map((note) => element("span", "", clipped(note))));
    say(table.rows.length > 0 ? "" : "No rows.");
    try {
      if (table.rows.length > 0) draw(table);
    } catch (error) {
      say(error instanceof Error ? error.message : String(error), true);
    }
  });
}
