// Files dragged over the window. One WAV on a row is that line's take; anything else is a delivery.

import { rows } from "./browse.js";
import { $, h } from "./dom.js";
import { startImport } from "./import.js";
import { toast } from "./parts.js";
import { offerTake } from "./row-take.js";
import { droppedFiles } from "./upload.js";

let marked = null;

function mark(element) {
  if (marked === element) return;
  marked?.classList.remove("dropping");
  element?.classList.add("dropping");
  marked = element;
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const rowUnder = (event) => event.dataTransfer.items.length === 1 && rows.itemAt(event.target);

addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "copy";
  mark(rowUnder(event) ? event.target.closest(".row") : document.body);
});

addEventListener("dragleave", (event) => event.relatedTarget || mark(null));

addEventListener("drop", async (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  mark(null);
  if (document.querySelector("dialog[open]")) return;
  const row = rowUnder(event);
  const locale = event.target.closest("[data-locale]")?.dataset.locale ?? $("voice").value;
  const files = await droppedFiles(event.dataTransfer).catch(() => null);
  if (!files)
    toast(h("div", null, "The browser could not read what was dropped. Try “Choose a folder…” in Import."));
  else if (row && files.length === 1 && !files[0].path.includes("/")) offerTake(row, locale, files);
  else startImport(files);
});
