// Adding photos: a queue with progress, and a line for each file that fails.

import { redraw } from "./regions.js";
import { on, send } from "./requests.js";

const AT_ONCE = 2;
const REDRAW_EVERY = 12;
const panel = document.getElementById("uploads");
const waiting = [];
let senders = 0;
let tally;

function report() {
  const { added, failed, total } = tally;
  panel.hidden = false;
  Object.assign(panel.querySelector("progress"), {
    value: added + failed,
    max: total,
    hidden: !senders,
  });
  panel.querySelector("[role=status]").textContent =
    `Added ${added} of ${total} photo${total === 1 ? "" : "s"}` + (senders ? "…" : ".");
}

function reportFailure(file, error) {
  const line = document.getElementById("failure").content.firstElementChild.cloneNode(true);
  const named = error.message.includes(file.name);
  line.querySelector("span").textContent = named ? error.message : `${file.name}: ${error.message}`;
  const choice = line.querySelector("select");
  choice.hidden = error.code !== "no_garment";
  choice.addEventListener("change", () => {
    line.remove();
    enqueue([file], choice.value);
  });
  panel.querySelector("ul").append(line);
}

async function upload({ file, part }) {
  const form = new FormData();
  form.append("photo", file);
  if (part) form.append("part", part);
  try {
    await send("POST", "/api/items", form);
    if (tally.added++ % REDRAW_EVERY === 0) redraw();
  } catch (error) {
    tally.failed++;
    reportFailure(file, error);
  }
}

async function sendWaiting() {
  senders++;
  while (waiting.length) {
    report();
    await upload(waiting.shift());
  }
  senders--;
  report();
  await redraw();
}

function enqueue(files, part) {
  if (!senders) tally = { added: 0, failed: 0, total: 0 };
  tally.total += files.length;
  waiting.push(...files.map((file) => ({ file, part })));
  while (waiting.length && senders < AT_ONCE) sendWaiting();
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((found, fail) => entry.file(found, fail))];
  const files = [];
  // A folder's reader gives its entries in batches, and then an empty one.
  for (const reader = entry.createReader(); ; ) {
    const batch = await new Promise((found, fail) => reader.readEntries(found, fail));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}

/** The files that were dropped, with those in any dropped folder. */
async function droppedFiles({ items }) {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

if (panel) {
  on("click", "[data-add]", () => document.getElementById("photos").click());
  on("change", "#photos", (input) => {
    enqueue([...input.files]);
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") droppedFiles(event.dataTransfer).then(enqueue);
    });
  }
  addEventListener("beforeunload", (event) => senders && event.preventDefault());
}
