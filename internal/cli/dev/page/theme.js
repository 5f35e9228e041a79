// Light or dark: the system's choice, until the person makes one.

import { recall, remember } from "./memory.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = () => String(recall("theme") ?? (prefersDark.matches ? "dark" : "light"));

function apply() {
  document.documentElement.style.colorScheme = theme();
  dispatchEvent(new Event("themechange"));
}

/** @param {HTMLElement} toggle */
export function followTheme(toggle) {
  toggle.onclick = () => {
    remember("theme", theme() === "dark" ? "light" : "dark");
    apply();
  };
  prefersDark.onchange = apply;
  apply();
}
