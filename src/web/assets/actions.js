// Carries out what buttons and forms say in their attributes:
//   data-open="PATH"    fetches a form into the sheet
//   data-act="JSON"     does a campaign action, adding a form's fields
//   data-post="PATH"    posts a form's fields, or from a button, the revision
//   data-show="PATH"    posts a form's fields, and shows the answer in the element that data-into names
//   data-upload="PATH"  posts a form with files; with data-raw, the file alone
//   data-with="JSON"    adds to the fields, from the form or from the button that submits it
//   data-recall="group" adds a field from the checkbox that remembers it
//   data-confirm, data-tell  ask first, and say so afterwards
//   data-then="PATH"    goes to that page afterwards, from the form or from the button that submits it
//   data-keep           leaves a form filled in afterwards
//   data-clears         empties a form at once, ready for the next entry
//   data-opens="ID"     opens that creature on the board afterwards
//   data-reads-type     on a submit button, reads a word after the dice as their type of damage
//   data-again          on a submit button, leaves the sheet open, and reports in its data-told element

import { reveal } from "./board.js";
import { openSheet } from "./dialogs.js";
import { criticalDealt } from "./discord.js";
import { parse, toast } from "./dom.js";
import { fieldsOf, isRemembered, resetForm } from "./forms.js";
import { caughtUp, revision, whenDrawn } from "./live.js";
import { sendWithDice } from "./real-dice.js";
import { Refusal, send } from "./requests.js";
import { go } from "./transport.js";

/**
 * One press of a button or submission of a form, with the fields as they were at that moment. Two presses that ask for
 * the same thing have the same `what`.
 * @typedef {{ source: HTMLElement, submitter: HTMLElement | null, fields: Record<string, unknown>, what: string }} Press
 */

/** Two presses of one control this close together are one slip of the finger. */
export const DOUBLE_TAP = 450;

/**
 * For each way past a refusal that a page can offer: its button, and the fields to send again with.
 * @type {Record<string, [string, Record<string, unknown>] | undefined>}
 */
const WAYS_OUT = {
  force: ["Let it happen", { force: true }],
  confirm: ["Change it anyway", { ask_first: false }],
};

/** Presses are carried out one at a time, in the order made. */
let queue = Promise.resolve();
/** @type {Set<Press>} */
const unfinished = new Set();
let lastPress = { what: "", at: -Infinity };
/** The revision that the page showed when the sheet opened. What the GM has filled in since was meant for that one. */
let sheetRevision = 0;
/** The last change that was asked for, until its answer comes. Asking again uses the same id, so it is done once. */
let unanswered = { what: "", id: "" };

/**
 * @param {HTMLElement} source the button or the form
 * @param {HTMLElement | null} submitter the button that submitted a form
 * @param {Record<string, unknown>} [overrides] fields that take the place of the form's
 */
export function press(source, submitter, overrides = {}) {
  const fields = { ...fieldsFor(source, submitter), ...overrides };
  const what = JSON.stringify([source.dataset, fields]);
  // A form that was emptied has been typed in again, so the same entry twice is meant twice.
  if (source instanceof HTMLFormElement && "clears" in source.dataset) source.reset();
  else if (!source.dataset.open && what === lastPress.what && performance.now() - lastPress.at < DOUBLE_TAP) return;
  else if ([...unfinished].some((other) => other.what === what))
    return toast("Still working on that. It will be done once.");
  if (source.dataset.confirm && !confirm(source.dataset.confirm)) return;

  lastPress = { what, at: performance.now() };
  errorBoxOf(source)?.replaceChildren();
  if (unfinished.size === 0) toast("");
  const pressed = { source, submitter, fields, what };
  unfinished.add(pressed);
  showWhetherBusy();
  const work = async () => {
    await carryOut(pressed);
    unfinished.delete(pressed);
    showWhetherBusy();
  };
  if (isQuestion(source)) void work();
  else queue = queue.then(work);
}

/**
 * A question, such as one about odds, changes nothing and may take long, so no other press waits for it.
 * @param {HTMLElement} source
 * @returns {boolean}
 */
function isQuestion(source) {
  return "show" in source.dataset && !("rolls" in source.dataset);
}

function showWhetherBusy() {
  document.body.ariaBusy = String([...unfinished].some(({ source }) => source.isConnected || !isQuestion(source)));
}

/**
 * @param {HTMLElement} source
 * @param {HTMLElement | null} submitter
 * @returns {Record<string, unknown>}
 */
function fieldsFor(source, submitter) {
  const { act, recall } = source.dataset;
  const [base, own, chosen] = [act, source.dataset.with, submitter?.dataset.with].map((json) =>
    JSON.parse(json ?? "{}"),
  );
  const typed = source instanceof HTMLFormElement ? fieldsOf(source) : {};
  const fields = { ...base, ...typed, ...(recall && { [recall]: isRemembered(recall) }), ...own, ...chosen };
  const [, dice, damageType] = /^(.*[\d)])\s+(\p{L}+)$/u.exec(String(fields.dice)) ?? [];
  if (damageType && submitter?.hasAttribute("data-reads-type"))
    Object.assign(fields, { dice, damage_type: damageType });
  // A button leaves a field out by setting it to null.
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

