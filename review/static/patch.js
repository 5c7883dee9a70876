// A patch line by line, before anything is paid.

import { $, element } from "./common.js";

export const KINDS = { changed: "reworded", removed: "removed", context: "context", moved: "moved", added: "added" };
const TONES = { changed: "warn", removed: "bad", context: "warn", added: "good" };
const STEP = 100;

let patch, lines, fetchPage, limit;

const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

function row(line) {
  const pieces = line.difference.map(({ text, marks: [mark] }) => (mark ? element("mark", mark, text) : text));
  const text = Object.assign(element("div", "text", ...(pieces.length ? pieces : [line.source])), { dir: "auto" });
  const from = [line.old_file !== line.file && line.old_file, line.old_key !== line.key && line.old_key].filter(Boolean);
  const tone = line.kind === "moved" || line.kind === "added" ? "" : "warn";
  const touches = [
    ...(line.approved.length ? [element("span", `tag ${tone}`, `approved: ${line.approved.join(", ")}`)] : []),
    ...(line.recorded ? [element("span", `tag ${tone && "bad"}`, "recorded")] : []),
  ];
  const notes = [...(from.length ? [`Was ${from.join(", ")}.`] : []), ...(line.kind === "context" ? ["Its note, speaker, limit or guidance has changed."] : [])];
  return element(
    "tr",
    "",
    element("td", "", element("span", `tag ${TONES[line.kind] ?? ""}`, KINDS[line.kind])),
    Object.assign(element("th", "path", line.key.slice(0, 120), element("small", "", line.file)), { scope: "row" }),
    element("td", "", text, ...notes.map((note) => element("small", "path", note))),
    element("td", "", ...touches),
  );
}

export async function showMore(first = false) {
  const kind = $("#patch-kind").value;
  const total = kind ? patch.counts[kind] : Object.values(patch.counts).reduce((a, b) => a + b);
  const matching = () => lines.filter((line) => !kind || line.kind === kind);
  limit = Math.min(first ? STEP : limit + STEP, total);
  while (matching().length < limit && patch.next_offset !== null) {
    patch = await fetchPage(patch.next_offset);
    lines.push(...patch.lines);
  }
  $("#patch tbody").replaceChildren(...matching().slice(0, limit).map(row));
  $("#patch-count").textContent = `${limit.toLocaleString()} of ${counted(total, "change")}`;
  $("#patch-more").hidden = limit >= total;
}

export function showPatch(first, next) {
  $("#patch").hidden = !first?.lines.length;
  $("#touched").hidden = !(first?.approved || first?.recorded);
  if ($("#patch").hidden) return;
  [patch, lines, fetchPage] = [first, [...first.lines], next];
  const touched = [patch.approved && counted(patch.approved, "approved translation"), patch.recorded && counted(patch.recorded, "recorded line")];
  $("#touched").textContent = `This outdates or removes ${touched.filter(Boolean).join(" and ")}. Such lines stand first in the patch below.`;
  const kinds = Object.entries(KINDS).filter(([kind]) => patch.counts[kind]);
  $("#patch-kind").replaceChildren(new Option("All changes", ""), ...kinds.map(([kind, word]) => new Option(`${patch.counts[kind].toLocaleString()} ${word}`, kind)));
  showMore(true);
}
