// This tab's decisions, so that one can be undone after moving on.

import { $, exclusively, go, linePath, post, toastOnNextPage } from "./common.js";

const KEY = `decisions:${document.body.dataset.project}`;
const KEPT = 50;

const read = () => JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
const write = (steps) => sessionStorage.setItem(KEY, JSON.stringify(steps.slice(-KEPT)));

// `lines` have an id, a locale and the number of the decision.
export function remember(lines) {
  if (lines.length) write([...read(), { lines, address: location.href }]);
}

async function undoLast() {
  const steps = read();
  const { lines, address } = steps.pop();
  const refusals = [];
  for (const line of lines) {
    await post(`${linePath(line)}/decisions`, { action: "undo", decision: line.decision }).catch((error) => {
      if (![409, 422].includes(error.status)) throw error;
      refusals.push(error.message);
    });
  }
  write(steps);
  const partly = `${refusals.length} of ${lines.length} could not be undone. ${refusals[0]}`;
  toastOnNextPage(refusals.length ? partly : "Undone.", refusals.length > 0);
  go(address);
}

if ($("#undo") && read().length) {
  $("#undo").hidden = false;
  $("#undo").addEventListener("click", exclusively(undoLast));
}
