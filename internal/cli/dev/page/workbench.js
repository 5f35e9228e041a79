// The page of one tool, resource or prompt: its arguments beside its latest call.

/** @import { Call, Item, Part, Request } from "./types.js" */
import { callPart, cancel } from "./call.js";
import { failureOf } from "./content.js";
import { fill, h, onChange } from "./dom.js";
import { editorFor, setDraft } from "./editor.js";
import { submitOnEnter } from "./form.js";
import { recall, remember } from "./memory.js";
import { keyOf, route } from "./route.js";
import { post, store } from "./store.js";
import { messageOf } from "./words.js";

const verbs = { tool: "Run", resource: "Read", prompt: "Get" };
const runKeys = navigator.platform.startsWith("Mac") ? "⌘ Enter" : "Ctrl Enter";

/** @type {(key: string) => Part & {submit: () => void, cancel: () => void}} */
export function workbench(key) {
  const heading = h("div", "heading");
  const editorBox = h("div");
  const run = h("button", "primary");
  const again = h("input", { type: "checkbox", checked: recall("again") === true, onchange: () => remember("again", again.checked) });
  const form = h("form", { className: "card", ariaLabel: "Arguments", noValidate: true },
    editorBox, h("div", "actions", run, h("kbd", {}, runKeys), h("label", "again", again, "Run again on save")));
  const callBox = h("section", { className: "card", ariaLabel: "Call" });
  /** @type {Item | undefined} */
  let item;
  /** @type {ReturnType<typeof editorFor> | undefined} */
  let editor;
  /** @type {Call | undefined} */
  let call;
  /** @type {Part | undefined} */
  let shown;
  let started = 0; // the number of the last call from this form
  let chosen = 0; // and of the one from the history that has filled it

  const drawHeading = onChange(() => fill(heading,
    h("div", "title", h("h1", {}, decodeURIComponent(key.split("/")[1])),
      item && [item.kind, ...(item.tags ?? [])].map((tag) => h("span", tag === "destructive" ? "tag warn" : "tag", tag)), h("span", "place", item?.at)),
    item?.title && item.title !== item.name && h("p", "subtitle", item.title),
    h("p", "prose description", item ? item.description : "The scripts do not declare this now.")));
  const drawEditor = onChange(() => {
    editor = item && editorFor(item);
    fill(editorBox, editor?.element);
    fill(run, item && verbs[item.kind]);
    form.hidden = !item;
  });
  const drawCall = onChange(() => {
    shown = call && callPart(call, item?.hasView ?? false);
    fill(callBox, shown?.element ?? h("p", "empty waiting", "The result will show here."));
  });
  const drawErrors = onChange(() => {
    if (!call?.ending) return;
    if (call.number !== started && call.number !== chosen) return; // the form may hold other arguments by now
    editor?.complain(failureOf(call.ending));
    const wrong = /** @type {HTMLElement | null} */ (form.querySelector("[aria-invalid]"));
    if (call.number === started && wrong) wrong.focus();
    else if (call.number === started) callBox.querySelector(".head")?.scrollIntoView({ block: "nearest" });
  });

  const update = () => {
    item = store.state?.items?.find((other) => key.startsWith(other.kind) && keyOf(other) === key);
    const picked = store.calls.get(route().call);
    if (picked && picked.number !== chosen) setDraft(picked.request, picked.request.arguments);
    chosen = picked?.number ?? chosen;
    call = picked ?? [...store.calls.values()].findLast(({ request }) => !request.byView && keyOf(request) === key);
    drawHeading(item ?? key);
    drawEditor(JSON.stringify([item?.schema, item?.completes, chosen]));
    drawCall(call);
    shown?.update();
    drawErrors(call?.ending);
    callBox.classList.toggle("stale", call?.ending !== undefined && call.ending.loads !== store.state?.loads);
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    const values = editor?.read();
    if (!item || !values) return;
    try {
      started = await start({ kind: item.kind, name: item.name, arguments: values });
      update();
      drawErrors(undefined); // the call may have ended before its number was known
      drawErrors(call?.ending);
    } catch (failure) {
      editor?.refuse(messageOf(failure));
    }
  };
  submitOnEnter(form);
  return {
    element: h("div", "workbench", heading, form, callBox),
    update,
    submit: () => form.requestSubmit(),
    cancel: () => call && !call.ending && cancel(call),
  };
}

/**
 * Starts a call, which takes the place of one that was chosen from the history.
 * @param {Request} request
 */
async function start(request) {
  remember("last", request);
  if (route().call) location.hash = route().key;
  return (await post("call", request)).call;
}

/** Repeats this tab's last call, if the person has asked for that on each save. */
export function runAgain() {
  const last = /** @type {Request | undefined} */ (recall("last"));
  if (last && recall("again")) start(last).catch(() => {}); // the header says when dev has stopped
}
