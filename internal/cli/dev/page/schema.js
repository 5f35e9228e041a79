// Reads a JSON Schema as far as a form needs.

/** @import { Schema } from "./types.js" */
import { asText, isRecord, own } from "./json.js";

/**
 * Follows references, and takes "this or null" as "this".
 * @param {Schema} schema
 * @param {Schema} root
 * @returns {Schema}
 */
export function resolve(schema, root) {
  const mostHops = 20; // references may go round
  for (let hops = 0; hops < mostHops && isRecord(/** @type {unknown} */ (schema)); hops++) {
    const { $ref, anyOf, oneOf, allOf, ...rest } = schema;
    const options = (anyOf ?? oneOf ?? allOf ?? []).filter((option) => option.type !== "null");
    if ($ref) {
      schema = { ...target($ref, root), ...rest };
    } else if (options.length === 1 && !("const" in options[0])) {
      schema = { ...options[0], ...rest };
    } else {
      const types = [schema.type ?? []].flat().filter((type) => type !== "null");
      return { ...schema, type: types.length === 1 ? types[0] : undefined };
    }
  }
  return {};
}

/** @type {(pointer: string, root: Schema) => Schema} */
function target(pointer, root) {
  /** @type {unknown} */
  let found = pointer.startsWith("#") ? root : undefined;
  for (const step of pointer.split("/").slice(1)) {
    found = isRecord(found) ? own(found, step.replaceAll("~1", "/").replaceAll("~0", "~")) : undefined;
  }
  return isRecord(found) ? found : {};
}

/**
 * Returns the values to choose from, if there is a fixed set.
 * @param {Schema} schema
 * @returns {{value: unknown, label: string}[] | undefined}
 */
export function choicesOf(schema) {
  const options = schema.enum?.map((value) => /** @type {Schema} */ ({ const: value })) ?? schema.oneOf ?? schema.anyOf ?? [schema];
  if (!options.every((option) => option?.const !== undefined)) return undefined;
  return options.map((option) => ({ value: option.const, label: option.title ?? asText(option.const) }));
}

/** @param {Schema} schema */
export const isForm = (schema) => schema.type === "object" && Object.keys(schema.properties ?? {}).length > 0;

/**
 * A few words on what a field takes.
 * @param {Schema} schema
 */
export function summaryOf(schema) {
  const { type, format, minimum, maximum } = schema;
  const names = new Map([["string", "text"], ["array", "list"], ["object", isForm(schema) ? "record" : "JSON object"]]);
  const name = choicesOf(schema) ? "choice" : (format ?? names.get(String(type)) ?? type ?? "text or JSON");
  return [name, minimum !== undefined && `≥ ${asText(minimum)}`, maximum !== undefined && `≤ ${asText(maximum)}`].filter(Boolean).join(" ");
}
