// Makes a form from a schema, with records and lists inside one another.

/** @import { Schema, Values } from "./types.js" */
/** @import { Control } from "./inputs.js" */
import { button, fill, h, newID } from "./dom.js";
import { checkInput, choiceInput, completingInput, jsonInput, numberInput, textInput } from "./inputs.js";
import { asText, isRecord, own } from "./json.js";
import { choicesOf, isForm, resolve, summaryOf } from "./schema.js";

/** @typedef {(name: string, text: string) => Promise<string[]>} Suggest */
/** @typedef {{root: Schema, depth: number, suggest?: Suggest}} Context */
/** @typedef {Control & {child?: (step: string) => Field | undefined}} Group */
/** @typedef {Group & {complain: (message: string) => void}} Field */

/** A record that holds itself goes on as JSON from here. */
const deepest = 12;

/** @type {(schema: Schema, value: unknown, name: string, required: boolean, context: Context) => Group} */
function controlFor(schema, value, name, required, context) {
  const { suggest } = context;
  const choices = choicesOf(schema);
  const inner = { root: context.root, depth: context.depth + 1 };
  if (choices) return choiceInput(schema, value, choices);
  if (schema.type === "boolean") return checkInput(schema, value, required);
  if (schema.type === "integer" || schema.type === "number") return numberInput(schema, value);
  if (schema.type === "string") return suggest ? completingInput(value, (text) => suggest(name, text)) : textInput(schema, value);
  if (inner.depth < deepest && schema.type === "array") return listOf(schema, value, name, required, inner);
  if (inner.depth < deepest && isForm(schema)) return required ? recordOf(schema, value, inner) : optionalRecord(schema, value, inner);
  return jsonInput(schema, value);
}

/**
 * A control with its label, its description, and room for an error.
 * @type {(given: Schema, value: unknown, name: string, required: boolean, context: Context, remove?: HTMLElement) => Field}
 */
function fieldFor(given, value, name, required, context, remove) {
  const schema = resolve(given, context.root);
  const control = controlFor(schema, value, name, required, context);
  const { input } = control;
  const label = h("label", { id: newID() }, remove ? name : (schema.title ?? name));
  const error = h("p", { className: "error", id: newID() });
  const help = h("p", { className: "help", id: newID() }, !remove && schema.description);
  const type = h("span", "type", summaryOf(schema), required && !remove && " · required");
  const element = h("div", remove ? "field item" : "field", h("div", "caption", label, type, remove), help, control.element, error);
  if (input) {
    label.htmlFor = input.id = newID();
    input.ariaRequired = String(required);
    input.setAttribute("aria-describedby", `${help.id} ${error.id}`);
    input.addEventListener("input", () => complain(""));
  } else {
    element.role = "group";
    element.setAttribute("aria-labelledby", label.id);
  }
  /** @param {string} message */
  const complain = (message) => {
    error.textContent = message;
    if (input) input.ariaInvalid = message ? "true" : null;
  };
  return { ...control, element, complain };
}

/** @type {(schema: Schema, value: unknown, context: Context) => Group} */
function recordOf(schema, value, context) {
  const values = isRecord(value) ? value : {};
  const fields = new Map(Object.entries(schema.properties ?? {}).map(([name, property]) =>
    [name, fieldFor(property, own(values, name), name, schema.required?.includes(name) ?? false, context)]));
  return {
    element: h("div", "record", [...fields.values()].map((field) => field.element)),
    read: () => Object.fromEntries([...fields].map(([name, field]) => [name, field.read()]).filter(([, value]) => value !== undefined)),
    child: (name) => fields.get(name),
  };
}

/** @param {HTMLElement} element */
export const focusInput = (element) => /** @type {HTMLElement | null} */ (element.querySelector("input, textarea, select, button.add, button.primary"))?.focus();

