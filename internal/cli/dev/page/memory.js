// What was typed and chosen. It lasts as long as the tab, since it may be private.

import { parse } from "./json.js";

/** @type {Map<string, unknown>} */
const known = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return known.has(key) ? known.get(key) : (parse(sessionStorage.getItem(key) ?? "null") ?? undefined);
  } catch {
    return undefined; // the browser allows no storage
  }
}

/** @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  known.set(key, value);
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or off, so it lasts until the page is loaded again.
  }
}
