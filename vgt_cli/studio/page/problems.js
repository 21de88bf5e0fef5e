// The diagnostics, as `vgt validate` gives them, following each save.

import { ask } from "./api.js";
import { reveal } from "./browse.js";
import { $, debounced, fill, h } from "./dom.js";
import { startImport } from "./import.js";
import { List } from "./list.js";
import { chips, diagnostic, emptyState, icon, phrase, sum } from "./parts.js";
import { acceptTake } from "./row-take.js";
import { follow, state } from "./store.js";
import { counted, number, place } from "./words.js";

let kind = "";

const list = new List($("problem-list"), {
  height: 50,
  render: problemRow,
  choose: showDetail,
  activate: showRow,
});

function showRow({ row }) {
  if (row) reveal({ module: row.module, row });
}

function problemRow(found) {
  return h(
    "div.problem",
    null,
    icon(found.severity),
    h("span.two", null, h("span", null, phrase(found.message)), h("span.place", null, place(found))),
    h("span.tag", null, found.code),
  );
}

function showDetail(found) {
  const { row, stale } = found;
  const button = (name, label, onclick) => h(`button.${name}`, { "data-key": label, onclick }, label);
  $("problem-detail").hidden = false;
  fill(
    $("problem-detail"),
    diagnostic(found),
    row && button("", "Show the row", () => showRow(found)),
    stale && button("primary", "Accept the take", () => acceptTake(row, stale.locale, stale.words)),
    found.code === "unimported-take" && button("primary", "Adopt…", () => startImport(null)),
  );
}

async function show({ keepScroll = false } = {}) {
  if (!state.project) return;
  const { problems } = state.project;
  if (!problems.some((each) => each.code === kind)) kind = "";
  const total = sum(problems.map((each) => each.count));
  const choices = problems.map(({ code, count, severity }) => ({
    value: code,
    label: code,
    count,
    icon: severity,
  }));
  chips($("problem-filter"), [{ value: "", label: "All", count: total }, ...choices], kind, (value) => {
    kind = value;
    show();
  });
  const [search, before] = [$("problem-search").value, list.index];
  const answer = await list.show((offset) => ask("problems", { kind, search, offset }), { keepScroll });
  if (!answer) return;
  $("problems-empty").hidden = answer.total > 0;
  if (answer.total) return list.select(keepScroll ? before : 0, { scroll: !keepScroll });
  $("problem-detail").hidden = true;
  if (total) emptyState($("problems-empty"), "search", "Nothing matches");
  else
    emptyState(
      $("problems-empty"),
      "done",
      "No problems",
      h("p", null, "The project is checked again each time you save."),
    );
}

follow("project", () => {
  const count = (severity) =>
    sum(state.project.problems.filter((each) => each.severity === severity).map((each) => each.count));
  const badge = (severity) =>
    count(severity) > 0 &&
    h(`span.badge.${severity}`, { title: counted(count(severity), severity) }, number(count(severity)));
  fill($("problem-count"), badge("error"), badge("warning"));
  show({ keepScroll: true });
});
$("problem-search").addEventListener("input", debounced(show, 120));
