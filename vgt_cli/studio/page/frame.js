// What surrounds the views: the tabs, the banner, the sign of work and the theme.

import { ask } from "./api.js";
import { $, fill, h, setOptions } from "./dom.js";
import { diagnostic, icon, progress } from "./parts.js";
import { follow, set, state } from "./store.js";

const QUIET_MILLISECONDS = 300;

export const VIEWS = ["browse", "import", "problems"];
export const LISTS = { browse: "rows", import: "plan-list", problems: "problem-list" };

export function followAddress() {
  set({ view: VIEWS.find((view) => location.hash === `#${view}`) ?? VIEWS[0] });
}

function bannerFault() {
  const { lost, project } = state;
  if (lost || !project) return lost;
  if (project.fault.length) return project.fault[0];
  const [file, ...more] = project.unreadable;
  const message = `\`${file}\`${more.length ? ` and ${more.length} more` : ""} cannot be read`;
  const hint = project.modules.some((each) => each.is_outdated)
    ? "the rows are shown as they were last read"
    : "the rows are left out";
  return file && { severity: "error", message, hint };
}

const calm = h("span.live", { title: "The page follows each save by itself" }, "Following saves");
let shownBanner;
let busySince = null;
let quietTimer;

follow("lost project", () => {
  const fault = bannerFault();
  if (shownBanner === JSON.stringify(fault)) return;
  shownBanner = JSON.stringify(fault);
  $("banner").hidden = !fault;
  fill(
    $("banner"),
    fault && diagnostic(fault),
    fault && !state.lost && h("a", { href: "#problems" }, "See the problem"),
  );
});

follow("view", () => {
  for (const view of VIEWS) {
    $(view).hidden = view !== state.view;
    document.querySelector(`nav [href="#${view}"]`).ariaCurrent = view === state.view ? "page" : null;
  }
  $(LISTS[state.view]).focus();
});

function showActivity() {
  const work = state.job ?? state.reading;
  clearTimeout(quietTimer);
  busySince = work && (busySince ?? performance.now());
  // Work that is over at once would only flicker.
  const isLong = Boolean(work) && performance.now() - busySince > QUIET_MILLISECONDS;
  if (work && !isLong) quietTimer = setTimeout(showActivity, QUIET_MILLISECONDS);
  const sign = isLong ? progress(work) : !state.lost && calm;
  if (sign !== $("activity").firstChild) fill($("activity"), sign);
  $("stop-job").hidden = !(isLong && state.job);
}

follow("job reading lost", showActivity);

follow("name", () => {
  fill($("project-name"), state.name);
  document.title = `${state.name} – VGT Studio`;
});

follow("project", () =>
  setOptions(
    $("platform"),
    state.project.platforms.map((name) => [name, name]),
  ),
);

function setTheme(theme) {
  document.documentElement.style.colorScheme = theme ?? "";
}

$("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (document.documentElement.style.colorScheme || system) === "dark" ? "light" : "dark";
  if (next === system) localStorage.removeItem("theme");
  else localStorage.setItem("theme", next);
  setTheme(localStorage.getItem("theme"));
});
setTheme(localStorage.getItem("theme"));

for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.dataset.icon));
$("stop-job").addEventListener("click", () => ask("cancel"));
addEventListener("hashchange", followAddress);
// A network drive may give no word of a save, so coming back from Excel is also a reason to look.
addEventListener("focus", () => state.lost || ask("refresh"));
