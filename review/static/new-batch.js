import { $, element, go, post } from "./common.js";
import { chosenLocales } from "./locale-picker.js";
import { KINDS, showMore, showPatch } from "./patch.js";
import { choices, forget, onChoice, showReadings, takeLikelyVersions } from "./readings.js";

const form = $("#batch");
const { project, script, budget_usd: budget } = form.elements;
// One key for one estimate, so that a second click or a lost answer starts nothing twice.
let key;
// The files that the estimated patch takes most of.
let removals = [];
// The budget that was last proposed.
let proposed;
// Counts the form's changes, so that an answer about an earlier form is not offered.
let edition = 0;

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

function given(...names) {
  return Object.fromEntries(names.map((name) => [name, form.elements[name].value]).filter(([, value]) => value !== ""));
}

function upload(path, fields, headers = {}) {
  const files = [...script.files];
  const limit = Number(form.dataset.maxBytes);
  if (files.reduce((sum, file) => sum + file.size, 0) > limit) throw new Error(`The upload is larger than ${limit / 1e6} MB.`);
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, choices: JSON.stringify(choices) })) body.append(name, value);
  for (const file of files) body.append("script", file);
  for (const locale of chosenLocales()) body.append("target_locales", locale);
  return post(path, body, { project: project.value, headers });
}

function request(dryRun, more = {}) {
  if (!chosenLocales().length) throw new Error("Choose at least one target locale.");
  const fields = { ...given("source_locale", "model", "budget_usd"), dry_run: dryRun };
  const headers = dryRun ? {} : { "Idempotency-Key": key };
  if (script.files.length) return upload("/uploads", { ...fields, ...more }, headers);
  return post("/batches", { ...fields, target_locales: chosenLocales() }, { project: project.value, headers });
}

async function read() {
  if (!script.files.length || !project.value) return;
  const asked = choices;
  const readings = await upload("/readings", given("source_locale"));
  // Other files were chosen meanwhile.
  if (asked !== choices) return;
  if (takeLikelyVersions(readings)) await read();
  else showReadings(readings);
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

const usd = (amount) => `$${(Math.ceil(amount * 100 - 1e-9) / 100).toFixed(2)}`;

function judgeBudget() {
  $("#tight").hidden = $("#estimate").hidden || budget.value === "" || Number(budget.value) >= proposed;
}

function offer({ estimate, intake, patch } = {}) {
  $("#estimate").hidden = $("#start").disabled = !estimate;
  removals = intake?.removals ?? [];
  $("#removal").hidden = !removals.length;
  $("#removal").textContent = $("#removing-what").textContent = removals
    .map(({ file, removed, total }) => `This removes ${removed.toLocaleString()} of the ${total.toLocaleString()} segments of ${file}.`)
    .join(" ");
  showPatch(patch, async (offset) => (await request(true, { patch_offset: offset })).patch);
  if (estimate) describe(estimate, intake);
  judgeBudget();
}

function describe(estimate, intake) {
  $("#found").replaceChildren(...found(intake));
  $("#found").hidden = !$("#found").children.length;
  key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  // A budget that the user typed stays.
  if (budget.value === "" || Number(budget.value) === proposed) budget.value = estimate.budget_usd ? estimate.budget_usd.toFixed(2) : "";
  proposed = estimate.budget_usd;
  $("#tight span").textContent = `This batch needs a budget of about ${usd(proposed)}. It should cost ${usd(estimate.cost_usd)}, but each call first sets aside the most that it could cost, up to ${usd(estimate.reservation_usd)}. With less, the batch finishes what fits, which may be nothing, and pauses. You pay only for what is used.`;
  $("#tight button").textContent = `Use ${usd(proposed)}`;
  budget.placeholder = "No limit";
  const changes = Object.entries(estimate.changes).flatMap(([kind, count]) => (count ? `${count.toLocaleString()} ${KINDS[kind] ?? kind}` : []));
  const figures = {
    cost: usd(estimate.cost_usd),
    budget: usd(proposed),
    lines: estimate.lines.toLocaleString(),
    calls: estimate.calls.toLocaleString(),
    time: duration(estimate.seconds),
    changes: `An estimate for ${estimate.model}. Segments: ${changes.join(", ")}.`,
  };
  for (const [name, value] of Object.entries(figures)) $(`[data-figure=${name}]`).textContent = value;
}

// Requests go one after another, so that an estimate never overtakes the reading of its files.
let queue = Promise.resolve();

const reporting = (doing, action) => (event) => {
  event?.preventDefault();
  queue = queue.then(async () => {
    $("#problem").hidden = true;
    $("#working").textContent = doing;
    try {
      await action();
    } catch (error) {
      Object.assign($("#problem"), { textContent: error.message, hidden: false });
    }
    $("#working").textContent = "";
  });
};

async function estimate() {
  const before = edition;
  const answer = await request(true);
  if (before === edition) offer(answer);
}

async function start() {
  $("#removing").close();
  if ($("#start").disabled) return;
  await request(false, { allow_empty: removals.some(({ emptied }) => emptied) });
  go(`/projects/${encodeURIComponent(project.value)}`);
}

const reread = reporting("Reading…", read);
onChoice(reread);
forget();
script.addEventListener("change", forget);
// Files may have been chosen before this script had loaded.
if (script.files.length) reread();
form.addEventListener("input", ({ target }) => {
  if (target === budget) return judgeBudget();
  edition += 1;
  offer();
});
form.addEventListener("change", ({ target }) => ["script", "project", "source_locale"].includes(target.name) && reread());
form.addEventListener("submit", reporting("Estimating…", estimate));
$("#start").addEventListener("click", () => (removals.length ? $("#removing").showModal() : budget.reportValidity() && reporting("Starting…", start)()));
$("#tight button").addEventListener("click", () => {
  budget.value = proposed.toFixed(2);
  judgeBudget();
  $("#start").focus();
});
$("#removing form").addEventListener("submit", reporting("Starting…", start));
$("#patch-kind").addEventListener("change", reporting("Reading…", () => showMore(true)));
$("#patch-more").addEventListener("click", reporting("Reading…", showMore));
