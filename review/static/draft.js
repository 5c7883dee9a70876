import { $, $$, exclusively, go, post, toast } from "./common.js";
import { confirmed, inForm, savedMessage, usd } from "./effects.js";

const POLL_DELAY = 1500;

// The row as it was proposed, with what its fields now hold.
function acceptance(row) {
  const { id, part } = row.dataset;
  const entries = JSON.parse(row.dataset.entries);
  for (const { name, value, dataset } of $$("[name]", row)) {
    for (const entry of entries) {
      if (!dataset.locale) entry[name] = value;
      else if (dataset.locale === entry.locale) entry[name] = [value];
    }
  }
  return { id: Number(id), entries: { [part]: entries } };
}

function takeAway(rows) {
  const next = $$(".proposed").find((row, at, all) => !rows.includes(row) && rows.includes(all[at - 1]));
  for (const row of rows) row.remove();
  if (!$(".proposed")) return go();
  $("#left").textContent = ($("#left").dataset.count -= rows.length).toLocaleString("en");
  if ($("#next-page")) {
    const address = new URL($("#next-page").href);
    address.searchParams.set("offset", address.searchParams.get("offset") - rows.length);
    $("#next-page").href = address;
  }
  $("button", next ?? $(".proposed"))?.focus();
}

async function accept(rows) {
  const body = { accept: rows.map(acceptance) };
  const effect = await post("/draft/decisions", { ...body, dry_run: true });
  const plain = rows.length === 1 && !(effect.stale || effect.interrupted || effect.changed);
  if (!(plain || (await confirmed(effect)))) return;
  toast(savedMessage(await post("/draft/decisions", body)));
  takeAway(rows);
}

for (const row of $$(".proposed")) {
  row.addEventListener("submit", exclusively(() => $("#accept-all") && accept([row])));
  const decide = async ({ target }) => {
    await post("/draft/decisions", { [target.dataset.decide]: [Number(row.dataset.id)] });
    takeAway([row]);
  };
  $("[data-decide]", row)?.addEventListener("click", exclusively(decide));
}

// A candidate that nobody has filled in says nothing yet, and goes on waiting.
async function acceptAll() {
  const filled = $$(".proposed").filter((row) => $$("[name]", row).some(({ value }) => value.trim()));
  if (!filled.length) throw new Error("No row on this page is filled in.");
  await accept(filled);
}

$("#accept-all")?.addEventListener("click", exclusively(acceptAll));

const draftForm = $("#new-draft form");
let estimated = false;

function showStep() {
  const asksModel = !draftForm.elements.candidates_only.checked;
  $("#draft-estimate").hidden = draftForm.elements.budget_usd.parentNode.hidden = !(estimated && asksModel);
  $(".primary", draftForm).textContent = asksModel && !estimated ? "Estimate" : "Start";
}

async function runDraft() {
  const given = new FormData(draftForm);
  const body = { target_locales: given.getAll("target_locales"), candidates_only: given.has("candidates_only") };
  if (!body.target_locales.length) throw new Error("Choose at least one locale.");
  if (estimated || body.candidates_only) {
    await post("/draft", { ...body, budget_usd: given.get("budget_usd") || null });
    return go(location.pathname);
  }
  const { model, calls, cost_usd: cost } = (await post("/draft", { ...body, dry_run: true })).estimate;
  $("#draft-estimate").textContent = calls
    ? `About ${usd(cost)}, for ${calls.toLocaleString("en")} call${calls === 1 ? "" : "s"} to ${model}.`
    : "There is nothing new to ask the model, so this costs nothing.";
  estimated = true;
  showStep();
}

if (draftForm) {
  draftForm.addEventListener("submit", inForm(draftForm, runDraft));
  draftForm.addEventListener("change", ({ target }) => {
    if (target.type === "checkbox") estimated = false;
    showStep();
  });
  showStep();
}

const control = (path, body) => post(path, body).then(() => go());
$("#resume")?.addEventListener("submit", exclusively(({ target }) => control("/draft/resume", Object.fromEntries(new FormData(target)))));
$("#cancel-draft")?.addEventListener("click", exclusively(() => control("/draft/cancel", {})));

const isEdited = () => $$(".proposed [name]").some((field) => field.value !== field.defaultValue);
addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());

async function follow() {
  const project = encodeURIComponent(document.body.dataset.project);
  const response = await fetch(`/api/v1/projects/${project}/draft?limit=1`).catch(() => null);
  const latest = response?.ok ? (await response.json()).latest : null;
  if (response?.status === 401 || (latest && latest.state !== "running")) return go();
  if (latest) $("#spent").textContent = usd(latest.cost_usd);
  setTimeout(follow, POLL_DELAY);
}

if ($("#draft-state")?.dataset.state === "running") setTimeout(follow, POLL_DELAY);
