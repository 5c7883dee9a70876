// Shows what a change of guidance would do, and saves it once that is confirmed.

import { $, $$, element, go, post, toastOnNextPage } from "./common.js";

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const usd = (amount) => `$${Number(amount).toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

function* sentences(effect) {
  const { stale, restored, interrupted } = effect;
  if (stale) {
    const locales = Object.entries(effect.stale_by_locale).map(([locale, lines]) => `${locale} ${lines.toLocaleString("en")}`);
    const cost = `Redoing ${stale === 1 ? "it" : "them"} with ${effect.model} costs about ${usd(effect.cost_usd)}`;
    yield ["notice warn", `${counted(stale, "line")} will be stale (${locales.join(", ")}). ${cost}, in a new batch.`];
  } else {
    yield ["notice info", "No line becomes stale, and nothing needs redoing."];
  }
  if (effect.protected) yield ["", `A person's text stays in ${counted(effect.protected, "line")}: a new translation is only a proposal there.`];
  if (restored) yield ["", `${counted(restored, "line")} will no longer be stale.`];
  if (interrupted) yield ["notice warn", `${counted(interrupted, "line")} will leave an unfinished batch, and wait for the next.`];
  if (effect.changes.some(({ part }) => part === "styles" || part === "synopsis")) {
    yield ["", "Style guides and the synopsis guide later batches. Existing translations stay as they are."];
  }
  const { added, changed, removed, changes } = effect;
  const listed = changes.length < added + changed + removed ? ` The first ${changes.length} are listed.` : "";
  yield ["muted", `Entries: ${added} added, ${changed} changed, ${removed} removed.${listed}`];
}

export function confirmed(effect) {
  const dialog = $("#effect");
  const cell = (text) => Object.assign(element("td", text ? "" : "muted", text || "—"), { dir: "auto" });
  $("#effect-lines").replaceChildren(...[...sentences(effect)].map(([tone, text]) => element("p", tone, text)));
  $("tbody", dialog).replaceChildren(
    ...effect.changes.map(({ name, was, now }) => element("tr", "", element("th", "", name), cell(was), cell(now))),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "save"), { once: true }));
}

export const savedMessage = ({ stale }) => (stale ? `Saved. ${counted(stale, "line")} ${stale === 1 ? "is" : "are"} now stale.` : "Saved.");

export function showSaved(effect) {
  toastOnNextPage(savedMessage(effect));
  go();
}

// `send` is called for the dry run, and again with its answer.
export async function previewThenSave(send, saved = showSaved) {
  const effect = await send();
  if (!effect.changes.length) throw new Error("This changes nothing.");
  if (await confirmed(effect)) saved(await send(effect));
}

export const edit = (part, edits, saved) =>
  previewThenSave((previewed) => post("/guidance/edits", { [part]: edits, dry_run: !previewed }), saved);

// A toast would lie behind an open dialog, so its form shows the error. What was typed stays.
export function inForm(form, action) {
  const problem = $("[role=alert]", form);
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    problem.hidden = busy = true;
    form.ariaBusy = "true";
    await action().catch(({ message }) => Object.assign(problem, { textContent: message, hidden: false }));
    form.ariaBusy = busy = false;
  };
}

// Returns the function that opens the page's editor, on the entry `before` or on a new one.
export function entryEditor(saved) {
  const dialog = $("#entry");
  const form = $("form", dialog);
  const fields = $$("[name]", form);
  const valueOf = ({ dataset, value }) => ("list" in dataset ? [value] : value);
  const save = (after) => edit(dialog.dataset.part, [{ before: opened, after }], saved);
  let opened;
  form.addEventListener("submit", inForm(form, () => save(Object.fromEntries(fields.map((one) => [one.name, valueOf(one)])))));
  $("#remove-entry").addEventListener("click", inForm(form, () => save(null)));
  return ({ before, start }) => {
    opened = before;
    form.reset();
    for (const field of fields) {
      const value = [(before ?? start)?.[field.name] ?? ""].flat().join(" / ");
      if (!value) continue;
      // An entry may be for a locale that the project has no lines in.
      if (field.options && ![...field.options].some((one) => one.value === value)) field.add(new Option(value, value));
      field.value = value;
    }
    $("#remove-entry").hidden = !before;
    $("[role=alert]", form).hidden = true;
    dialog.showModal();
  };
}
