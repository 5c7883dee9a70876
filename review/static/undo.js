// This tab's decisions, so that one can be undone after moving on.

import { $, exclusively, go, linePath, post, toastOnNextPage } from "./common.js";

const KEY = `steps:${document.body.dataset.project}`;
const KEPT = 50;
const NAMED = 5;

const read = () => JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
const write = (steps) => sessionStorage.setItem(KEY, JSON.stringify(steps.slice(-KEPT)));

export const counted = (count) => `${count.toLocaleString("en")} line${count === 1 ? "" : "s"}`;
export const named = (keys) => keys.slice(0, NAMED).join(", ") + (keys.length > NAMED ? ` and ${keys.length - NAMED} more` : "");

// A step is a `line` with its `decision`, or a bulk `change`. An undo goes back to its `address`.
export function remember(step) {
  write([...read(), { address: location.href, ...step }]);
  if ($("#undo")) $("#undo").hidden = false;
}

// Returns what to tell the reviewer, and whether it is bad news.
export async function approveAll(lines, nameOf) {
  const outcomes = await post("/approvals", { lines });
  const approved = outcomes.filter(({ outcome }) => outcome === "approved");
  const left = outcomes.filter(({ outcome }) => outcome !== "approved");
  if (approved.length) remember({ change: approved[0].change });
  const why = left.length ? `\nNot approved: ${named(left.map(nameOf))}. ${left[0].detail}` : "";
  return [`Approved ${approved.length} of ${outcomes.length}.${approved.length ? " Press U to undo." : ""}${why}`, left.length > 0];
}

export async function undoChange(change) {
  const { undone, left } = await post("/undo", { change });
  write(read().filter((step) => step.change !== change));
  const kept = left.length ? `\nChanged since, and left as they are: ${named(left.map(({ key }) => key))}.` : "";
  toastOnNextPage(`Undone in ${counted(undone)}.${kept}`, left.length > 0);
}

async function undoLast() {
  const steps = read();
  const { line, decision, change, address } = steps.pop();
  try {
    if (change) {
      await undoChange(change);
    } else {
      await post(`${linePath(line)}/decisions`, { action: "undo", decision });
      toastOnNextPage("Undone.");
    }
  } catch (error) {
    if (![409, 422].includes(error.status)) throw error;
    toastOnNextPage(`Nothing was undone. ${error.message}`, true);
  }
  write(steps);
  go(address);
}

if ($("#undo")) {
  $("#undo").hidden = !read().length;
  $("#undo").addEventListener("click", exclusively(undoLast));
}
