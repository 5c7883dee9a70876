// The editor of a translation, with its marks, findings, box and plain text. See templates/editor.html.

import { $, composing, element, linePath, post, toast } from "./common.js";
import { Isolates } from "./isolates.js";
import { showBox, showPlain } from "./views.js";

const CHECK_DELAY = 200;

const unixBreaks = (text) => text.replace(/\r\n?/g, "\n");
const ticks = (message) => message.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));

// The pieces of a text that the server has marked.
export const piecesIn = (node) =>
  [...(node?.childNodes ?? [])].map((one) => ({ text: one.textContent, marks: [...(one.classList ?? [])] }));

export class Editor {
  #timer;

  // `onSubmit` is called for Ctrl+Enter, `onEdit` after typing, and `onFindings` after the checks.
  constructor({ onSubmit, onEdit = () => {}, onFindings = () => {} }) {
    this.field = $("#translation");
    this.marks = $(".editor div");
    this.isolates = new Isolates(this.field);
    this.onFindings = onFindings;
    const edited = (event) => {
      this.marks.textContent = this.field.value;
      onEdit();
      clearTimeout(this.#timer);
      this.composing = event.isComposing;
      if (!event.isComposing) this.#timer = setTimeout(() => this.checkAside(), CHECK_DELAY);
    };
    this.field.addEventListener("input", edited);
    this.field.addEventListener("compositionend", edited);
    this.field.addEventListener("keydown", (event) => {
      const submits = event.key === "Enter" && (event.ctrlKey || event.metaKey) && !composing(event) && !event.repeat;
      if (submits && !this.field.readOnly) onSubmit(event);
    });
  }

  // `stored` is the line's text or null, and `pieces` and `source` are marked texts.
  open(line, stored, pieces, source) {
    clearTimeout(this.#timer);
    Object.assign(this, { line, stored, source });
    this.#show(pieces);
    this.field.setSelectionRange(this.field.value.length, this.field.value.length);
  }

  get #typed() {
    return this.isolates.strip(this.field.value);
  }

  get changed() {
    return this.#typed !== unixBreaks(this.stored ?? "");
  }

  // A textarea turns every line break into \n, which must not pass for a person's edit.
  get text() {
    if (!this.changed) return this.stored ?? "";
    return this.stored?.includes("\r\n") ? this.#typed.replaceAll("\n", "\r\n") : this.#typed;
  }

  use(text) {
    this.#show([{ text, marks: [] }]);
    this.field.focus();
    this.field.setSelectionRange(this.field.value.length, this.field.value.length);
    this.field.dispatchEvent(new Event("input"));
  }

  async check() {
    const [line, draft] = [this.line, this.text];
    const { findings, pieces, box } = await post(`${linePath(line)}/checks`, { text: draft });
    if (line !== this.line || draft !== this.text || this.composing) return;
    this.#show(pieces);
    this.report(findings, box);
  }

  checkAside() {
    this.check().catch((error) => toast(error.message, true));
  }

  // Without `findings`, the checks have not answered yet.
  report(findings, box) {
    const items = (findings ?? []).map(({ check, severity, message }) =>
      element("li", `notice ${severity === "error" ? "bad" : "warn"}`, element("b", "", check), ...ticks(message)),
    );
    if (findings?.length === 0 && this.field.value) items.push(element("li", "clear", "✓ The checks in code find nothing."));
    $("#findings").replaceChildren(...items);
    showBox($("#box"), box, this.field.closest("[dir]"));
    this.onFindings(findings ?? []);
  }

  #show(pieces) {
    // A mark may end between the two characters of a line break.
    const split = (at) => pieces[at].text.endsWith("\r") && pieces[at + 1]?.text.startsWith("\n");
    const typed = pieces.map((one, at) => ({ ...one, text: unixBreaks(split(at) ? one.text.slice(0, -1) : one.text) }));
    const shown = this.isolates.show(typed);
    this.marks.replaceChildren(...shown.map(({ text, marks }) => (marks.length ? element("mark", marks.join(" "), text) : text)));
    showPlain($("#plain-source"), this.source);
    showPlain($("#plain-translation"), pieces);
  }
}
