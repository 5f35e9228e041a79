// Shows one call, from its first line of output to its result.

/** @import { Call, Ending, Part } from "./types.js" */
import { contentOf, failureOf } from "./content.js";
import { button, copyButton, fill, h, onChange, tabs } from "./dom.js";
import { focusInput } from "./form.js";
import { frameFor } from "./frame.js";
import { plain, pretty } from "./json.js";
import { messagesOf, outputOf } from "./lines.js";
import { recall, remember } from "./memory.js";
import { questionCard } from "./question.js";
import { post, statusOf } from "./store.js";
import { textBlock } from "./table.js";
import { clock, count, duration } from "./words.js";

const statusNames = { running: "Running", asking: "Waiting for you", cancelled: "Cancelled", failed: "Failed", done: "Done" };

/** @param {Call} call */
export const cancel = (call) => post("cancel", { call: call.number }).catch(() => {}); // the header says when dev has stopped

/** @param {Ending} ending */
function sizeOf({ result, tokens }) {
  const media = (result?.content ?? result?.contents ?? []).filter((block) => block.data ?? block.blob).length;
  return [(tokens > 0 || media === 0) && `about ${count(tokens, "token")}`, media > 0 && count(media, "file")].filter(Boolean).join(" and ");
}

/** @type {(call: Call, ending: Ending, hasView: boolean) => Part} */
function outcomeOf(call, ending, hasView) {
  const { result } = ending;
  const failure = failureOf(ending);
  const messages = messagesOf(() => call.messages, call.at);
  /** @type {Record<string, () => HTMLElement | HTMLElement[]>} */
  const panels = {
    ...(hasView && !failure && { View: () => frameFor(call) }),
    Result: () => (ending.cancelled ? h("p", "empty", "The call was cancelled.") : failure || !result ? textBlock(failure, "failure") : contentOf(result)),
    ...(result && { JSON: () => [h("p", "help", `What the model gets: ${sizeOf(ending)}.`), textBlock(pretty(result))] }),
    Messages: () => messages.element,
  };
  const names = Object.keys(panels);
  const panel = h("div", { className: "panel", role: "tabpanel" });
  const bar = tabs(names, (name) => fill(panel, panels[name]()));
  bar.element.ariaLabel = "Outcome";
  // Whoever reads JSON wants it after the next run too, but an error comes first.
  bar.element.addEventListener("click", ({ target }) => remember("json", /** @type {Element} */ (target).textContent === "JSON"));
  bar.select(recall("json") && !failure ? "JSON" : names[0]);
  const copies = h("div", "actions", ending.test && copyButton("Copy as test", ending.test), copyButton("Copy as command", ending.command));
  return { element: h("div", {}, h("div", "bar", bar.element, copies), panel), update: messages.update };
}

/** @type {(call: Call, hasView: boolean) => Part} */
export function callPart(call, hasView) {
  const head = h("div", { className: "head", role: "status" });
  const progress = h("div", "progress");
  const question = h("div");
  const outcomeBox = h("div");
  const output = outputOf(() => call.lines);
  const outputBox = h("section", { ariaLabel: "Output" }, h("h3", {}, "Output"), output.element);
  /** @type {Part | undefined} */
  let outcome;

  const drawHead = onChange(() => {
    const { ending } = call;
    const facts = [`#${call.number}`, clock(call.at), ending && duration(ending.milliseconds), ending?.result && sizeOf(ending)];
    fill(head, h("strong", `status ${statusOf(call)}`, statusNames[statusOf(call)]), h("span", "help", facts.filter(Boolean).join(" · ")),
      !ending && button("Cancel", () => cancel(call), "small"));
  });
  const drawProgress = onChange(() => {
    const { progress: done, total, message } = /** @type {NonNullable<Call["progress"]>} */ (plain(call.progress));
    const amount = total ? `${done} of ${total}` : done;
    const meter = h("progress", total ? { max: total, value: done } : {});
    fill(progress, !call.ending && [meter, h("p", "help", [amount, message].filter(Boolean).join(" · "))]);
  });
  const drawQuestion = onChange(() => {
    fill(question, call.question && questionCard(call.number, call.question));
    queueMicrotask(() => focusInput(question));
  });
  const update = () => {
    drawHead(statusOf(call));
    drawProgress(call.ending ?? call.progress);
    drawQuestion(call.question);
    progress.hidden = Boolean(call.question);
    if (call.ending && !outcome) fill(outcomeBox, (outcome = outcomeOf(call, call.ending, hasView)).element);
    outcome?.update();
    outputBox.hidden = call.lines.length === 0;
    output.update();
  };
  update();
  return { element: h("div", "call", head, progress, question, outcomeBox, outputBox), update };
}