/** @param {HTMLElement} element */
const announceChange = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/** @type {(schema: Schema, value: unknown, context: Context) => Group} */
function optionalRecord(schema, value, context) {
  const element = h("div", "list");
  let record = isRecord(value) ? recordOf(schema, value, context) : undefined;
  const draw = () => fill(element, record?.element, button(record ? "Leave out" : "Fill in", toggle, "small add"));
  const toggle = () => {
    record = record ? undefined : recordOf(schema, undefined, context);
    draw();
    focusInput(element);
    announceChange(element);
  };
  draw();
  return { element, read: () => record?.read(), child: (step) => record?.child?.(step) };
}

/** @type {(schema: Schema, value: unknown, name: string, required: boolean, context: Context) => Group} */
function listOf(schema, value, name, required, context) {
  /** @type {Field[]} */
  const items = [];
  const rows = h("div", "rows");
  const renumber = () => items.forEach((item, i) => fill(/** @type {Element} */ (item.element.querySelector("label")), `${name}[${i}]`));
  /** @param {unknown} itemValue */
  const append = (itemValue) => {
    const remove = button("Remove", () => {
      items.splice(items.indexOf(item), 1);
      item.element.remove();
      renumber();
      add.focus();
      announceChange(rows);
    }, "small quiet");
    const item = fieldFor(schema.items ?? {}, itemValue ?? undefined, `${name}[${items.length}]`, true, context, remove);
    items.push(item);
    rows.append(item.element);
    return item;
  };
  const add = button("Add an item", () => {
    focusInput(append(undefined).element);
    announceChange(rows);
  }, "small add");
  if (Array.isArray(value)) value.forEach(append);
  const blank = resolve(schema.items ?? {}, context.root).type === "string" ? "" : null;
  const keepsEmpty = required || (Array.isArray(value) && value.length === 0);
  return {
    element: h("div", "list", rows, add, schema.default != null && h("span", "help", ` by default ${asText(schema.default)}`)),
    read: () => (items.length > 0 || keepsEmpty ? items.map((item) => item.read() ?? blank) : undefined),
    child: (step) => items[Number(step)],
  };
}

/**
 * Finds the innermost field of a line like `lines[0].qty: want an integer`.
 * @type {(top: Group, line: string) => {field: Field, message: string} | undefined}
 */
function locate(top, line) {
  const step = /\.?([\p{L}\p{N}_-]+)|\[(\d+)\]|\["((?:[^"\\]|\\.)*)"\]/uy;
  let field, end = 0;
  for (let found; (found = step.exec(line)); end = step.lastIndex) {
    /** @type {Field | undefined} */
    const inner = (field ?? top).child?.(found[1] ?? found[2] ?? found[3].replace(/\\(.)/g, "$1"));
    if (!inner) break;
    field = inner;
  }
  return field && /^[:.[]/.test(line.slice(end)) ? { field, message: line.slice(end).replace(/^(: |\.)/, "") } : undefined;
}

/**
 * @param {Schema} schema
 * @param {unknown} values
 * @param {Suggest} [suggest]
 */
export function formFor(schema, values, suggest) {
  const top = recordOf(resolve(schema, schema), values, { root: schema, depth: 0, suggest });
  /** @type {Field[]} */
  let wrong = [];
  return {
    element: top.element,
    read: () => /** @type {Values} */ (top.read()),
    /**
     * Shows each line of an error at the field that it names, and returns the other lines.
     * @param {string} error
     */
    complain(error) {
      for (const field of wrong) field.complain("");
      wrong = [];
      return error.split("\n").filter((line) => {
        const found = locate(top, line);
        found?.field.complain(found.message);
        if (found) wrong.push(found.field);
        return !found;
      }).join("\n");
    },
  };
}

/**
 * Has Enter send a form from a box of text too. Shift+Enter makes a new line.
 * @param {HTMLFormElement} form
 */
export function submitOnEnter(form) {
  form.addEventListener("keydown", (event) => {
    const { target } = event;
    const sends = event.ctrlKey || event.metaKey || (target instanceof HTMLTextAreaElement && !target.matches(".raw") && !event.shiftKey);
    if (event.key !== "Enter" || event.isComposing || !sends) return;
    event.preventDefault();
    form.requestSubmit();
  });
}
