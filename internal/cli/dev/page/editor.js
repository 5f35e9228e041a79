// The arguments of an item, as a form or as JSON. What is typed outlasts a save.

/** @import { Item, Values } from "./types.js" */
import { fill, h, tabs } from "./dom.js";
import { formFor } from "./form.js";
import { isRecord, parse, pretty, tryParse } from "./json.js";
import { recall, remember } from "./memory.js";
import { keyOf } from "./route.js";
import { isForm } from "./schema.js";
import { post } from "./store.js";
import { messageOf } from "./words.js";

/**
 * json is set while the arguments are typed as JSON.
 * @typedef {{values: Values, json?: string}} Draft
 */

/** @param {{kind: string, name: string}} item */
const draftOf = (item) => /** @type {Draft} */ (recall(keyOf(item)) ?? { values: {} });

/** @type {(item: {kind: string, name: string}, values: Values) => void} */
export const setDraft = (item, values) => remember(keyOf(item), { values, json: draftOf(item).json === undefined ? undefined : pretty(values) });

/** @param {Item} item */
export function editorFor(item) {
  const draft = draftOf(item);
  const body = h("div");
  const error = h("p", { className: "error", role: "alert" });
  const raw = h("textarea", { className: "code raw", ariaLabel: "Arguments as JSON", spellcheck: false, value: draft.json ?? "" });

  /** @type {import("./form.js").Suggest} */
  const suggest = async (name, value) => {
    const ref = item.kind === "prompt" ? { type: "ref/prompt", name: item.name } : { type: "ref/resource", uri: item.name };
    return (await post("complete", { ref, argument: { name, value }, context: { arguments: form.read() } })).values ?? [];
  };
  const newForm = () => formFor(item.schema, draft.values, item.completes ? suggest : undefined);
  let form = newForm();

  const keep = () => {
    if (draft.json === undefined) {
      // An argument that a save has taken away may be back after the next one.
      const absent = Object.entries(draft.values).filter(([name]) => !Object.hasOwn(item.schema.properties ?? {}, name));
      draft.values = { ...Object.fromEntries(absent), ...form.read() };
    } else {
      const typed = tryParse((draft.json = raw.value));
      if (isRecord(typed)) draft.values = typed;
    }
    remember(keyOf(item), draft);
  };
  body.oninput = keep;

  const modes = tabs(["Form", "JSON"], (mode) => {
    if (mode === "JSON" && draft.json === undefined) {
      draft.json = raw.value = pretty(form.read());
    } else if (mode === "Form" && draft.json !== undefined) {
      if (!read()) return modes.select("JSON"); // the form could not hold what was typed
      [draft.json, form] = [undefined, newForm()];
    }
    remember(keyOf(item), draft);
    fill(body, mode === "JSON" ? raw : isForm(item.schema) ? form.element : h("p", "empty", "No arguments."));
  });
  modes.element.ariaLabel = "Arguments";

  /** Returns the arguments, or says what is wrong with them. */
  const read = () => {
    error.textContent = form.complain("");
    if (draft.json === undefined) return form.read();
    try {
      const typed = parse(raw.value.trim() || "{}");
      if (isRecord(typed)) return typed;
      error.textContent = 'The arguments must be an object, like {"name": "value"}.';
    } catch (failure) {
      error.textContent = messageOf(failure);
    }
    return undefined;
  };
  modes.select(draft.json === undefined ? "Form" : "JSON");

  return {
    element: h("div", {}, modes.element, body, error),
    read,
    /** @param {string} message why a call did not start */
    refuse: (message) => (error.textContent = message),
    /** @param {string} message why a call failed */
    complain: (message) => form.complain(message.includes("invalid arguments for the ") ? message.replace(/ \(error -\d+\)$/, "") : ""),
  };
}
