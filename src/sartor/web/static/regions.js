// The address holds all of a page's state, and the server draws it. When the address changes,
// only the regions that differ are replaced, so that scrolling and focus stay where they were.

import { fetchHtml } from "./requests.js";

const regions = (page) => page.querySelectorAll("[data-region]");
const drawn = new Map([...regions(document)].map((region) => [region.id, region.outerHTML]));
const loading = new Map();

/** Start a new request for `key`, and drop the last one, whose answer is now stale. */
function latest(key) {
  loading.get(key)?.abort();
  loading.set(key, new AbortController());
  return loading.get(key).signal;
}

/** Fill a region that takes a search, without making the rest of the page wait for it. */
async function fill(region) {
  const signal = latest(region.id);
  region.ariaBusy = "true";
  region.inert = true;
  try {
    region.innerHTML = await fetchHtml(region.dataset.source, signal);
  } finally {
    if (!signal.aborted) {
      region.ariaBusy = "false";
      region.inert = false;
    }
  }
}

function replace(region, fresh) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  region.replaceChildren(...fresh.childNodes);
  if (!focused) return;
  const again = focused.id && document.getElementById(focused.id);
  region.tabIndex = -1;
  (again && !again.disabled ? again : region).focus({ preventScroll: true });
}

export async function redraw() {
  const html = await fetchHtml(location.pathname + location.search, latest("page"));
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const fresh of regions(page)) {
    const region = document.getElementById(fresh.id);
    // The last item has gone, and the board has given way to the closet.
    if (!region) return location.reload();
    if (drawn.get(fresh.id) === fresh.outerHTML) continue;
    drawn.set(fresh.id, fresh.outerHTML);
    Object.assign(region.dataset, fresh.dataset);
    if (region.dataset.source) fill(region);
    else replace(region, fresh);
  }
  dispatchEvent(new Event("redrawn"));
}

/** Change some of the address's parameters. Each has one value, a list, or "" for none. */
export function go(changes, { remember = true } = {}) {
  const url = new URL(location);
  url.hash = "";
  for (const [name, values] of Object.entries(changes)) {
    url.searchParams.delete(name);
    for (const value of [values].flat()) if (value) url.searchParams.append(name, value);
  }
  history[remember ? "pushState" : "replaceState"](null, "", url);
  return redraw();
}

addEventListener("popstate", redraw);
document.querySelectorAll("[data-source]").forEach(fill);
