import { $, $$, exclusively, post } from "./common.js";
import { edit, entryEditor, inForm, previewThenSave } from "./effects.js";

const open = $("#entry") && entryEditor();
for (const button of $$("[data-edit]")) button.addEventListener("click", () => open(JSON.parse(button.dataset.edit)));

for (const button of $$("[data-take-back]")) {
  const { part, before: filed, after: here } = JSON.parse(button.dataset.takeBack);
  const edits = Array.from({ length: Math.max(filed.length, here.length) }, (_, at) => ({ before: here[at], after: filed[at] }));
  button.addEventListener("click", exclusively(() => edit(part, edits)));
}

const upload = $("#import form");

function sendFile(previewed) {
  const body = new FormData(upload);
  if (previewed) body.set("version", previewed.version);
  return post("/guidance/uploads", body);
}

upload?.addEventListener("submit", inForm(upload, () => previewThenSave(sendFile)));
