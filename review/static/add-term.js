// Adds a term to the glossary from a line, starting with the words selected in its source and translation.

import { $, go, toastOnNextPage } from "./common.js";
import { entryEditor, savedMessage } from "./effects.js";

const editor = $("#translation");
const { id, locale } = JSON.parse($("main").dataset.line);
const UNSAVED = `unsaved ${id} ${locale}`;

// The term changes this line's inputs, so the page is loaded again. An edit in progress comes along.
const open = entryEditor((effect) => {
  if (editor.value !== editor.defaultValue) {
    sessionStorage.setItem(UNSAVED, editor.value);
    editor.value = editor.defaultValue;
  }
  toastOnNextPage(savedMessage(effect));
  go();
});

const unsaved = sessionStorage.getItem(UNSAVED);
sessionStorage.removeItem(UNSAVED);
if (unsaved !== null) {
  editor.value = unsaved;
  editor.dispatchEvent(new Event("input"));
}

// Selecting in the translation clears the selection in the source, so the last one there is remembered.
let term = "";
document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const inSource = [selection.anchorNode, selection.focusNode].every((node) => $(".source").contains(node));
  if (inSource && !selection.isCollapsed) term = selection.toString().trim();
});

$("#add-term").addEventListener("click", () => {
  const translations = editor.value.slice(editor.selectionStart, editor.selectionEnd).trim();
  open({ start: { term, translations, locale } });
});
