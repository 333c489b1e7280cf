// Filters, paging and one-click actions, which every page has.

import "./board.js";
import "./details.js";
import "./uploads.js";
import { go, redraw } from "./regions.js";
import { on, send, toast } from "./requests.js";

on("input", "[data-filters]", (form) => {
  go({ ...Object.fromEntries(new FormData(form)), page: "" }, { remember: false });
});
on("submit", "[data-filters]", (form, event) => event.preventDefault());

addEventListener("popstate", () => {
  const wanted = new URLSearchParams(location.search);
  const fields = document.querySelector("[data-filters]")?.elements;
  if (!fields) return;
  for (const name of ["part", "search", "color"]) fields[name].value = wanted.get(name) ?? "";
});

on("click", "[data-page]", async ({ dataset }) => {
  await go({ page: dataset.page });
  document.getElementById("shelf").scrollTo(0, 0);
  scrollTo({ top: 0 });
});

on("click", "[data-send]", async ({ dataset }) => {
  await send(...dataset.send.split(" "));
  toast(dataset.done);
  await redraw();
});

on("click", "[data-demo]", async (button) => {
  button.disabled = true;
  toast("Hanging up the demo closet…");
  const response = await send("POST", "/demo").finally(() => (button.disabled = false));
  location.assign(response.headers.get("Location"));
});
