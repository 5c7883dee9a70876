// In right-to-left text a browser reorders the signs in `{name}`, `%s` and `</b>`. A textarea has no spans
// that could stop it, so each piece of markup stands between two invisible characters, which are never saved.

// Isolates, or embeddings if the text has isolates of its own.
const PAIRS = ["\u2066\u2069", "\u202a\u202c"];

export class Isolates {
  constructor(field) {
    this.field = field;
    this.pair = "";
    field.addEventListener("keydown", (event) => this.#stepOver(event));
    for (const name of ["copy", "cut"]) field.addEventListener(name, (event) => this.#copy(event));
    field.addEventListener("paste", (event) => this.#paste(event));
  }

  strip(text) {
    return [...this.pair].reduce((left, mark) => left.replaceAll(mark, ""), text);
  }

  // Shows the pieces in the field with the caret where it was, and returns them as shown.
  show(pieces) {
    const { field } = this;
    const caret = [field.selectionStart, field.selectionEnd].map((at) => this.strip(field.value.slice(0, at)).length);
    const bare = pieces.map(({ text }) => text).join("");
    const rightToLeft = field.closest("[dir]").dir === "rtl";
    this.pair = (rightToLeft && PAIRS.find((pair) => ![...pair].some((mark) => bare.includes(mark)))) || "";
    const [open = "", close = ""] = this.pair;
    const isMarkup = (piece) => piece?.marks.includes("markup") && !piece.text.includes("\n");
    const shown = pieces.map((piece, at) => {
      if (!isMarkup(piece)) return piece;
      const text = (isMarkup(pieces[at - 1]) ? "" : open) + piece.text + (isMarkup(pieces[at + 1]) ? "" : close);
      return { ...piece, text };
    });
    const value = shown.map(({ text }) => text).join("");
    // Setting the value empties the browser's undo history, so it is set only when the markup has changed.
    if (value !== field.value) {
      const direction = field.selectionDirection;
      field.value = value;
      field.setSelectionRange(...caret.map((count) => this.#place(count)), direction);
    }
    return shown;
  }

  // The place after so many real characters, outside any markup that ends there.
  #place(count) {
    const { value } = this.field;
    let at = 0;
    for (; at < value.length && (count > 0 || value[at] === this.pair[1]); at++) if (!this.pair.includes(value[at])) count--;
    return at;
  }

  // Backspace and Delete take a character that can be seen.
  #stepOver({ key, isComposing }) {
    const { field } = this;
    const step = { Backspace: -1, Delete: 1 }[key];
    if (!step || isComposing || !this.pair || field.selectionStart !== field.selectionEnd) return;
    let at = field.selectionStart;
    while (this.pair.includes(field.value[step < 0 ? at - 1 : at] ?? "none")) at += step;
    field.setSelectionRange(at, at);
  }

  #copy(event) {
    const { field } = this;
    const selected = field.value.slice(field.selectionStart, field.selectionEnd);
    if (selected === this.strip(selected)) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", this.strip(selected));
    if (event.type === "cut" && !field.readOnly) document.execCommand("delete");
  }

  // Such characters in pasted text are the translator's own, and must not be taken for ours.
  #paste(event) {
    const { field } = this;
    const pasted = event.clipboardData.getData("text/plain");
    if (pasted === this.strip(pasted) || field.readOnly) return;
    event.preventDefault();
    const before = this.strip(field.value.slice(0, field.selectionStart)) + pasted;
    field.value = before + this.strip(field.value.slice(field.selectionEnd));
    field.setSelectionRange(before.length, before.length);
    this.pair = "";
    field.dispatchEvent(new Event("input"));
  }
}
