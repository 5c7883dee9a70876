import { $, $$, element, exclusively, go, post } from "./common.js";

const form = $("#batch");
// One key for one estimate, so that a second click or a lost answer starts nothing twice.
let key;
// The files that the estimated patch takes most of.
let removals = [];

const FOUND = {
  imported: "imported as people's work",
  edited: "edited in the file, and approved",
  fuzzy: "marked fuzzy, and left for review",
  conflicts: "changed both in the file and here; both texts are kept for review",
  outdated: "from an earlier export, and not taken; to go back to such a text, edit its line",
  recognized: "known as the machine's from another file, and not approved",
  copies_kept: "kept though equal to the source",
  copies_translated: "equal to the source, and not imported",
};
const NAMED = 10;

function request(dryRun, more = {}) {
  const { project, script, target_locales: targets, text_fields: patterns, ...rest } = Object.fromEntries(new FormData(form));
  const fields = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== ""));
  const locales = targets.split(/[\s,]+/).filter(Boolean);
  const options = { project, headers: dryRun ? {} : { "Idempotency-Key": key } };
  if (!script.name) return post("/batches", { ...fields, target_locales: locales, dry_run: dryRun }, options);
  if (script.size > form.dataset.maxBytes) throw new Error(`${script.name} is larger than ${form.dataset.maxBytes / 1e6} MB.`);
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, ...more, script, dry_run: dryRun })) body.append(name, value);
  for (const locale of locales) body.append("target_locales", locale);
  for (const pattern of patterns.split(/\s+/).filter(Boolean)) body.append("text_fields", pattern);
  return post("/uploads", body, options);
}

function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function found(intake) {
  return Object.entries(FOUND).flatMap(([kind, fate]) => {
    const count = intake.found[kind];
    if (!count) return [];
    const names = (intake[kind] ?? []).slice(0, NAMED).map((line) => `${line.key} (${line.locale})`);
    const which = names.length ? `: ${names.join(", ")}${count > NAMED ? " and more" : ""}` : "";
    return element("li", "", `${count.toLocaleString()} translation${count === 1 ? "" : "s"} ${fate}${which}.`);
  });
}

function offer({ estimate, intake } = {}) {
  $("#estimate").hidden = $("#start").disabled = !estimate;
  removals = intake?.removals ?? [];
  $("#removal").hidden = !removals.length;
  $("#removal").textContent = $("#removing-what").textContent = removals
    .map(({ file, removed, total }) => `This removes ${removed.toLocaleString()} of the ${total.toLocaleString()} segments of ${file}.`)
    .join(" ");
  if (!estimate) return;
  $("#found").replaceChildren(...found(intake));
  $("#found").hidden = !$("#found").children.length;
  key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const changes = Object.entries(estimate.changes).flatMap(([kind, count]) => (count ? `${count.toLocaleString()} ${kind}` : []));
  const figures = {
    cost: `$${(Math.ceil(estimate.cost_usd * 100) / 100).toFixed(2)}`,
    lines: estimate.lines.toLocaleString(),
    calls: estimate.calls.toLocaleString(),
    time: duration(estimate.seconds),
    changes: `An estimate for ${estimate.model}. Segments: ${changes.join(", ")}.`,
  };
  for (const [name, value] of Object.entries(figures)) $(`[data-figure=${name}]`).textContent = value;
}

const reporting = (action) =>
  exclusively(async () => {
    $("#problem").hidden = true;
    form.inert = true;
    try {
      await action();
    } catch (error) {
      Object.assign($("#problem"), { textContent: error.message, hidden: false });
    } finally {
      form.inert = false;
    }
  });

async function start() {
  $("#removing").close();
  await request(false, { allow_empty: removals.some(({ emptied }) => emptied) });
  go(`/projects/${encodeURIComponent(form.elements.project.value)}`);
}

// A script that is named like one of the project's files is most likely that file's next version.
form.elements.script.addEventListener("change", ({ target }) => {
  const named = (name) => $$("#files option").filter(({ value }) => value.split("/").at(-1) === name);
  const name = target.files[0]?.name ?? "";
  // A browser saves a second download as "script (1).csv" or "script(1).csv".
  const known = named(name).length ? named(name) : named(name.replace(/ ?\(\d+\)(?=\.[^.]+$)/, ""));
  form.elements.file.value = known.length === 1 ? known[0].value : "";
});
form.addEventListener("input", ({ target }) => target.name !== "budget_usd" && offer());
form.addEventListener("submit", reporting(async () => offer(await request(true))));
$("#start").addEventListener("click", (event) => (removals.length ? $("#removing").showModal() : reporting(start)(event)));
$("#removing form").addEventListener("submit", reporting(start));
