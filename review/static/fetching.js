// Reading from the server without leaving the page.

async function answer(address) {
  const response = await fetch(address).catch(() => {
    throw new Error("Cotton is not answering. Try again.");
  });
  if (response.status === 401) throw new Error("You are signed out. Sign in again in another tab.");
  if (!response.ok) throw Object.assign(new Error(`Cotton answered: ${response.statusText}.`), { status: response.status });
  return response;
}

export const projectPath = `/projects/${encodeURIComponent(document.body.dataset.project)}`;

export const get = async (path) => (await answer(`/api/v1${projectPath}${path}`)).json();

// Part of a page, as the server has escaped and rendered it.
export async function part(path, selector) {
  const html = await (await answer(`${projectPath}${path}`)).text();
  return new DOMParser().parseFromString(html, "text/html").querySelector(selector);
}
