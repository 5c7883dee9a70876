import { $, $$, element, exclusively } from "./common.js";

// A plain link would save the gate's refusal as a file, if a line has changed since the page was opened.
async function save(link) {
  const response = await fetch(link.href).catch(() => {
    throw new Error("Cotton is not answering. Try again.");
  });
  if (!response.ok) throw new Error((await response.json()).detail);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(element("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

for (const link of $$("[data-download]")) {
  link.addEventListener(
    "click",
    exclusively(async () => {
      const label = link.textContent;
      link.textContent = "Preparing…";
      await save(link).finally(() => (link.textContent = label));
    }),
  );
}

$("#wanted").addEventListener("input", () => {
  const boxes = $$("[name=locale]");
  boxes[0]?.setCustomValidity(boxes.some((box) => box.checked) ? "" : "Choose at least one locale.");
  if (!$("#release")) return;
  $("#release").hidden = true;
  $("#outdated").hidden = false;
});