/** @param {Press} pressed */
async function carryOut(pressed) {
  try {
    const response = await request(pressed);
    if (pressed.what === unanswered.what) unanswered.what = "";
    if (response) await finish(pressed, response);
  } catch (error) {
    lastPress.what = "";
    // Once warned, the GM may press again.
    if (error instanceof Refusal && error.code === "stale") sheetRevision = revision();
    complain(pressed, error);
  }
}

/**
 * @param {string} what
 * @returns {string}
 */
function requestId(what) {
  // `crypto.randomUUID` is missing from pages served over plain HTTP.
  if (what !== unanswered.what) unanswered = { what, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return unanswered.id;
}

/**
 * @param {Press} pressed
 * @returns {Promise<Response | null>} Null if the GM cancelled.
 */
function request({ source, fields, what }) {
  const { open, post, show, upload } = source.dataset;
  const form = source instanceof HTMLFormElement ? source : null;
  if (open) return send(open);
  if (form && upload) {
    const data = new FormData(form);
    if ("ask_first" in fields) data.set("ask_first", String(fields.ask_first));
    return send(upload, "raw" in form.dataset ? [...data.values()].find((value) => value instanceof File) : data);
  }
  if (form?.querySelector("[name=table][type=radio]") && !fields.table) throw new Error("Pick a table first.");
  if (form && post) return send(post, fields);
  if (!show) {
    const once = { revision: source.closest("#sheet") ? sheetRevision : revision(), request_id: requestId(what) };
    if (post) return send(post, { ...fields, ...once });
    return sendWithDice("api/act", (dice) => ({ action: fields, dice, ...once }));
  }
  if (!("rolls" in source.dataset)) return send(show, fields, true);
  // Nothing is stored, so only a seed keeps the engine's rolls the same from one answer to the next.
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  return sendWithDice(show, (dice) => ({ ...fields, dice: { ...dice, seed } }));
}

/**
 * Shows what came of a press.
 * @param {Press} pressed
 * @param {Response} response
 */
async function finish({ source, submitter, fields }, response) {
  const { open, into, then, opens, tell } = source.dataset;
  if (open) {
    sheetRevision = revision();
    return openSheet(await response.text());
  }
  if (into) {
    // The GM may have left the page since, and will find the answer on coming back.
    const target = /** @type {Element} */ (source.closest("main, dialog")?.querySelector(`#${into}`));
    target.replaceChildren(parse(await response.text()));
    target.scrollIntoView({ block: "nearest" });
    // An answer may be taller than the screen, and then its heading matters most.
    return target.querySelector("h2, h3")?.scrollIntoView({ block: "nearest" });
  }
  const next = submitter?.dataset.then ?? then;
  if (next) {
    source.dataset.saved = "";
    return go(next);
  }
  const done = await response.json();
  caughtUp(done.revision ?? 0);
  if (source.dataset.act && fields.type === "hit") criticalDealt(done.number);
  if (source instanceof HTMLFormElement && !source.matches("[data-keep], [data-clears]")) resetForm(source);
  if (submitter && "again" in submitter.dataset) {
    sheetRevision = done.revision;
    source.querySelector("[data-told]")?.replaceChildren(done.card.title);
    return source.querySelector("input")?.focus();
  }
  source.closest("dialog")?.close();
  if (opens) whenDrawn(done.revision, () => reveal(opens));
  if (done.repeated) toast(`That had already gone through: ${(done.actions?.[0] ?? done).card.title}`);
  else if (done.actions) toast(`${tell}: ${done.actions[0].card.title}`);
  else if (tell !== undefined || !document.getElementById("result")) toast(tell || done.card.title);
}

/**
 * Says why a press failed, beside its form if that has a place for it, and offers any way past the refusal.
 * @param {Press} pressed
 * @param {unknown} error
 */
function complain({ source, submitter, fields }, error) {
  const message = error instanceof Error ? error.message : String(error);
  const box = errorBoxOf(source);
  if (!box) {
    // The form was emptied, so the message has to say which entry was lost.
    const entry = "clears" in source.dataset ? `${submitter?.ariaLabel ?? "Entry"}, ${fields.dice}: not done. ` : "";
    return toast(entry + message, true);
  }
  box.textContent = message;
  const wayOut = error instanceof Refusal ? WAYS_OUT[error.wayOut ?? ""] : undefined;
  if (wayOut) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: wayOut[0] });
    button.addEventListener("click", () => press(source, submitter, { ...fields, ...wayOut[1] }));
    box.append(button);
  }
  box.scrollIntoView({ block: "nearest" });
}

/**
 * The nearest place for an error: in the form itself, or else in its panel or its dialog.
 * @param {HTMLElement} source
 * @returns {Element | null | undefined}
 */
function errorBoxOf(source) {
  return source.closest(":is(form, .panel, dialog):has([data-error])")?.querySelector("[data-error]");
}

// A way past a refusal sends the form as it was refused, so it goes when the form changes.
document.addEventListener("input", ({ target }) => {
  const box = target instanceof HTMLElement ? errorBoxOf(target) : null;
  if (box?.querySelector("button")) box.replaceChildren();
});
