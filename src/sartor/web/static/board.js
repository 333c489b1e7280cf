// Putting items on the board and taking them off.

import { go } from "./regions.js";
import { on, send, toast } from "./requests.js";

const board = document.getElementById("board");
const itemsOf = (url) => new URL(url).searchParams.getAll("item");

function markWorn() {
  const worn = itemsOf(location);
  for (const pick of document.querySelectorAll("[aria-pressed]")) {
    pick.ariaPressed = worn.includes(pick.dataset.toggle);
  }
  sessionStorage.board = new URLSearchParams(worn.map((id) => ["item", id]));
}

async function wear(ids) {
  const { most } = board.dataset;
  if (ids.length > most) return toast(`An outfit has at most ${most} items.`);
  const redrawn = go({ item: ids });
  markWorn();
  await redrawn;
  document.getElementById("spoken").textContent = board.querySelector(".judgment")?.textContent;
}

if (board) {
  on("click", "[data-toggle]", ({ dataset: { toggle: id } }) => {
    const worn = itemsOf(location);
    wear(worn.includes(id) ? worn.filter((other) => other !== id) : [...worn, id]);
  });

  on("click", "[data-wear]", async (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await wear(itemsOf(link.href));
    board.tabIndex = -1;
    board.focus({ preventScroll: true });
    scrollTo({ top: 0 });
  });

  on("click", "[data-save]", async ({ dataset }) => {
    await send("POST", "/api/outfits", { items: JSON.parse(dataset.save) });
    toast("Saved to your outfits.");
  });

  addEventListener("redrawn", markWorn);
  markWorn();
} else if (sessionStorage.board) {
  document.querySelector('nav a[href="/"]').search = sessionStorage.board;
}
