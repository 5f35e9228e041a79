// JSON as it was written: a number keeps its digits, and an object the order of its keys.

/** @import { Values } from "./types.js" */

const exact = /** @type {{rawJSON?: (text: string) => object, isRawJSON?: (value: unknown) => boolean}} */ (JSON);

// JavaScript puts keys such as "2025" first, unless they are read with a mark before them.
const numericKey = /([{,]\s*")((?:\\u0000)*\d+"\s*:)/g;
const isMarked = (/** @type {string} */ key) => key.startsWith("\0") && /^"(\\u0000)+\d+"$/.test(JSON.stringify(key));
const fragileNumber = /\d{16}|\.\d*0(?!\d)|\d[eE][-+]?\d|\.0{6}|-0(?!\.)/;

/** @type {(text: string) => unknown} */
export function parse(text) {
  const plain = JSON.parse(text); // an error then gives its place in the text as it was typed
  const marked = text.replace(numericKey, "$1\\u0000$2");
  return marked !== text || fragileNumber.test(text) ? JSON.parse(marked, asWritten) : plain;
}

/** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
function asWritten(_, value, context) {
  if (typeof value === "number") return context && String(value) !== context.source ? (exact.rawJSON?.(context.source) ?? value) : value;
  if (!isRecord(value) || !Object.keys(value).some(isMarked)) return value;
  const entries = Object.entries(value).map(([key, member]) => /** @type {const} */ ([isMarked(key) ? key.slice(1) : key, member]));
  return new Proxy(Object.fromEntries(entries), { ownKeys: () => entries.map(([key]) => key) });
}

/**
 * Returns undefined for what is not JSON.
 * @param {string} text
 */
export function tryParse(text) {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** @param {unknown} value */
export const isNumber = (value) => typeof value === "number" || Boolean(exact.isRawJSON?.(value));

/**
 * @param {unknown} value
 * @returns {value is Values}
 */
export const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);

/**
 * Ordinary objects and numbers, to compute with or to post to a frame.
 * @param {unknown} value
 */
export const plain = (value) => JSON.parse(JSON.stringify(value ?? {}));

/** @param {unknown} value */
export const pretty = (value) => JSON.stringify(value, null, 2);

/**
 * A string as it is, and anything else as JSON.
 * @param {unknown} value
 */
export const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

/** @type {(record: Values, key: string) => unknown} */
export const own = (record, key) => (Object.hasOwn(record, key) ? record[key] : undefined);
