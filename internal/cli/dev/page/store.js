// What the server has said so far, and the way to ask it things.

/** @import { Call, Ending, Line, Question, Request, State } from "./types.js" */
import { parse } from "./json.js";

export const store = {
  /** @type {State | undefined} */
  state: undefined,
  stateAt: 0,
  connected: false,
  /** @type {Map<number, Call>} */
  calls: new Map(),
  /** @type {Line[]} What was printed outside any call. */
  lines: [],
};

/** @type {Map<number, (ending: Ending) => void>} */
const awaited = new Map();

/** @typedef {{kind: string, call: number, at: number, body: unknown}} JournalEvent */

/** @param {JournalEvent} event */
function apply({ kind, call: number, at, body }) {
  const call = store.calls.get(number);
  /** @param {Line[] | undefined} lines */
  const append = (lines) => {
    lines?.push({ .../** @type {Line} */ (body), at });
    lines?.splice(0, lines.length - (store.state?.mostLines ?? Infinity));
  };
  if (kind === "state") {
    Object.assign(store, { state: body, stateAt: at });
  } else if (kind === "kept") {
    for (const known of store.calls.keys()) if (!(/** @type {number[]} */ (body).includes(known))) store.calls.delete(known);
  } else if (kind === "begin") {
    store.calls.set(number, { number, at, request: /** @type {Request} */ (body), lines: [], messages: [] });
  } else if (kind === "line") {
    append(number === 0 ? store.lines : call?.lines);
  } else if (kind === "message") {
    append(call?.messages);
  } else if (call && kind === "progress") {
    call.progress = /** @type {Call["progress"]} */ (body);
  } else if (call && kind === "question") {
    call.question = /** @type {Question | null} */ (body);
  } else if (call && kind === "end") {
    call.ending = /** @type {Ending} */ (body);
    awaited.get(number)?.(call.ending);
    awaited.delete(number);
  }
}

/**
 * Keeps the store up to date.
 * @param {() => void} changed
 */
export function follow(changed) {
  const events = new EventSource("events");
  events.onopen = () => Object.assign(store, { connected: true, calls: new Map(), lines: [] }); // all is sent again
  events.onmessage = ({ data }) => {
    apply(/** @type {JournalEvent} */ (parse(data)));
    changed();
  };
  events.onerror = () => {
    store.connected = false;
    changed();
  };
}

/**
 * @param {"call" | "cancel" | "answer" | "complete"} action
 * @param {object} body
 * @returns {Promise<{call: number, values?: string[]}>}
 */
export async function post(action, body) {
  const response = await fetch(action, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("mcpscript dev is not running");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response.json();
}

/** @type {(call: number) => Promise<Ending>} */
export const endingOf = async (call) => store.calls.get(call)?.ending ?? new Promise((resolve) => awaited.set(call, resolve));

/** @param {Call} call */
export function statusOf({ ending, question }) {
  if (!ending) return question ? "asking" : "running";
  if (ending.cancelled) return "cancelled";
  return ending.error || ending.result?.isError ? "failed" : "done";
}
