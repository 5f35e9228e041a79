// Puts the page together, and draws it again when the store or the URL changes.

import { byID, fill, onChange } from "./dom.js";
import { focusInput } from "./form.js";
import { isLacking, overview } from "./overview.js";
import { problemsOf } from "./problems.js";
import { linkTo, route } from "./route.js";
import { sidebar } from "./sidebar.js";
import { follow, store } from "./store.js";
import { followTheme } from "./theme.js";
import { clock, count } from "./words.js";
import { runAgain, workbench } from "./workbench.js";

/** @type {import("./types.js").Part & {submit?: () => void, cancel?: () => void}} */
let content;

/** @param {boolean} open whether the sidebar covers a narrow window */
function browse(open) {
  byID("menu").ariaExpanded = String(open);
  document.body.classList.toggle("browsing", open);
}

const side = sidebar((byKeyboard) => {
  browse(false);
  draw();
  if (byKeyboard) focusInput(byID("content"));
});

const drawContent = onChange(() => {
  content = route().key ? workbench(route().key) : overview();
  fill(byID("content"), content.element);
  document.querySelector("main")?.scrollTo(0, 0);
});

const drawState = onChange(() => {
  const { state } = store;
  if (!state) return;
  document.title = `${state.name} · mcpscript dev`;
  fill(byID("name"), state.name);
  fill(byID("problems"), problemsOf(state));
  const warnings = (state.warnings?.length ?? 0) + (state.settings?.filter(isLacking).length ?? 0);
  Object.assign(byID("warnings"), { hidden: warnings === 0, textContent: count(warnings, "warning") });
});

function status() {
  if (!store.connected) return ["cancelled", "dev has stopped"];
  if (store.state?.problems) return ["failed", "Does not load"];
  if (!store.state?.ready) return ["running", "Loading…"];
  return ["done", `${store.state.loads > 1 ? "Reloaded" : "Loaded"} ${clock(store.stateAt)}`];
}

const drawStatus = onChange(() => Object.assign(byID("status"), { className: `status ${status()[0]}`, textContent: status()[1] }));

/** Points to a question that is out of sight, as one of a view's calls is. */
function drawAsking() {
  const isInSight = byID("content").querySelector(".question");
  const call = isInSight ? undefined : [...store.calls.values()].find(({ question }) => question);
  byID("asking").hidden = !call;
  if (call) Object.assign(byID("asking"), { href: linkTo(call.request, call.number), textContent: `${call.request.name} asks you` });
}

let loads = 0;

function draw() {
  if (!store.state) return;
  if (loads > 0 && store.state.loads > loads) runAgain();
  loads = store.state.loads;
  drawState(store.state);
  drawStatus(status().join());
  drawContent(route().key);
  content.update();
  side.update();
  drawAsking();
}

// A timer, not a frame: a save must run the call again while the editor hides this tab.
let due = false;
function drawSoon() {
  if (due) return;
  due = true;
  setTimeout(() => {
    due = false;
    draw();
  }, 16);
}

addEventListener("keydown", (event) => {
  const command = event.ctrlKey || event.metaKey;
  const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input:not([type=checkbox])");
  if (event.defaultPrevented) return;
  if ((event.key === "/" && !isTyping) || (event.key === "k" && command)) {
    event.preventDefault();
    browse(true);
    side.focus();
  } else if (event.key === "Enter" && command) {
    content?.submit?.();
  } else if (event.key === "Escape" && byID("sidebar").contains(document.activeElement)) {
    browse(false);
  } else if (event.key === "Escape") {
    content?.cancel?.();
  }
});
addEventListener("hashchange", draw);
byID("menu").onclick = () => browse(byID("menu").ariaExpanded !== "true");
byID("home").onclick = () => browse(false);
fill(byID("sidebar"), side.elements);
followTheme(byID("theme"));
follow(drawSoon);
