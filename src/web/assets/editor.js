// Drives the editor's sheet, which `pages/editor.rs` draws:
//   data-edit="JSON"     opens a form
//   data-editor="JSON"   the form: it is previewed as it is typed in, and saved when it is submitted
//   data-change="JSON"   in the form, saves that edit in place of the form's own
//   data-save="JSON"     saves an edit that needs no form
// On a page with a draft (see `draft.js`), edits go to that. A form that has data-act gives a creature a wound.

import { press } from "./actions.js";
import { openSheet } from "./dialogs.js";
import { parse, toast } from "./dom.js";
import { changeDraft, draftOnPage } from "./draft.js";
import { addEffect, isBlank, keysOf, rearrange } from "./key-fields.js";
import { caughtUp } from "./live.js";
import { send } from "./requests.js";
import { go } from "./transport.js";

/** How long typing has to pause before the preview follows it. */
const PAUSE = 150;

/** @type {number | undefined} */
let pause;
let previews = 0;
let isWorking = false;
/** The open form's edit, before anything was typed. */
let untouched = "";

/**
 * @param {string} route
 * @param {{ subject: object, [field: string]: unknown }} request
 * @returns {Promise<Response>}
 */
function ask(route, request) {
  return send(route, { ...request, subject: { ...request.subject, draft: draftOnPage()?.value } });
}

/**
 * @param {HTMLFormElement} form
 * @returns {HTMLInputElement}
 */
function wordsIn(form) {
  return /** @type {HTMLInputElement} */ (form.querySelector("[data-plain-words]"));
}

/**
 * The form's edit, with all that has been typed.
 * @param {HTMLFormElement} form
 * @returns {{ subject: object, edit: object }}
 */
function editOf(form) {
  const { subject, edit } = JSON.parse(form.dataset.editor ?? "");
  const keys = keysOf(/** @type {Element} */ (form.querySelector("[data-entry]")));
  return { subject, edit: { ...edit, typed: { keys, words: wordsIn(form).value } } };
}

/**
 * The fields of the action that gives the form's wound.
 * @param {HTMLFormElement} form
 * @returns {Record<string, unknown>}
 */
function woundOf(form) {
  const { name, at, heals, effects } = keysOf(/** @type {Element} */ (form.querySelector("[data-entry]")));
  const words = wordsIn(form).value.trim();
  const opening = /^[^,.;:]{1,40}(?=[,.;:]|$)/.exec(words)?.[0].replace(/^./, (first) => first.toUpperCase());
  return { label: name ?? opening ?? "Wound", at, heals, effects: words || undefined, effect_keys: effects };
}

/**
 * Whether the GM has typed nothing in a form, or will do without it.
 * @param {HTMLFormElement} form
 * @returns {boolean}
 */
function canLeave(form) {
  return JSON.stringify(editOf(form)) === untouched || confirm("Go on without saving what you changed in this form?");
}

/** @param {string} request */
async function open(request) {
  openSheet(await (await ask("parts/editor", JSON.parse(request))).text());
  const form = document.querySelector("form[data-editor]");
  if (!(form instanceof HTMLFormElement)) return;
  untouched = JSON.stringify(editOf(form));
  await preview(form, true);
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<{ forms: string, understood: string }>}
 */
async function readWords(form) {
  const words = wordsIn(form).value;
  if (!words.trim()) return { forms: "", understood: "" };
  return (await ask("parts/editor/words", { subject: editOf(form).subject, words })).json();
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} [isUntouched] whether the GM has yet to type, so that what is still missing is no fault
 */
async function preview(form, isUntouched = false) {
  clearTimeout(pause);
  const [own, { act }] = [++previews, form.dataset];
  const asked = act
    ? send("parts/wound", { ...JSON.parse(act), ...woundOf(form) })
    : ask("parts/editor/preview", editOf(form));
  /** @type {Promise<{ html: string, effects: string[], warning?: string | null }>} */
  const shown = asked.then((response) => response.json());
  const [row, words] = await Promise.allSettled([shown, readWords(form)]);
  if (own !== previews) return;
  form
    .querySelector("[data-understood]")
    ?.replaceChildren(words.status === "fulfilled" ? parse(words.value.understood) : "");
  form
    .querySelector("[data-fault]")
    ?.replaceChildren(row.status === "rejected" && !isUntouched ? row.reason.message : "");
  if (row.status === "rejected") return;
  form.querySelector("[data-fault]")?.append(row.value.warning ?? "");
  form.querySelector("#draft-preview")?.replaceChildren(parse(row.value.html));
  const listed = [...(form.querySelector("[data-effects] [data-list]")?.children ?? [])];
  for (const effect of listed.filter((effect) => !isBlank(effect))) {
    effect.querySelector("[data-words]")?.replaceChildren(row.value.effects.shift() ?? "");
  }
}

