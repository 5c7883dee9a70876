import { $, $$, exclusively, go, post, toastOnNextPage } from "./common.js";

let asked;

async function change(verb, kind, name, done) {
  await post(`/contents/${verb}`, { [kind]: name });
  toastOnNextPage(`${done} ${name}.`);
  go();
}

for (const button of $$("[data-remove]")) {
  button.addEventListener("click", () => {
    asked = button.dataset;
    $("#removing-what").textContent = asked.what;
    $("#removing").showModal();
  });
}
for (const button of $$("[data-restore]")) {
  const { restore: kind, name } = button.dataset;
  button.addEventListener("click", exclusively(() => change("restore", kind, name, "Restored")));
}
$("#removing form").addEventListener(
  "submit",
  exclusively(() => {
    $("#removing").close();
    return change("remove", asked.remove, asked.name, "Removed");
  }),
);
