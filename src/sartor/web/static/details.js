// The dialog that shows what Sartor sees of an item, and corrects it.

import { redraw } from "./regions.js";
import { fetchHtml, on, send, toast } from "./requests.js";

const dialog = document.getElementById("details");
let opened;

function valuesOf(form) {
  const fields = [...form.querySelectorAll("[name]")];
  return Object.fromEntries(
    fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]),
  );
}

async function change(form, method, body, done) {
  try {
    await send(method, `/api/items/${encodeURIComponent(form.dataset.item)}`, body);
  } catch (error) {
    const alert = form.querySelector("[role=alert]");
    Object.assign(alert, { hidden: false, textContent: error.message });
    return;
  }
  dialog.close();
  toast(done);
  await redraw();
}

on("click", "[data-details]", async ({ dataset }) => {
  dialog.innerHTML = await fetchHtml(`/details?${new URLSearchParams({ id: dataset.details })}`);
  opened = valuesOf(dialog);
  dialog.showModal();
});

on("submit", "[data-item]", (form, event) => {
  event.preventDefault();
  // An untouched field stays as it was seen, and is not pinned as a correction.
  const changes = Object.entries(valuesOf(form)).filter(([name, value]) => value !== opened[name]);
  change(form, "PATCH", Object.fromEntries(changes), "Saved.");
});

on("click", "[data-remove]", ({ form }) => {
  if (confirm("Remove this item from the closet?")) change(form, "DELETE", undefined, "Removed.");
});

on("click", "[data-close]", () => dialog.close());
dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
