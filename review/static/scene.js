import { $, $$, composing, exclusively, go, linePath, post, shortcuts, toast, toastOnNextPage } from "./common.js";
import { askMark, showPhrase } from "./dialogs.js";
import { Editor, piecesIn } from "./editor.js";
import { part } from "./fetching.js";
import { ended, follow } from "./sent-back.js";
import { approveAll, remember } from "./undo.js";

const deciding = Boolean($("#approve-all"));
const desk = $("#desk");
const editor = new Editor({ onSubmit: (event) => approve(event) });
const rows = () => $$(".script > li");
const awaiting = () => $$(".script > [data-awaits]");
const lineOf = (row) => JSON.parse(row.dataset.line);
const editing = () => desk.closest("li");
let current;
let address;
let addressTimer;

// Keeps the place in the address, so that a reload or an undo comes back to it.
function select(row, focus = true) {
  if (!row) return;
  current?.removeAttribute("aria-current");
  current = row;
  row.setAttribute("aria-current", "true");
  if (focus) {
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
  address = new URL(location.href);
  address.searchParams.set("at", lineOf(row).id);
  // A browser limits how often the address may change, and a held key passes that limit.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address), 100);
}

function putAway() {
  editing()?.classList.remove("editing");
  $("#shelf").append(desk);
}

function mayLeave() {
  if (editing() && editor.changed && !confirm(`Drop your edit of ${editing().dataset.name}?`)) return false;
  putAway();
  return true;
}

const move = (row) => row && row !== current && mayLeave() && select(row);

function open() {
  if (editing() === current) return;
  current.classList.add("editing");
  $(".target", current).append(desk);
  const pieces = piecesIn($(".target > .text", current));
  editor.open(lineOf(current), JSON.parse(current.dataset.translation), pieces, piecesIn($(".source > .text", current)));
  editor.report(null, null);
  editor.checkAside();
  desk.scrollIntoView({ block: "nearest" });
}

function edit() {
  open();
  editor.field.focus();
}

function count() {
  const [all, settled] = [rows().length, $$(".script > [data-settled]").length];
  $("#tally").textContent = `${settled} of ${all} approved`;
  $("#progress-bar rect").setAttribute("width", `${(100 * settled) / (all || 1)}%`);
  if (deciding) $("#approve-all").disabled = !awaiting().length;
}

// An open draft moves to the new row, so that nothing typed is lost.
async function refresh(row, keepDraft = false) {
  const path = linePath(lineOf(row));
  const fresh = await part(`${path}/row`, "li");
  const old = rows().find((one) => linePath(lineOf(one)) === path);
  const draft = keepDraft && editing() === old && editor.changed ? editor.text : null;
  if (editing() === old) putAway();
  old.replaceWith(fresh);
  if (old === current) select(fresh, !$("dialog[open]"));
  if (draft !== null) {
    // What someone else wrote meanwhile stays in sight above the draft.
    $(".target > .text", fresh)?.classList.toggle("theirs", fresh.dataset.translation !== old.dataset.translation);
    open();
    editor.use(draft);
  }
  count();
  return fresh;
}

async function decide(row, decision, keepDraft = false) {
  const { id, locale, version, inputs } = lineOf(row);
  const { href } = address;
  try {
    const decided = await post(`${linePath({ id, locale })}/decisions`, { version, inputs, ...decision });
    remember({ line: { id, locale }, decision: decided.id, address: href });
  } catch (error) {
    if (error.status === 409) await refresh(row, true);
    throw error;
  }
  return refresh(row, keepDraft);
}

async function approveText(text) {
  const row = current;
  const changed = text !== null && text !== JSON.parse(row.dataset.translation);
  const mark = changed ? await askMark("sampled" in row.dataset) : {};
  if (!mark) return;
  const fresh = !changed && "settled" in row.dataset ? row : await decide(row, { action: "approve", text: changed ? text : null, ...mark });
  if (fresh !== current) return;
  putAway();
  select(fresh.nextElementSibling ?? fresh);
  if (!fresh.nextElementSibling) toast(awaiting().length ? "That was the last line. N finds those that you skipped." : "That was the last line.");
}

const approve = exclusively(() => approveText(editing() && editor.changed ? editor.text : null));
const accept = exclusively(() => $("[data-do=accept]", current) && mayLeave() && approveText(JSON.parse(current.dataset.proposal)));
const reject = exclusively(() => $("[data-do=reject]", current) && decide(current, { action: "reject" }, true));

async function sendBack({ target }) {
  const row = current;
  target.closest("dialog").close();
  const mark = await askMark("sampled" in row.dataset);
  if (!mark) return;
  await decide(row, { action: "send_back", comment: target.elements.comment.value, ...mark }, true);
  target.reset();
  follow(lineOf(row), row.dataset.name);
}

function askAll() {
  if (!awaiting().length || !mayLeave()) return;
  const [lines, noted] = [awaiting().length, awaiting().filter((row) => $(".notes > *, .state.needs_review", row)).length];
  $("#all h2").textContent = `Approve ${lines} line${lines === 1 ? "" : "s"}?`;
  $("#all-noted").textContent = noted ? `${noted} of them may need a closer look, for a finding, a proposal, a changed input or the state “needs review”.` : "";
  $("#all").showModal();
}

async function approveAwaiting() {
  $("#all").close();
  const names = new Map(awaiting().map((row) => [lineOf(row).id, row.dataset.name]));
  toastOnNextPage(...(await approveAll(awaiting().map(lineOf), ({ id }) => names.get(id))));
  go();
}

async function showLocales() {
  $("#others").replaceWith(await part(`${linePath(lineOf(current))}/locales`, "#others"));
  $("#locales").showModal();
}

function nextAwaiting() {
  const [all, at] = [rows(), rows().indexOf(current)];
  move([...all.slice(at + 1), ...all.slice(0, at)].find((row) => !("settled" in row.dataset)));
}

const actions = {
  edit,
  approve,
  accept,
  reject,
  cancel: () => mayLeave() && select(current),
  locales: exclusively(showLocales),
  phrase: () => showPhrase($(".source > .text", current).textContent, editor),
};

Object.assign(shortcuts, {
  j: () => move(current.nextElementSibling),
  k: () => move(current.previousElementSibling),
  n: nextAwaiting,
  o: () => $(".who-speaks a", current).click(),
  l: actions.locales,
  c: actions.phrase,
  t() {
    $("#plain").open = !(editing() && $("#plain").open);
    open();
  },
});

if (deciding) {
  // A key that is held down must not approve line after line unread.
  const once = (action) => (event) => event.repeat || action(event);
  Object.assign(shortcuts, {
    e: edit,
    a: once((event) => (event.shiftKey ? askAll() : approve())),
    p: once(() => accept()),
    r: once(() => reject()),
    s: () => JSON.parse(current.dataset.translation) !== null && $("#send-back").showModal(),
  });
  $("#approve-all").addEventListener("click", askAll);
  $("#all form").addEventListener("submit", exclusively(approveAwaiting));
  $("#send-back form").addEventListener("submit", exclusively(sendBack));
}

// Leaving the editor keeps a draft open, and puts an untouched one away.
editor.field.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || composing(event) || editor.changed) return;
  putAway();
  select(current);
});
$(".script").addEventListener("click", ({ target }) => {
  const row = target.closest(".script > li");
  if (!row || target.closest("a")) return;
  if (row !== current && !mayLeave()) return;
  if (row !== current) select(row, false);
  const action = target.closest("[data-do]")?.dataset.do;
  if (action) actions[action]();
  else if (deciding && target.closest(".target > .text, .target > .muted") && getSelection().isCollapsed) edit();
});
for (const button of $$(".toolbar [data-do]")) button.addEventListener("click", () => actions[button.dataset.do]());
addEventListener("sent-back", ({ detail: { path, progress } }) => {
  const row = ended(progress) && rows().find((one) => linePath(lineOf(one)) === path);
  if (row) refresh(row, true).catch((error) => toast(error.message, true));
});
addEventListener("beforeunload", (event) => editing() && editor.changed && event.preventDefault());

const wanted = new URLSearchParams(location.search).get("at");
select(rows().find((row) => lineOf(row).id === wanted) ?? rows().find((row) => !("settled" in row.dataset)) ?? rows()[0]);
count();
