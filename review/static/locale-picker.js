// The list of target locales. The server knows their names, so it does the searching.

import { $, $$, element } from "./common.js";

const search = $("#locale-search");
const boxes = () => $$("#locale-list input");
let searching = Promise.resolve([]);

export const chosenLocales = () => boxes().flatMap((box) => (box.checked ? box.value : []));

function summarize() {
  const names = boxes().flatMap((box) => (box.checked ? box.dataset.name : []));
  $("#locales-chosen").textContent = names.length ? `Chosen: ${names.join(", ")}.` : "None is chosen yet.";
}

function add({ locale, name }) {
  const box = Object.assign(element("input", ""), { type: "checkbox", name: "target_locales", value: locale });
  box.dataset.name = name;
  $("#no-locale").before(element("label", "check", box, element("span", "", `${name} `, element("span", "muted", locale))));
}

async function find() {
  const text = search.value.trim();
  const response = text ? await fetch(`/api/v1/locales?q=${encodeURIComponent(text)}`).catch(() => null) : null;
  const found = response?.ok ? await response.json() : [];
  if (text !== search.value.trim()) return [];
  for (const one of found) if (!boxes().some((box) => box.value === one.locale)) add(one);
  for (const box of boxes()) box.parentNode.hidden = Boolean(response?.ok) && !found.some((one) => one.locale === box.value);
  $("#no-locale").hidden = !response?.ok || found.length > 0;
  return found;
}

search.addEventListener("input", (event) => {
  event.stopPropagation();
  searching = find();
});
search.addEventListener("keydown", async (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const [best] = await searching;
  const box = boxes().find(({ value }) => value === best?.locale);
  if (!box) return;
  if (!box.checked) box.click();
  search.value = "";
  searching = find();
});
$("#locale-list").addEventListener("change", summarize);
summarize();
