// Lets the person answer a call: fill in its form, visit its page, or play the model.

/** @import { Question } from "./types.js" */
import { turnsOf } from "./content.js";
import { button, h, webLink } from "./dom.js";
import { formFor, submitOnEnter } from "./form.js";
import { post } from "./store.js";
import { messageOf } from "./words.js";

/** @type {(call: number, question: Question) => HTMLFormElement} */
export function questionCard(call, { number, method, params }) {
  const isSample = method === "sampling/createMessage";
  const form = formFor(isSample ? { properties: { text: { type: "string", title: "Reply" } } } : (params.requestedSchema ?? {}), {});
  const error = h("p", { className: "error", role: "alert" });
  /** @param {object} result */
  const answer = (result) =>
    post("answer", { call, question: number, result }).catch((failure) => (error.textContent = form.complain(messageOf(failure))));

  const card = h("form", { className: "card question", ariaLabel: "Question", noValidate: true },
    h("h3", {}, isSample ? "The tool asks the model. Reply in its place." : "The tool asks you"),
    params.systemPrompt && turnsOf([{ role: "system", content: { text: params.systemPrompt } }]),
    turnsOf(params.messages ?? []),
    params.message && h("p", "prose", params.message),
    params.url && h("p", "prose", webLink(params.url)),
    form.element,
    error,
    h("div", "actions",
      h("button", "primary", params.url ? "Done" : "Answer"),
      !isSample && [button("Decline", () => answer({ action: "decline" })), button("Dismiss", () => answer({ action: "cancel" }), "quiet")]));
  card.onsubmit = (event) => {
    event.preventDefault();
    if (isSample) answer({ role: "assistant", model: "person", content: { type: "text", text: form.read().text ?? "" } });
    else answer({ action: "accept", content: params.url ? undefined : form.read() });
  };
  submitOnEnter(card);
  return card;
}
