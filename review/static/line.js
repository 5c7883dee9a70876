import { $, $$, composing, element, exclusively, go, keyOf, linePath, post, toast, toastOnNextPage } from "./common.js";
import { remember } from "./undo.js";

const CHECK_DELAY = 200;

const page = $("main").dataset;
const line = JSON.parse(page.line);
const stored = JSON.parse(page.translation);
const editor = $("#translation");
const marks = $(".editor div");
const initial = editor.defaultValue.replace(/\r\n?/g, "\n");
const UNSENT = `comment:${linePath(line)}`;
let saved = false;
let checkTimer;

// A textarea turns every line break into \n, which must not pass for a person's edit.
function text() {
  if (editor.value === initial) return stored ?? "";
  return stored?.includes("\r\n") ? editor.value.replaceAll("\n", "\r\n") : editor.value;
}

const ticks = (message) => message.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

function showFindings(findings) {
  const items = findings.map(({ check, severity, message }) =>
    element("li", `notice ${severity === "error" ? "bad" : "warn"}`, element("b", "", check), ...ticks(message)),
  );
  if (!items.length && editor.value) items.push(element("li", "clear", "✓ The checks in code find nothing."));
  $("#findings").replaceChildren(...items);
  const checks = [...new Set(findings.map(({ check }) => check))];
  $("#waive select").replaceChildren(...checks.map((check) => new Option(check)));
  if ($("#waive-check")) $("#waive-check").hidden = !checks.length;
}

async function check() {
  const draft = text();
  const { findings, pieces } = await post(`${linePath(line)}/checks`, { text: draft });
  if (draft !== text()) return;
  marks.replaceChildren(...pieces.map((one) => (one.marks.length ? element("mark", one.marks.join(" "), one.text) : one.text)));
  showFindings(findings);
}

function edited(event) {
  marks.textContent = editor.value;
  $("#approve").firstChild.textContent = editor.value === initial ? "Approve " : "Save and approve ";
  clearTimeout(checkTimer);
  if (!event.isComposing) checkTimer = setTimeout(() => check().catch((error) => toast(error.message, true)), CHECK_DELAY);
}

// Returns nothing after a conflict, when the page is loading the line as it now stands.
async function decide(decision) {
  try {
    const decided = await post(`${linePath(line)}/decisions`, { version: line.version, inputs: line.inputs, ...decision });
    remember([{ id: line.id, locale: line.locale, decision: decided.id }]);
    return decided;
  } catch (error) {
    if (error.status !== 409) throw error;
    // The server has kept a text that was to be approved. Any other draft stays on the page.
    if (editor.value !== initial && !(decision.action === "approve" && decision.text === text())) throw error;
    saved = true;
    if (decision.comment) sessionStorage.setItem(UNSENT, decision.comment);
    toastOnNextPage(error.message, true);
    go();
  }
}

async function decideAndLeave(decision, message) {
  if (!(await decide(decision))) return;
  // A draft that was not part of the decision is not dropped without asking.
  saved = decision.text === text();
  toastOnNextPage(message);
  go($("#next").href);
}

// A change to a sampled line needs a mark. The promise gives none if the reviewer cancels.
function askMark() {
  const dialog = $("#grade");
  if (!dialog) return {};
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? { major: dialog.returnValue === "major" } : null);
  });
}

const approving = (chosen) =>
  exclusively(async () => {
    const changed = chosen() !== (stored ?? "");
    const mark = changed ? await askMark() : {};
    if (!mark) return;
    await decideAndLeave({ action: "approve", text: changed ? chosen() : null, ...mark }, `Approved ${page.name}. Press U to undo.`);
  });
const approve = approving(text);

async function sendBack({ target }) {
  const decision = { action: "send_back", comment: target.elements.comment.value };
  target.closest("dialog").close();
  const mark = await askMark();
  if (mark) await decideAndLeave({ ...decision, ...mark }, `Sent ${page.name} back. Press U to undo.`);
}

// The page stays, so that a draft in the editor is not lost.
async function decideAndStay(decision, message) {
  const decided = await decide(decision);
  if (!decided) return false;
  line.version = decided.version;
  if (editor.value === initial) {
    go();
  } else {
    toast(message);
    await check();
  }
  return true;
}

async function waive({ target }) {
  const { check: name, reason } = Object.fromEntries(new FormData(target));
  target.closest("dialog").close();
  if (await decideAndStay({ action: "waive", waive: { [name]: reason }, text: text() }, `Waived ${name}.`)) target.reset();
}

async function withdraw({ currentTarget }) {
  const name = currentTarget.dataset.withdraw;
  const withdrawn = await decideAndStay({ action: "withdraw", checks: [name] }, `Withdrew the waiver of ${name}.`);
  if (withdrawn) currentTarget.closest(".waiver").remove();
}

async function undoHere({ currentTarget }) {
  await post(`${linePath(line)}/decisions`, { action: "undo", decision: Number(currentTarget.value) });
  toastOnNextPage("Undone.");
  go();
}

function use({ currentTarget }) {
  editor.value = JSON.parse(currentTarget.dataset.use);
  editor.focus();
  editor.dispatchEvent(new Event("input"));
}

showFindings(JSON.parse($("#findings").dataset.findings));
editor.setSelectionRange(initial.length, initial.length);
$(".current").scrollIntoView({ block: "nearest" });
$("#back").addEventListener("click", () => history.back());
// A decision moves a line in the queue. Someone who steps back to it goes on from where it was.
if (history.state) $("#next").href = history.state;
else history.replaceState($("#next").href, "");

if (!editor.readOnly) {
  editor.addEventListener("input", edited);
  editor.addEventListener("compositionend", edited);
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !composing(event) && !event.repeat) approve(event);
  });
  $("#approve").addEventListener("click", approve);
  $("#edit").addEventListener("click", () => editor.focus());
  // The proposal goes as text, so that what is approved is what was read, even if a newer one has arrived.
  $("#accept")?.addEventListener("click", approving(() => JSON.parse($("#accept").dataset.text)));
  $("#undo-here")?.addEventListener("click", exclusively(undoHere));
  // A comment that met a conflict waits in its dialog.
  $("#send-back textarea").value = sessionStorage.getItem(UNSENT) ?? "";
  sessionStorage.removeItem(UNSENT);
  $("#send-back form").addEventListener("submit", exclusively(sendBack));
  $("#grade")?.addEventListener("keydown", (event) => {
    const answer = $$("[data-answer]").find((button) => button.dataset.answer === keyOf(event));
    if (!answer || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    answer.click();
  });
  $("#waive form").addEventListener("submit", exclusively(waive));
  for (const button of $$("[data-withdraw]")) button.addEventListener("click", exclusively(withdraw));
  for (const button of $$("[data-use]")) button.addEventListener("click", use);
  addEventListener("beforeunload", (event) => !saved && editor.value !== initial && event.preventDefault());
}
