import { $, $$, exclusively, go, shortcuts, toastOnNextPage } from "./common.js";
import "./sent-back.js";
import { approveAll } from "./undo.js";

const links = $$(".queue .name a");
const boxes = $$("[data-line]");
const selected = () => boxes.filter((box) => box.checked);
const focusedRow = () => document.activeElement.closest("tbody tr");

function move(step) {
  const at = links.findIndex((link) => link.closest("tr") === focusedRow());
  links[Math.max(at + step, 0)]?.focus();
}

async function approveSelected() {
  const lines = selected().map((box) => JSON.parse(box.dataset.line));
  const keys = new Map(selected().map((box, at) => [lines[at].id, $(".name a", box.closest("tr")).textContent]));
  toastOnNextPage(...(await approveAll(lines, ({ id }) => keys.get(id))));
  go();
}

Object.assign(shortcuts, {
  j: () => move(1),
  k: () => move(-1),
  x: () => focusedRow()?.querySelector("[data-line]")?.click(),
});

$(".queue").addEventListener("change", ({ target }) => {
  if (target.id === "select-all") for (const box of boxes) box.checked = target.checked;
  $("#approve-selected").disabled = !selected().length;
});
$(".queue tbody").addEventListener("click", ({ target }) => {
  if (!target.closest("a, .tick") && getSelection().isCollapsed) $("a", target.closest("tr"))?.click();
});
$("#approve-selected")?.addEventListener("click", exclusively(approveSelected));
links[0]?.focus({ preventScroll: true });
