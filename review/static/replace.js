import { $, $$, exclusively, go, post, toastOnNextPage } from "./common.js";
import { counted, named, remember, undoChange } from "./undo.js";

const boxes = $$("[data-line]");
const chosen = () => boxes.filter((box) => box.checked);

function count() {
  $("#apply").disabled = !chosen().length;
  $("#apply").textContent = `Replace in ${counted(chosen().length)}`;
}

async function apply() {
  const lines = chosen().map((box) => JSON.parse(box.dataset.line));
  const keys = new Map(lines.map(({ id }, at) => [id, chosen()[at].dataset.name]));
  const asked = JSON.parse($("#apply").dataset.asked);
  const seen = lines.map(({ id, version, inputs }) => ({ id, version, inputs }));
  const { change, replaced, refused } = await post("/replacements", { ...asked, lines: seen });
  if (change) remember({ change });
  const left = refused.length ? `\nNot changed: ${named(refused.map(({ id }) => keys.get(id)))}. ${refused[0].detail}` : "";
  toastOnNextPage(`Replaced in ${counted(replaced)}.${change ? " Press U to undo." : ""}${left}`, refused.length > 0);
  // Not the preview again: where the new phrase holds the old, it would offer to replace twice.
  go(`?${new URLSearchParams({ locale: asked.locale })}`);
}

async function undo({ currentTarget }) {
  await undoChange(Number(currentTarget.dataset.change));
  go();
}

if ($("#apply")) {
  count();
  $("#apply").addEventListener("click", exclusively(apply));
  $("#preview table").addEventListener("change", ({ target }) => {
    if (target.id === "select-all") for (const box of boxes) box.checked = target.checked;
    if (!$("#outdated").hidden) return;
    count();
  });
  // What is applied is what was previewed, so a changed form needs a new preview.
  $("#replacing").addEventListener("input", () => {
    $("#apply").disabled = true;
    $("#outdated").hidden = false;
  });
}
for (const button of $$("[data-change]")) button.addEventListener("click", exclusively(undo));
