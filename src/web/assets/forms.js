// Turns a form into JSON, and keeps its parts in step with the table or attacker that is chosen.
//
// A control's name is its JSON field, or with [] after it, a list. Empty controls are left out. Besides:
//   data-pair="hp"   adds "hp=VALUE" to the field, if the control was changed or has data-always
//   data-unless="1"  leaves the control out when it has that value
//   data-number      reads a select or a checkbox's value as a number
//   data-unit="days" puts the unit after a bare number
//   data-split       splits the value at its commas
//   data-words       joins the words of a pair with +
//   data-ticks-all   on a checkbox, ticks or unticks every name in its fieldset
//   data-stays       keeps its value when the form is emptied for another entry
//   data-carries     like a pair, keeps its value when a table of another pack is chosen
//   data-remember    on a checkbox, keeps its state in this browser under that name

import { fillIn, markAttack, showAttacker, suitAttacker } from "./attacks.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
/** @typedef {string | number | boolean} Value */

/**
 * @param {HTMLFormElement} form
 * @returns {Record<string, Value | Value[]>}
 */
export function fieldsOf(form) {
  /** @type {Record<string, Value | Value[]>} */
  const fields = {};
  for (const control of /** @type {NodeListOf<Control>} */ (
    form.querySelectorAll("[name]:is(input, select, textarea):enabled")
  )) {
    const name = control.name.replace("[]", "");
    for (const value of valuesOf(control)) {
      const earlier = fields[name];
      if (name !== control.name) fields[name] = [...(Array.isArray(earlier) ? earlier : []), value];
      else fields[name] = earlier === undefined ? value : `${earlier},${value}`;
    }
  }
  return fields;
}

/**
 * @param {Control} control
 * @returns {Value[]}
 */
function valuesOf(control) {
  const value = control.value.trim();
  const box = control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type) ? control : null;
  if (control.dataset.pair !== undefined) {
    const isSent = isChanged(control) || "always" in control.dataset;
    const text = "words" in control.dataset ? value.replace(/[\s,;]+/g, "+") : value;
    return isSent ? [`${control.dataset.pair}=${box ? box.checked : text}`] : [];
  }
  if (box && !(box.checked && box.hasAttribute("value"))) return box.checked ? [true] : [];
  if (value === "" || value === control.dataset.unless) return [];
  if (control.type === "number" || "number" in control.dataset) return [Number(value)];
  if (control.dataset.unit && /^\d+$/.test(value)) return [`${value} ${control.dataset.unit}`];
  return "split" in control.dataset ? value.split(",") : [value];
}

/**
 * @param {Control} control
 * @returns {boolean}
 */
function isChanged(control) {
  if (control instanceof HTMLSelectElement) return !control.selectedOptions[0].defaultSelected;
  return control instanceof HTMLInputElement && control.type === "checkbox"
    ? control.checked !== control.defaultChecked
    : control.value !== control.defaultValue;
}

/**
 * @param {string} name
 * @returns {boolean} Whether the checkbox that is remembered under this name was last left ticked.
 */
export function isRemembered(name) {
  return localStorage.getItem(name) === "true";
}

/**
 * Gives the forms of a new page or sheet their starting state.
 * @param {ParentNode} root
 */
export function prepareForms(root) {
  for (const box of /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll("[data-remember]"))) {
    box.checked = isRemembered(box.dataset.remember ?? "");
  }
  const attackers = root.querySelector("[data-attackers]");
  if (attackers instanceof HTMLSelectElement) {
    const last = sessionStorage.getItem("attacker") ?? "";
    if (!attackers.value && [...attackers.options].some((option) => option.value === last)) attackers.value = last;
    showAttacker(attackers);
  }
  root.querySelectorAll("form").forEach((form) => showChosenPack(form, false));
}

/**
 * Updates whatever depends on a control that the GM has changed.
 * @param {HTMLInputElement | HTMLSelectElement} control
 */
export function keepInStep(control) {
  const { remember } = control.dataset;
  if (remember && control instanceof HTMLInputElement) localStorage.setItem(remember, String(control.checked));
  if (!control.form) return;
  if ("ticksAll" in control.dataset) {
    for (const box of control.closest("fieldset")?.querySelectorAll("[name='names[]']") ?? []) {
      Object.assign(box, { checked: stateOf(control) });
    }
  }
  // Only a target can take half.
  for (const box of control.form.querySelectorAll(".target:has([name='names[]']:not(:checked)) .half input")) {
    Object.assign(box, { checked: false });
  }
  control.toggleAttribute("data-by-hand", true);
  if (control.name === "table") suitAttacker(control.form, "mishap" in control.dataset);
  const isAttacker = control instanceof HTMLSelectElement && "attackers" in control.dataset;
  if (isAttacker) {
    sessionStorage.setItem("attacker", control.value);
    showAttacker(control);
  }
  markAttack(control.form);
  showChosenPack(control.form, !isAttacker);
}

/**
 * Empties a form for another entry.
 * @param {HTMLFormElement} form
 */
export function resetForm(form) {
  const staying = /** @type {NodeListOf<Control>} */ (form.querySelectorAll("[data-stays]"));
  const before = [...staying].map((control) => ({ control, state: stateOf(control) }));
  form.reset();
  before.forEach(({ control, state }) => setState(control, state));
  showChosenPack(form, false);
}

/**
 * Shows the facts of the pack that is chosen, and no others.
 * @param {HTMLFormElement} form
 * @param {boolean} carriesOver whether what was filled in for another pack's fact of the same name is carried over
 */
function showChosenPack(form, carriesOver) {
  const chosen = form.querySelector("[data-pack]:checked") ?? form.querySelector("[data-pack]");
  const shown = () =>
    /** @type {Control[]} */ ([...form.querySelectorAll("[data-for-pack] :is([data-pair], [data-carries]):enabled")]);
  const before = shown();
  for (const set of /** @type {NodeListOf<HTMLFieldSetElement>} */ (form.querySelectorAll("[data-for-pack]"))) {
    set.hidden = set.disabled = set.dataset.forPack !== chosen?.getAttribute("data-pack");
  }
  for (const control of shown().filter((control) => carriesOver && !before.includes(control))) {
    const twin = before.find((old) => old.name === control.name && old.dataset.pair === control.dataset.pair);
    const isMeant = twin && (isChanged(twin) || twin.hasAttribute("data-by-hand"));
    if (isMeant && twin.type === control.type) setState(control, stateOf(twin));
  }
}

/**
 * @param {Control} control
 * @returns {string | boolean}
 */
function stateOf(control) {
  return control instanceof HTMLInputElement && control.type === "checkbox" ? control.checked : control.value;
}

/**
 * A select that has no such option is left as it is.
 * @param {Control} control
 * @param {string | boolean} state
 */
function setState(control, state) {
  const isOffered =
    !(control instanceof HTMLSelectElement) || [...control.options].some(({ value }) => value === state);
  if (typeof state === "boolean") Object.assign(control, { checked: state });
  else if (isOffered) control.value = state;
}

document.addEventListener("click", ({ target }) => {
  const attack = target instanceof Element ? target.closest("[data-attacks-of] button") : null;
  if (!(attack instanceof HTMLButtonElement) || !attack.form) return;
  attack.form.querySelectorAll("[data-by-hand]").forEach((control) => control.removeAttribute("data-by-hand"));
  fillIn(attack.form, attack.dataset, true);
  markAttack(attack.form, attack);
  showChosenPack(attack.form, false);
});