/**
 * Turns the plain words into effects with forms of their own.
 * @param {HTMLFormElement} form
 */
async function addWords(form) {
  const input = wordsIn(form);
  const words = input.value;
  form.querySelector("[data-effects] [data-list]")?.append(parse((await readWords(form)).forms));
  input.value = input.value.replace(words, "");
  await preview(form);
}

/** @param {HTMLFormElement} form */
async function tryOut(form) {
  const trial = form.querySelector("#trial");
  trial?.replaceChildren(parse(await (await ask("parts/editor/try", editOf(form))).text()));
  trial?.scrollIntoView({ block: "center" });
}

/** @param {{ subject: object, edit: object }} request */
async function save(request) {
  const saved = await (await ask("parts/editor/save", request)).json();
  document.querySelector("form[data-editor]")?.closest("dialog")?.close();
  toast(saved.summary);
  caughtUp(saved.revision ?? 0);
  const draft = draftOnPage();
  if (draft) await changeDraft(draft, saved.draft);
  else if (saved.to) go(saved.to);
}

/**
 * Does one thing at a time, and says in the sheet, if one is open, why it failed.
 * @param {() => Promise<void>} work
 */
async function attempt(work) {
  if (isWorking) return;
  const complaints = document.querySelector("#sheet[open] [data-error]");
  complaints?.replaceChildren();
  document.body.ariaBusy = String((isWorking = true));
  try {
    await work();
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (!complaints) return toast(message, true);
    complaints.textContent = message;
    complaints.scrollIntoView({ block: "nearest" });
  } finally {
    document.body.ariaBusy = String((isWorking = false));
  }
}

/**
 * @param {EventTarget | null} target
 * @returns {HTMLFormElement | null}
 */
function editorAround(target) {
  return target instanceof Element ? target.closest("form[data-editor]") : null;
}

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  const form = editorAround(button);
  const { edit, change, save: whole } = button?.dataset ?? {};
  if (whole) return void attempt(() => save(JSON.parse(whole)));
  if (edit) return void ((!form || canLeave(form)) && attempt(() => open(edit)));
  if (!button || !form) return;
  if (change) {
    const own = JSON.parse(change);
    if (own.type !== "split-row" || canLeave(form)) void attempt(() => save({ ...editOf(form), edit: own }));
  } else if ("try" in button.dataset) void attempt(() => tryOut(form));
  else if ("addWords" in button.dataset) void attempt(() => addWords(form));
  else if (button.matches("[data-remove], [data-raise]")) {
    // The button is in the effect's summary, which would fold or unfold.
    event.preventDefault();
    rearrange(button);
    void preview(form);
  }
});

// Escape would throw away a row that is half written.
document.addEventListener(
  "cancel",
  (event) => {
    const form = document.querySelector("dialog[open] form[data-editor]:not([data-act])");
    if (form instanceof HTMLFormElement && event.target === form.closest("dialog") && !canLeave(form))
      event.preventDefault();
  },
  { capture: true },
);

document.addEventListener("input", ({ target }) => {
  const form = editorAround(target);
  if (!form) return;
  clearTimeout(pause);
  pause = setTimeout(() => void preview(form), PAUSE);
});

document.addEventListener("change", ({ target }) => {
  const form = editorAround(target);
  if (!form || !(target instanceof HTMLSelectElement)) return;
  if ("addEffect" in target.dataset) void attempt(() => addEffect(target).then(() => preview(form)));
  else void preview(form);
});

document.addEventListener("submit", (event) => {
  const form = editorAround(event.target);
  if (!form) return;
  event.preventDefault();
  if (form.dataset.act) press(form, null, woundOf(form));
  else void attempt(() => save(editOf(form)));
});

document.addEventListener("keydown", (event) => {
  const form = editorAround(event.target);
  if (!form || event.key !== "Enter" || event.target !== wordsIn(form) || !wordsIn(form).value.trim()) return;
  event.preventDefault();
  void attempt(() => addWords(form));
});
