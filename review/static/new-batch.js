import { $, $$, exclusively, go, post } from "./common.js";

const form = $("#batch");
// One key for one estimate, so that a second click or a lost answer starts nothing twice.
let key;

function request(dryRun) {
  const { project, script, target_locales: targets, ...rest } = Object.fromEntries(new FormData(form));
  const fields = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== ""));
  const locales = targets.split(/[\s,]+/).filter(Boolean);
  const options = { project, headers: dryRun ? {} : { "Idempotency-Key": key } };
  if (!script.name) return post("/batches", { ...fields, target_locales: locales, dry_run: dryRun }, options);
  if (script.size > form.dataset.maxBytes) throw new Error(`${script.name} is larger than ${form.dataset.maxBytes / 1e6} MB.`);
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, script, dry_run: dryRun })) body.append(name, value);
  for (const locale of locales) body.append("target_locales", locale);
  return post("/uploads", body, options);
}

function duration(seconds) {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function offer(estimate) {
  $("#estimate").hidden = $("#start").disabled = !estimate;
  if (!estimate) return;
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
  await request(false);
  go(`/projects/${encodeURIComponent(form.elements.project.value)}`);
}

// A script that is named like one of the project's files is most likely that file's next version.
form.elements.script.addEventListener("change", ({ target }) => {
  const known = $$("#files option").filter(({ value }) => value.split("/").at(-1) === target.files[0]?.name);
  form.elements.file.value = known.length === 1 ? known[0].value : "";
});
form.addEventListener("input", ({ target }) => target.name !== "budget_usd" && offer(null));
form.addEventListener("submit", reporting(async () => offer((await request(true)).estimate)));
$("#start").addEventListener("click", reporting(start));
