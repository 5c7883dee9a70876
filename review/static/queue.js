import { $, $$, exclusively, go, post, shortcuts, toastOnNextPage } from "./common.js";
import { remember } from "./undo.js";

const links = $$(".queue .name a");
const boxes = $$("[data-line]");
const selected = () => boxes.filter((box) => box.checked);
const focusedRow = () => document.activeElement.closest("tbody tr");

function move(step) {
  const at = links.findIndex((link) => link.closest("tr") === focusedRow());
  links[Math.max(at + step, 0)]?.focus();
}

async function approveSelected() {
  const outcomes = await post("/approvals", { lines: selected().map((box) => JSON.parse(box.dataset.line)) });
  const approved = outcomes.filter(({ outcome }) => outcome === "approved");
  const left = outcomes.filter(({ outcome }) => outcome !== "approved");
  remember(approved);
  const why = left.length ? `\nNot approved: ${left.length}. ${left[0].detail}` : " Press U to undo.";
  toastOnNextPage(`Approved ${approved.length} of ${outcomes.length}.${why}`, left.length > 0);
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
