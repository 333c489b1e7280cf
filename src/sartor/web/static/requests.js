// Talking to the server, and telling the user how it went.

const TRIES_WHEN_BUSY = 5;

/** Send a request. A refusal throws an Error with the server's own words and code. */
export async function send(method, url, body, signal) {
  const json = body !== undefined && !(body instanceof FormData);
  const options = json
    ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } }
    : { body };
  for (let tries = 1; ; tries++) {
    const response = await fetch(new URL(url, location.origin), { method, signal, ...options }).catch((error) => {
      throw signal?.aborted ? error : new Error("Sartor does not answer. Is it still running?");
    });
    if (response.ok) return response;
    const { error } = await response.json();
    if (error.code !== "busy" || tries === TRIES_WHEN_BUSY) {
      throw Object.assign(new Error(error.message), { code: error.code });
    }
    await new Promise((resume) => setTimeout(resume, 1000 * tries));
  }
}

export async function fetchHtml(url, signal) {
  return (await send("GET", url, undefined, signal)).text();
}

let toastTimer;

export function toast(message) {
  const note = document.getElementById("toast");
  note.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (note.textContent = ""), 5000);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") toast(event.reason.message);
});

/** Handle an event on every element that matches, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}
