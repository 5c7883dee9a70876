import { $, $$, exclusively, go, linePath, post, shortcuts, toast, toastOnNextPage } from "./common.js";
import { askMark, showPhrase } from "./dialogs.js";
import { Editor, piecesIn } from "./editor.js";
import { TONES, ended, follow, forget } from "./sent-back.js";
import { remember } from "./undo.js";

const page = $("main").dataset;
const line = JSON.parse(page.line);
const stored = JSON.parse(page.translation);
const UNSENT = `comment:${linePath(line)}`;
let saved = false;

const editor = new Editor({
  onSubmit: (event) => approve(event),
  onEdit: () => ($("#approve").firstChild.textContent = editor.changed ? "Save and approve " : "Approve "),
  onFindings(findings) {
    const checks = [...new Set(findings.map(({ check }) => check))];
    $("#waive select").replaceChildren(...checks.map((check) => new Option(check)));
    if ($("#waive-check")) $("#waive-check").hidden = !checks.length;
  },
});

function showProgress(progress, more = "") {
  if (!progress) return;
  const notice = { textContent: `Sent back. ${progress.detail}${more}`, className: `notice ${TONES[progress.status]}`, hidden: false };
  Object.assign($("#sent-back"), notice);
}

function progressed({ detail: { path, progress } }) {
  if (path !== linePath(line)) return;
  if (!ended(progress)) showProgress(progress);
  else if (editor.changed || $("dialog[open]")) showProgress(progress, " Reload the page to see the line as it now stands.");
  else location.reload();
}

// Returns nothing after a conflict, when the page is loading the line as it now stands.
async function decide(decision) {
  try {
    const decided = await post(`${linePath(line)}/decisions`, { version: line.version, inputs: line.inputs, ...decision });
    remember({ line: { id: line.id, locale: line.locale }, decision: decided.id });
    return decided;
  } catch (error) {
    if (error.status !== 409) throw error;
    // The server has kept a text that was to be approved. Any other draft stays on the page.
    if (editor.changed && !(decision.action === "approve" && decision.text === editor.text)) throw error;
    saved = true;
    if (decision.comment) sessionStorage.setItem(UNSENT, decision.comment);
    toastOnNextPage(error.message, true);
    go();
  }
}

function leave(decision, message, address = $("#next").href) {
  // A draft that was not part of the decision is not dropped without asking.
  saved = decision.text === editor.text;
  toastOnNextPage(message);
  go(address);
}

const approving = (chosen) =>
  exclusively(async () => {
    const changed = chosen() !== (stored ?? "");
    const mark = changed ? await askMark("sampled" in page) : {};
    const decision = { action: "approve", text: changed ? chosen() : null, ...mark };
    if (mark && (await decide(decision))) leave(decision, `Approved ${page.name}. Press U to undo.`);
  });
const approve = approving(() => editor.text);

async function sendBack({ target }) {
  const decision = { action: "send_back", comment: target.elements.comment.value };
  target.closest("dialog").close();
  const mark = await askMark("sampled" in page);
  if (!mark || !(await decide({ ...decision, ...mark }))) return;
  follow(line, page.name);
  // Someone who has sought out an approved line waits for its proposal. In the queue, the review goes on.
  leave(decision, `Sent ${page.name} back. Press U to undo.`, "stays" in page ? location.href : undefined);
}

// The page stays, so that a draft in the editor is not lost.
async function decideAndStay(decision, message) {
  const decided = await decide(decision);
  if (!decided) return false;
  line.version = decided.version;
  if (!editor.changed) {
    go();
  } else {
    toast(message);
    await editor.check();
  }
  return true;
}

async function waive({ target }) {
  const { check: name, reason } = Object.fromEntries(new FormData(target));
  target.closest("dialog").close();
  if (await decideAndStay({ action: "waive", waive: { [name]: reason }, text: editor.text }, `Waived ${name}.`)) target.reset();
}

async function withdraw({ currentTarget }) {
  const name = currentTarget.dataset.withdraw;
  const withdrawn = await decideAndStay({ action: "withdraw", checks: [name] }, `Withdrew the waiver of ${name}.`);
  if (withdrawn) currentTarget.closest(".waiver").remove();
}

async function reject() {
  if (await decideAndStay({ action: "reject" }, "Rejected the proposal.")) $(".offer.proposal").remove();
}

async function undoHere({ currentTarget }) {
  await post(`${linePath(line)}/decisions`, { action: "undo", decision: Number(currentTarget.value) });
  toastOnNextPage("Undone.");
  go();
}

editor.open(line, stored, piecesIn($(".editor div")), piecesIn($(".source .text")));
editor.report(JSON.parse($("#findings").dataset.findings), JSON.parse($("#findings").dataset.box));
const progress = JSON.parse($("#sent-back").dataset.progress);
if (ended(progress)) forget(linePath(line));
else follow(line, page.name);
showProgress(progress);
addEventListener("sent-back", progressed);
shortcuts.t = () => ($("#plain").open = !$("#plain").open);
$("#elsewhere").addEventListener("click", () => showPhrase($(".source .text").textContent, editor));
$(".current").scrollIntoView({ block: "nearest" });
$("#back").addEventListener("click", () => history.back());
// A decision moves a line in the queue. Someone who steps back to it goes on from where it was.
if (history.state) $("#next").href = history.state;
else history.replaceState($("#next").href, "");

if (!editor.field.readOnly) {
  $("#approve").addEventListener("click", approve);
  $("#edit").addEventListener("click", () => editor.field.focus());
  // The proposal goes as text, so that what is approved is what was read, even if a newer one has arrived.
  $("#accept")?.addEventListener("click", approving(() => JSON.parse($("#accept").dataset.text)));
  $("#reject")?.addEventListener("click", exclusively(reject));
  $("#undo-here")?.addEventListener("click", exclusively(undoHere));
  // A comment that met a conflict waits in its dialog.
  $("#send-back textarea").value = sessionStorage.getItem(UNSENT) ?? "";
  sessionStorage.removeItem(UNSENT);
  $("#send-back form").addEventListener("submit", exclusively(sendBack));
  $("#waive form").addEventListener("submit", exclusively(waive));
  for (const button of $$("[data-withdraw]")) button.addEventListener("click", exclusively(withdraw));
  for (const button of $$("[data-use]")) button.addEventListener("click", () => editor.use(JSON.parse(button.dataset.use)));
  addEventListener("beforeunload", (event) => !saved && editor.changed && event.preventDefault());
}
