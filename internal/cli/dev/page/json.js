// JSON in which a number too long for JavaScript keeps its digits.

/** @import { Values } from "./types.js" */

const exact = /** @type {{rawJSON?: (text: string) => object, isRawJSON?: (value: unknown) => boolean}} */ (JSON);

/** @type {(text: string) => unknown} */
export const parse = (text) => (/\d{16}/.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text));

/** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
const keepDigits = (_, value, context) =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context ? (exact.rawJSON?.(context.source) ?? value) : value;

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

/** @param {unknown} value */
export const pretty = (value) => JSON.stringify(value, null, 2);

/**
 * A string as it is, and anything else as JSON.
 * @param {unknown} value
 */
export const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

/** @type {(record: Values, key: string) => unknown} */
export const own = (record, key) => (Object.hasOwn(record, key) ? record[key] : undefined);
