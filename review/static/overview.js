import { $, $$, exclusively, localizeTimes, post } from "./common.js";

const RUNNING_DELAY = 1500;
const IDLE_DELAY = 10000;

const shown = new Map();
let timer;

function show(fresh) {
  for (const part of $$("[data-live]", fresh)) {
    localizeTimes(part);
    // A part that has not changed is left alone, with whatever was typed into it.
    if (shown.get(part.id) === part.innerHTML) continue;
    shown.set(part.id, part.innerHTML);
    document.getElementById(part.id).replaceWith(part);
  }
}

// A large project takes a while to count, and is asked less often.
function schedule(page, took = 0) {
  clearTimeout(timer);
  timer = setTimeout(refresh, Math.max($("[data-running]", page) ? RUNNING_DELAY : IDLE_DELAY, 10 * took));
}

async function refresh() {
  const start = performance.now();
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (response?.status === 401) return location.reload();
  const fresh = response?.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : document;
  if (fresh !== document) show(fresh);
  schedule(fresh, performance.now() - start);
}

const control = exclusively(async ({ target }) => {
  const { batch, action } = target.dataset;
  if (action === "cancel" && !confirm(`Cancel batch ${batch}? Its finished lines are kept.`)) return;
  await post(`/batches/${batch}/${action}`, Object.fromEntries(new FormData(target)));
  await refresh();
});

addEventListener("submit", (event) => event.target.dataset.batch && control(event));
addEventListener("visibilitychange", refresh);
show(document);
schedule(document);
