const form = document.querySelector("#sign-in");

async function signIn(token) {
  const response = await fetch("/sign-in", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ token }),
  });
  if (!response.ok) {
    const { detail } = await response.json();
    Object.assign(form.querySelector("[role=alert]"), { textContent: detail, hidden: false });
  } else if (location.pathname === "/sign-in") {
    location.replace("/");
  } else {
    location.reload();
  }
}

function followLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  signIn(token);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(form.elements.token.value);
});
addEventListener("hashchange", followLink);
followLink();
