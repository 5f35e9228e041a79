// The controls for single values. None refuses what is typed: the server judges
// it, in the words that a model would get.

/** @import { Schema } from "./types.js" */
import { fill, h, newID } from "./dom.js";
import { asText, isNumber, tryParse } from "./json.js";

/**
 * read returns undefined for a value that is left out.
 * @typedef {{element: HTMLElement, input?: HTMLElement, read: () => unknown}} Control
 */

/** @param {Schema} schema */
const hintOf = (schema) => (schema.default == null ? "" : asText(schema.default));

/** @type {(value: string, placeholder: string) => HTMLTextAreaElement} */
const textBox = (value, placeholder) => h("textarea", { value, placeholder, rows: 1, spellcheck: false, autocomplete: "off" });

/** @type {(schema: Schema, value: unknown) => Control} */
export function textInput(schema, value) {
  const input = textBox(asText(value), hintOf(schema));
  let typed = false;
  input.oninput = () => (typed = true);
  // An empty string that came from JSON or the history is kept until the box is touched.
  return { element: input, input, read: () => (typed || typeof value !== "string" ? input.value || undefined : value) };
}

/** @type {(value: unknown, suggest: (text: string) => Promise<string[]>) => Control} */
export function completingInput(value, suggest) {
  const list = h("datalist", { id: newID() });
  const input = h("input", { value: asText(value), spellcheck: false, autocomplete: "off" });
  input.setAttribute("list", list.id);
  input.oninput = input.onfocus = async () => {
    const text = input.value;
    const values = await suggest(text).catch(() => []); // its error is among the server's output
    if (text === input.value) fill(list, values.map((value) => h("option", { value })));
  };
  return { element: h("div", {}, input, list), input, read: () => input.value || undefined };
}

/** @type {(schema: Schema, value: unknown) => Control} */
export function numberInput(schema, value) {
  const input = h("input", { value: asText(value), placeholder: hintOf(schema), autocomplete: "off", className: "number" });
  const read = () => {
    const number = tryParse(input.value.trim().replace(/^(-?)\./, "$10."));
    return isNumber(number) ? number : input.value.trim() || undefined;
  };
  return { element: input, input, read };
}

/** @type {(schema: Schema, value: unknown) => Control} */
export function jsonInput(schema, value) {
  const isPlainText = typeof value === "string" && value !== "" && tryParse(value) === undefined;
  const input = textBox(isPlainText ? value : (JSON.stringify(value) ?? ""), hintOf(schema) || (schema.type === "object" ? '{"name": "value"}' : ""));
  input.className = "code";
  const read = () => {
    const parsed = tryParse(input.value);
    return parsed === undefined ? input.value || undefined : parsed;
  };
  return { element: input, input, read };
}

/** @type {(schema: Schema, value: unknown, required: boolean) => Control} */
export function checkInput(schema, value, required) {
  const input = h("input", { type: "checkbox", checked: (value ?? schema.default) === true });
  let given = required || typeof value === "boolean";
  input.oninput = () => (given = true);
  return { element: input, input, read: () => (given ? input.checked : undefined) };
}

/** @type {(schema: Schema, value: unknown, choices: {value: unknown, label: string}[]) => Control} */
export function choiceInput(schema, value, choices) {
  const none = h("option", { value: "" }, hintOf(schema) ? `${hintOf(schema)} (default)` : "Choose…");
  const input = h("select", {}, none, choices.map(({ label }) => h("option", {}, label)));
  input.selectedIndex = 1 + choices.findIndex((choice) => JSON.stringify(choice.value) === JSON.stringify(value));
  return { element: input, input, read: () => choices[input.selectedIndex - 1]?.value };
}
