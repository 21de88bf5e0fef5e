// The grid of modules by voice locale. A cell leads to the rows that it lacks.

import { reveal } from "./browse.js";
import { $, fill, h } from "./dom.js";
import { addCounts, describeCounts, statusBar, STATUSES, sum } from "./parts.js";
import { follow, state } from "./store.js";
import { language, number } from "./words.js";

function cell(module, locale, counts) {
  const total = sum(Object.values(counts));
  if (!total) return h("td.faint", null, "–");
  const status = ["missing", "stale", "scratch"].find((each) => counts[each]) ?? "";
  const title = `${module || "All modules"}, ${language(locale)}: ${describeCounts(counts)}`;
  const done = `${Math.floor((100 * (counts.recorded ?? 0)) / total)}%`;
  const attributes = {
    title,
    "aria-label": title,
    "data-key": `${module}/${locale}`,
    onclick: () => reveal({ module, locale, status }),
  };
  return h(
    "td",
    null,
    h(`button.${status ? "" : "whole"}`, attributes, statusBar(counts), h("span.number", null, done)),
  );
}

function show() {
  if (state.view !== "problems" || !state.project) return;
  const { modules, voices } = state.project;
  const totals = Object.fromEntries(
    voices.map((locale) => [locale, addCounts(modules.map((each) => each.coverage[locale]))]),
  );
  const all = { name: "", lines: sum(modules.map((each) => each.lines)), coverage: totals };
  const row = ({ name, lines, coverage }) =>
    h(
      "tr",
      null,
      h("th", { scope: "row", title: name }, name || "All modules"),
      h("td.number.faint", null, number(lines)),
      voices.map((locale) => cell(name, locale, coverage[locale])),
    );
  const head = h(
    "tr",
    null,
    h("th", null, "Module"),
    h("th.number", null, "Lines"),
    voices.map((locale) => h("th", null, language(locale))),
  );
  const scrolled = $("coverage").querySelector(".grid")?.scrollTop ?? 0;
  const grid = h(
    "div.grid",
    null,
    h("table", null, h("thead", null, head), h("tbody", null, [all, ...modules].map(row))),
  );
  const legend = h(
    "span.legend",
    null,
    STATUSES.map((status) => h("span", null, h(`i.${status}`), status)),
  );
  fill(
    $("coverage"),
    h("h2", null, "Coverage", legend),
    modules.length ? grid : h("p.faint", null, "There are no modules yet."),
  );
  grid.scrollTop = scrolled;
}

follow("project view", show);
