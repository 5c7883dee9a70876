// What all pages share. Text reaches the page only through textContent.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export async function post(path, body, { project = document.body.dataset.project, headers = {} } = {}) {
  const json = !(body instanceof FormData);
  const response = await fetch(`/api/v1/projects/${encodeURIComponent(project)}${path}`, {
    method: "POST",
    headers: json ? { "Content-Type": "application/json", ...headers } : headers,
    body: json ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error("Cotton is not answering. Try again.");
  });
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (response.ok) return answer;
  const detail = response.status === 401 ? "You are signed out. Sign in again in another tab." : answer.detail;
  throw Object.assign(new Error(detail), { status: response.status });
}

export const linePath = ({ id, locale }) => `/lines/${encodeURIComponent(id)}/${encodeURIComponent(locale)}`;

let toastTimer;

export function toast(message, bad = false) {
  Object.assign($("#toast"), { textContent: message, className: bad ? "bad" : "", hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), bad ? 10000 : 4000);
}

export function toastOnNextPage(message, bad = false) {
  sessionStorage.setItem("toast", JSON.stringify([message, bad]));
}

const LEAVING_DELAY = 3000;
let busy = false;
let leaving = false;

// Runs one change at a time, and shows its error.
export function exclusively(action) {
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    try {
      await action(event);
    } catch (error) {
      toast(error.message, true);
    }
    // A page that is being left takes no second decision, unless its user chose to stay.
    if (leaving) setTimeout(() => (busy = leaving = false), LEAVING_DELAY);
    else busy = false;
  };
}

export function go(address = location.href) {
  if (new URL(address, location.href).href === location.href) location.reload();
  else location.assign(address);
  leaving = true;
}

export function localizeTimes(within) {
  const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  for (const time of $$("time", within)) time.textContent = new Date(time.dateTime).toLocaleString([], style);
}

// While an input method composes, Enter and Escape belong to it. Safari says so only by the key code.
export const composing = (event) => event.isComposing || event.keyCode === 229;

export const shortcuts = {};

export function keyOf(event) {
  // With a Korean, Cyrillic or Arabic layout, a shortcut is the key's place.
  const latin = /^[ -~]$/.test(event.key) || !event.code.startsWith("Key");
  return (latin ? event.key : event.code.slice(3)).toLowerCase();
}

const isField = (node) => node.matches("textarea, select, input:not([type=checkbox])");

addEventListener("keydown", (event) => {
  if (isField(event.target)) {
    if (composing(event)) return;
    const form = event.target.closest("dialog form");
    if (form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (!form && event.key === "Escape") event.target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  const key = keyOf(event);
  const control = $$("[data-key]").find((node) => node.dataset.key === key && !node.hidden);
  if (!control && !Object.hasOwn(shortcuts, key)) return;
  event.preventDefault();
  if (!control) shortcuts[key](event);
  else if (isField(control)) control.focus();
  // A key that is held down must not approve line after line unread.
  else if (!event.repeat) control.click();
});

addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
});

for (const form of $$("form.filters")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  });
  form.addEventListener("change", ({ target }) => {
    if (target.name === "state" && form.elements.undecided) form.elements.undecided.checked = false;
    if (target.matches("select, [type=checkbox]")) form.requestSubmit();
  });
}

$("#sign-out").addEventListener("click", async () => {
  const response = await fetch("/sign-out", { method: "POST" }).catch(() => null);
  if (!response?.ok && response?.status !== 401) return toast("You are still signed in: Cotton is not answering. Try again.", true);
  sessionStorage.clear();
  location.assign("/sign-in");
});

// A page that comes back from the browser's cache would show a line as it was before the decision.
addEventListener("pageshow", (event) => event.persisted && location.reload());

localizeTimes(document);
if (sessionStorage.toast) toast(...JSON.parse(sessionStorage.toast));
sessionStorage.removeItem("toast");
