// Keeps the Import page's preview in step with its form, so that Add never saves anything but what the form says.

import { byId, parse } from "./dom.js";
import { send } from "./requests.js";

const TYPING_PAUSE = 400;

/** What the preview was made from, and the pack that it started as. */
let shown = { contents: "", source: "" };
/** Counts changes to the form. An answer to an earlier one is out of date. */
let changes = 0;
let pause = 0;

/**
 * The paste, the files and the choices in a form, without the pack's name.
 * @param {HTMLFormElement} form
 * @returns {string}
 */
function contentsOf(form) {
  const fields = [...new FormData(form)].filter(([name]) => name !== "id");
  return JSON.stringify(
    fields.map(([, value]) => (value instanceof File ? value.name && [value.name, value.lastModified] : value)),
  );
}

/** @returns {string | undefined} The pack in the preview, with any edits. */
function draft() {
  const source = document.querySelector("#preview [name=source]");
  return source instanceof HTMLTextAreaElement ? source.value : undefined;
}

/**
 * Previews what the form holds. Where that has been previewed already, only the name is checked, and edits stay.
 * @param {HTMLFormElement} form
 * @param {boolean} isAskedFor whether the GM pressed Preview, and so may be asked to give up edits
 */
async function preview(form, isAskedFor) {
  const [contents, source, asked] = [contentsOf(form), draft(), changes];
  const isSame = source !== undefined && contents === shown.contents;
  const losesEdits = !isSame && source !== undefined && source !== shown.source;
  if (losesEdits && !(isAskedFor && confirm("Read the table again, and lose the changes made in the preview?"))) return;
  const data = new FormData(form);
  if (isSame) data.set("only_name", "true");
  let problem = "";
  try {
    const html = await (await send("parts/import", data)).text();
    if (asked !== changes) return;
    const target = byId(isSame ? "import-add" : "preview", HTMLElement);
    target.replaceChildren(parse(html));
    if (!isSame) shown = { contents, source: draft() ?? "" };
    if (isAskedFor) target.scrollIntoView({ block: "nearest" });
  } catch (error) {
    problem = error instanceof Error ? error.message : String(error);
  }
  if (asked === changes) form.querySelector("[data-error]")?.replaceChildren(problem);
}

/** @param {HTMLFormElement} form */
function formChanged(form) {
  changes += 1;
  clearTimeout(pause);
  byId("import-unchoose", HTMLElement).hidden = !byId("import-files", HTMLInputElement).value;
  form.querySelector("[data-error]")?.replaceChildren();
  const add = document.querySelector("#import-add button");
  if (!(add instanceof HTMLButtonElement)) return;
  add.disabled = true;
  add.textContent = "Preview again before adding";
  pause = setTimeout(() => preview(form, false), TYPING_PAUSE);
}

document.addEventListener("input", ({ target }) => {
  const form = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement ? target.form : null;
  if (form?.matches("#import-form")) formChanged(form);
});

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || target.id !== "import-unchoose" || !target.form) return;
  byId("import-files", HTMLInputElement).value = "";
  formChanged(target.form);
});

document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || !form.matches("#import-form")) return;
    event.preventDefault();
    event.stopPropagation();
    clearTimeout(pause);
    void preview(form, true);
  },
  { capture: true },
);

// A preview is kept nowhere until it is added.
addEventListener("beforeunload", (event) => {
  const isEdited = ![undefined, shown.source].includes(draft());
  if (isEdited && !document.querySelector("#preview form[data-saved]")) event.preventDefault();
});
