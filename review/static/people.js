import { $, $$, exclusively, go, post, toastOnNextPage } from "./common.js";

const form = $("#invite");
const dialog = $("#invited");
const { link, copy } = $("form", dialog).elements;

const tell = (notice, text) => Object.assign(notice, { textContent: text, hidden: !text });

async function invite() {
  const fields = new FormData(form);
  const name = fields.get("holder");
  try {
    const { token, warnings } = await post("/tokens", {
      name,
      role: fields.get("role"),
      locales: fields.getAll("locales"),
      expires: fields.get("expires") || null,
    });
    const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    if (local) warnings.push("This address works only on this computer. For anyone elsewhere, put the server's own address before /sign-in.");
    $("bdi", dialog).textContent = name;
    link.value = `${location.origin}/sign-in#token=${token}`;
    tell($(".notice", dialog), warnings.join(" "));
    tell($(".notice", form), "");
    form.reset();
    dialog.showModal();
    link.select();
  } catch (error) {
    tell($(".notice", form), error.message);
  }
}

async function revoke({ currentTarget }) {
  const name = currentTarget.dataset.revokes;
  if (!confirm(`Revoke ${name}? They are signed out at once. Their decisions stay.`)) return;
  await post("/tokens/revoke", { name });
  toastOnNextPage(`Revoked ${name}.`);
  go();
}

// A viewer has no locales, and a disabled field is not sent.
function showScope() {
  const { scope, role } = form.elements;
  scope.hidden = scope.disabled = role.value === "viewer";
}

// Browsers offer the clipboard only over HTTPS and on loopback.
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", exclusively(async () => {
  await navigator.clipboard.writeText(link.value);
  copy.textContent = "Copied";
}));
form.addEventListener("submit", exclusively(invite));
form.addEventListener("change", showScope);
dialog.addEventListener("close", () => go());
for (const button of $$("[data-revokes]")) button.addEventListener("click", exclusively(revoke));
showScope();
