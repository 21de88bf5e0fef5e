// The keys that work wherever nothing is being typed.

import { rows } from "./browse.js";
import { $ } from "./dom.js";
import { LISTS, VIEWS } from "./frame.js";
import { again, playOrStop, skip, switchClip } from "./listen.js";
import { go, state } from "./store.js";

const EVERYWHERE = {
  "?": () => $("keys").showModal(),
  "/"() {
    if (state.view === "import") go("browse");
    $(state.view === "problems" ? "problem-search" : "search").select();
  },
  ...Object.fromEntries(VIEWS.map((view, at) => [at + 1, () => go(view)])),
};
const BROWSING = {
  " ": playOrStop,
  r: again,
  c: switchClip,
  arrowleft: () => skip(-1),
  arrowright: () => skip(1),
};

addEventListener("keydown", (event) => {
  const { target, key = "" } = event;
  if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (key === "Escape") return $(LISTS[state.view]).focus();
  if (target.matches("input, select") || (target.matches("button, a") && [" ", "Enter"].includes(key)))
    return;
  const action = EVERYWHERE[key] ?? (state.view === "browse" && BROWSING[key.toLowerCase()]);
  if (action) {
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) action();
  } else if (state.view === "browse") {
    rows.key(event);
  }
});

// After the mouse has worked a control, Space should play rather than work that control again.
let isUsingMouse = false;
addEventListener("pointerdown", () => (isUsingMouse = true), true);
addEventListener("keydown", () => (isUsingMouse = false), true);
for (const [type, control] of [
  ["click", "button"],
  ["change", "select"],
]) {
  addEventListener(type, (event) => {
    const isOnControl = event.composedPath().some((node) => node.localName === control);
    if (isUsingMouse && isOnControl && state.view === "browse") $("rows").focus();
  });
}

$("help").addEventListener("click", EVERYWHERE["?"]);
$("keys-close").addEventListener("click", () => $("keys").close());
