// Makes elements. A string only ever becomes a text node.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties or only the class
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/** @type {(label: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") => h("button", { type: "button", onclick, className }, label);

/** @param {string} id */
export const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

let lastID = 0;
export const newID = () => `id-${++lastID}`;

/**
 * Returns a function that draws only when its key has changed, so that focus,
 * scrolling and typing survive news of something else.
 * @param {() => void} draw
 * @returns {(key: unknown) => void}
 */
export function onChange(draw) {
  /** @type {unknown} */
  let last = Symbol();
  return (key) => {
    if (key === last) return;
    last = key;
    draw();
  };
}

/**
 * A row of tabs, between which the arrow keys move.
 * @param {string[]} names
 * @param {(name: string) => void} show
 */
export function tabs(names, show) {
  const buttons = names.map((name) => h("button", { type: "button", role: "tab", onclick: () => select(name) }, name));
  const element = h("div", { className: "tabs", role: "tablist" }, buttons);
  /** @param {string} name */
  const select = (name) => {
    buttons.forEach((tab, i) => Object.assign(tab, { ariaSelected: String(names[i] === name), tabIndex: names[i] === name ? 0 : -1 }));
    show(name);
  };
  element.onkeydown = ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const next = (buttons.findIndex((tab) => tab.tabIndex === 0) + (key === "ArrowLeft" ? names.length - 1 : 1)) % names.length;
    select(names[next]);
    buttons[next].focus();
  };
  return { element, select };
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const copy = button(label, async () => {
    copy.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "The browser refused");
    setTimeout(() => (copy.textContent = label), 1200);
  }, "small");
  return copy;
}

/**
 * A link, if the address is one that a browser only navigates to.
 * @param {string} url
 */
export const webLink = (url) =>
  /^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : h("code", {}, url);
