// Why the last save did not load, at its line of source.

/** @import { Problem, State } from "./types.js" */
import { h } from "./dom.js";

/** @param {Problem} problem */
function problemOf({ At, Message, Source, Traceback }) {
  const [cause, ...wayOut] = Message.split("\n");
  const characters = [...Source];
  const col = Math.max(At.Col - 1, 0);
  const [, fault = "", rest = ""] = /^([\p{L}\p{N}_]+|.)(.*)$/u.exec(characters.slice(col).join("") || " ") ?? [];
  return h("div", "problem",
    h("p", "prose", At.File && h("code", {}, [At.File, At.Line, At.Col].filter(Boolean).join(":")), " ", h("strong", {}, cause)),
    Source && h("pre", "source", h("span", "gutter", String(At.Line)), characters.slice(0, col).join(""), h("mark", {}, fault), rest),
    h("p", "prose", wayOut.join("\n")),
    Traceback && h("pre", "bare", Traceback));
}

/** @param {State} state */
export const problemsOf = ({ problems, ready }) => problems && h("div", "problems",
  h("h2", {}, ready ? "The save did not load, so the last good version still runs" : "The scripts do not load. Mend them and save."),
  problems.map(problemOf));
