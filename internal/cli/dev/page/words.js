// Numbers and times as a person reads them.

/** @type {(n: number, noun: string) => string} */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} ms */
export const duration = (ms) => (ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`);

/** @param {number} at */
export const clock = (at) => new Date(at).toTimeString().slice(0, 8);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
