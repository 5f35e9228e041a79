// Shows a result as a person wants it.

/** @import { Block, Ending, Result, Turn } from "./types.js" */
import { h, webLink } from "./dom.js";
import { isRecord, tryParse } from "./json.js";
import { dataOf, textBlock } from "./table.js";
import { count } from "./words.js";

/** @type {(block: Block) => HTMLElement} */
function blockOf(block) {
  const { text, uri, mimeType = "", data = block.blob } = block;
  if (block.resource) return h("div", {}, h("p", "help", block.resource.uri), blockOf(block.resource));
  if (text !== undefined) {
    const value = /^\s*[[{]/.test(text) ? tryParse(text) : undefined;
    return isRecord(value) || Array.isArray(value) ? dataOf(value) : text ? textBlock(text) : h("p", "empty", "Empty text.");
  }
  if (data === undefined) return h("p", "prose", block.name && `${block.name}: `, webLink(uri ?? ""));
  const caption = `${mimeType || "binary data"}, ${count(Math.floor((data.replace(/=+$/, "").length * 3) / 4), "byte")}`;
  const media = /^(image|audio)\/[\w.+-]+/.exec(mimeType);
  const src = `data:${media?.[0] ?? "application/octet-stream"};base64,${data}`;
  return h("figure", {},
    media?.[1] === "image" && h("img", { src, alt: caption }),
    media?.[1] === "audio" && h("audio", { src, controls: true }),
    h("figcaption", "help", caption, " · ", h("a", { href: src, download: uri?.split("/").at(-1) || "result" }, "Save")));
}

/** @param {Turn[]} turns */
export const turnsOf = (turns) => turns.map(({ role, content }) => h("div", "turn", h("span", "tag", role), [content].flat().map(blockOf)));

/** @param {Result} result */
export function contentOf(result) {
  const shown = [...(result.content ?? result.contents ?? []).map(blockOf), ...turnsOf(result.messages ?? [])];
  // Text usually repeats the structured content, which then needs no second showing.
  const structured = JSON.stringify(result.structuredContent);
  if (structured && !result.content?.some(({ text = "" }) => JSON.stringify(tryParse(text)) === structured)) shown.push(dataOf(result.structuredContent));
  return shown.length > 0 ? shown : [h("p", "empty", "The result is empty.")];
}

/**
 * Returns why a call failed, or "".
 * @param {Ending} ending
 */
export const failureOf = ({ error, result }) =>
  error ?? (result?.isError ? (result.content ?? []).flatMap((block) => block.text ?? []).join("\n") || "The tool failed." : "");
