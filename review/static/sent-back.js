// Follows the lines that this tab has sent back, on whichever page the reviewer has gone on to.

import { element, linePath } from "./common.js";
import { get, projectPath } from "./fetching.js";

const KEY = `sent-back:${document.body.dataset.project}`;
const DELAY = 1500;
export const TONES = { working: "info", held: "warn", done: "info", failed: "bad" };

const read = () => JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
const write = (lines) => sessionStorage.setItem(KEY, JSON.stringify(lines));
export const ended = (progress) => !progress || ["done", "failed"].includes(progress.status);

const tray = element("div", "tray");
tray.setAttribute("role", "status");
document.body.append(tray);
let timer;
let shown;

export function forget(path) {
  write(read().filter((line) => line.path !== path));
  show();
}

export function follow(line, name) {
  const path = linePath(line);
  write([...read().filter((one) => one.path !== path), { path, name, progress: { status: "working", detail: "Sent back." } }]);
  show();
  schedule();
}

function show() {
  // A line's own page tells of it in place.
  const lines = read().filter(({ path }) => location.pathname !== projectPath + path);
  if (shown === (shown = JSON.stringify(lines))) return;
  tray.replaceChildren(
    ...lines.map(({ path, name, progress }) => {
      const link = Object.assign(element("a", "", name), { href: projectPath + path });
      const close = Object.assign(element("button", "small quiet", "×"), { ariaLabel: `Dismiss ${name}`, onclick: () => forget(path) });
      return element("p", `notice ${TONES[progress.status]}`, element("span", "", link, " ", progress.detail), close);
    }),
  );
}

async function poll() {
  for (const { path } of read().filter(({ progress }) => !ended(progress))) {
    const progress = await get(`${path}/progress`).catch((error) => ({ status: "held", detail: error.message }));
    write(read().flatMap((line) => (line.path !== path ? [line] : progress ? [{ ...line, progress }] : [])));
    dispatchEvent(new CustomEvent("sent-back", { detail: { path, progress } }));
  }
  show();
  schedule();
}

function schedule() {
  clearTimeout(timer);
  if (read().some(({ progress }) => !ended(progress))) timer = setTimeout(poll, DELAY);
}

show();
schedule();
