import { $, $$, exclusively, go, linePath, post } from "./common.js";

const { locale } = $("main").dataset;

async function draw({ target }) {
  await post(`/samples/${encodeURIComponent(locale)}`, { size: Number(target.elements.size.value) });
  go();
}

async function mark({ currentTarget: { dataset } }) {
  await post(`${linePath({ id: dataset.id, locale })}/mark`, { major: dataset.mark === "major" });
  go();
}

$("#draw")?.addEventListener("submit", exclusively(draw));
for (const button of $$("[data-mark]")) button.addEventListener("click", exclusively(mark));
