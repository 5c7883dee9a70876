// The dialogs that a line's page and a scene share. See templates/dialogs.html.

import { $, $$, keyOf, toast } from "./common.js";
import { part } from "./fetching.js";

// A change to a sampled line needs a mark. The promise gives none if the reviewer cancels.
export function askMark(sampled) {
  if (!sampled) return {};
  const dialog = $("#grade");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? { major: dialog.returnValue === "major" } : null);
  });
}

$("#grade").addEventListener("keydown", (event) => {
  const answer = $$("[data-answer]").find((button) => button.dataset.answer === keyOf(event));
  if (!answer || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  answer.click();
});

const phrases = $("#phrases form");

async function lookUp(event) {
  event?.preventDefault();
  const query = new URLSearchParams(new FormData(phrases));
  if (!query.get("q")) return $("#uses").replaceChildren();
  try {
    $("#uses").replaceWith(await part(`/phrases?${query}`, "#uses"));
  } catch (error) {
    toast(error.message, true);
  }
}

// Looks up what is selected, on the side that it is on, or else the whole source.
export function showPhrase(source, editor) {
  const { field } = editor;
  const selection = getSelection();
  const typed = editor.isolates.strip(field.value.slice(field.selectionStart, field.selectionEnd));
  const marked = selection.anchorNode?.parentElement?.closest(".text") && !selection.isCollapsed ? selection.toString() : "";
  const translated = marked ? selection.anchorNode.parentElement.closest("[lang]").lang === phrases.elements.locale.value : typed;
  phrases.elements.q.value = (marked || typed || source).trim().split("\n")[0];
  phrases.elements.side.value = translated ? "translation" : "source";
  $("#phrases").showModal();
  phrases.elements.q.select();
  lookUp();
}

phrases.addEventListener("submit", lookUp);
phrases.elements.side.addEventListener("change", lookUp);
