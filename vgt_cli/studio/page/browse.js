// The modules, the search and the table of rows.

import { ask } from "./api.js";
import { $, debounced, fill, h, setOptions } from "./dom.js";
import { fromArray, List } from "./list.js";
import { playLine } from "./listen.js";
import { addCounts, chips, describeCounts, emptyState, icon, progress, statusBar, sum } from "./parts.js";
import { follow, go, set, state } from "./store.js";
import { capital, language, languageOptions, number, share, splitPath } from "./words.js";

const filter = { module: "", status: "" };

const modules = new List($("modules"), {
  height: 30,
  render: moduleRow,
  choose({ name }) {
    if (name === filter.module) return;
    filter.module = name;
    showRows();
  },
  activate: () => $("rows").focus(),
});

export const rows = new List($("rows"), {
  height: 30,
  render: tableRow,
  choose: (selected) => set({ selected }),
  activate: playLine,
});

function moduleRow({ name, lines, counts, is_outdated: isOutdated }) {
  const title = isOutdated
    ? "A sheet of this module cannot be read"
    : `${name || "All modules"}: ${describeCounts(counts) || "no lines"}`;
  const health = isOutdated ? icon("error") : statusBar(counts);
  return h(
    "div.module",
    { title },
    h("span.name", null, name || "All modules"),
    h("span.faint", null, number(lines)),
    health,
  );
}

function tableRow(row) {
  const { voices } = state.project;
  const isOrdered = ["sequence", "scene"].includes(row.type);
  // An event is named where it starts, and faintly on its other rows.
  const { starts } = row;
  const event = row.event
    ? [
        h("span", null, !filter.module && h("span.faint", null, `${row.module} / `), row.event),
        starts && row.entries > 1 && h("span.tag", null, row.type),
      ]
    : h("span.faint", null, filter.module ? "" : `${row.module} / `, "in no sheet");
  const status = (each, at) => {
    const label = `${language(voices[at])}: ${each}`;
    return h(
      "span.status",
      { title: label, role: "img", "aria-label": label, "data-locale": voices[at] },
      icon(each),
    );
  };
  const [base, folder] = splitPath(row.line);
  const filters = (row.filters ?? []).map(
    ([field, test]) => `${field}${/^[<>]/.test(test) ? " " : ": "}${test}`,
  );
  return h(
    `div.row.${starts ? "starts" : "continues"}`,
    null,
    h("span.event", { title: row.event }, event),
    h(
      "span.line",
      { title: row.line },
      isOrdered && h("span.order", null, row.order),
      h("span.folder", null, folder),
      h("span.base", null, base),
    ),
    h("span.soft.who", { title: row.speaker }, row.speaker),
    h("span.words", { lang: row.locale, dir: "auto", title: row.text }, row.text),
    h(`span.number.share.${row.share === 100 ? "faint" : ""}`, null, row.event && share(row.share)),
    h(
      "span.filters",
      { title: filters.join(", ") },
      filters.map((each) => h("span.tag.filter", null, each)),
    ),
    h("span.number.faint.id", null, row.id ?? "–"),
    row.statuses.map(status),
  );
}

function showModules() {
  const counted = state.project.modules.map((each) => ({
    ...each,
    counts: addCounts(Object.values(each.coverage)),
  }));
  const all = {
    name: "",
    lines: sum(counted.map((each) => each.lines)),
    counts: addCounts(counted.map((each) => each.counts)),
  };
  const index = counted.findIndex((each) => each.name === filter.module) + 1;
  if (!index) filter.module = "";
  return modules.show(fromArray([all, ...counted], index), { keepScroll: true });
}

async function showRows({ keepScroll = false, find = state.selected } = {}) {
  if (!state.project) return;
  const query = {
    ...filter,
    search: $("search").value,
    locale: $("status-locale").value,
    text: $("text").value,
  };
  const before = rows.index;
  const answer = await rows.show(
    (offset, isFirst) => ask("rows", { ...query, offset, find: isFirst ? find : null }),
    { keepScroll },
  );
  if (!answer) return;
  const choice = (value) => ({ value, label: capital(value), icon: value, count: answer.counts[value] ?? 0 });
  const choices = [
    { value: "", label: "All", count: answer.counts.all },
    ...["missing", "stale", "scratch"].map(choice),
  ];
  chips($("status-filter"), choices, filter.status, (status) => {
    filter.status = status;
    showRows();
  });
  $("rows-empty").hidden = answer.total > 0;
  if (answer.total) return rows.select(answer.index ?? (keepScroll ? before : 0), { scroll: !keepScroll });
  showEmpty(query);
  set({ selected: null });
}

function showEmpty({ search, status, module }) {
  if (search || status) {
    const title = search ? "Nothing matches" : `Nothing is ${status}${module && ` in ${module}`}`;
    return emptyState(
      $("rows-empty"),
      search ? "search" : "done",
      title,
      h("button", { onclick: () => reveal({}) }, "Show every row"),
    );
  }
  if (state.project.problems.some((each) => each.severity === "error")) {
    return emptyState(
      $("rows-empty"),
      "error",
      "No rows could be read",
      h("button", { onclick: () => go("problems") }, "See why"),
    );
  }
  const folder = `modules/${module || state.project.modules[0]?.name || "NAME"}/`;
  const how = [
    "Give each line a row in a workbook in ",
    h("code", null, folder),
    " with an Event and a Line column. It appears here when you save.",
  ];
  emptyState(
    $("rows-empty"),
    "sheet",
    "No lines yet",
    h("p", null, how),
    h("button.primary", { onclick: () => go("import") }, "Import takes"),
  );
}

/** Shows the table with these filters alone, and perhaps one row selected. */
export async function reveal({ module = "", status = "", locale = "", row = state.selected }) {
  Object.assign(filter, { module, status });
  $("search").value = "";
  $("status-locale").value = locale;
  go("browse");
  await showModules();
  modules.select(modules.index);
  await showRows({ find: row });
}

follow("project", () => {
  const { voices } = state.project;
  setOptions($("status-locale"), [["", "Any language"], ...languageOptions(voices)]);
  $("status-locale").hidden = voices.length < 2;
  const width = Math.max(30, ...voices.map((each) => 8 * each.length + 4));
  $("rows-pane").style.setProperty("--statuses", `repeat(${voices.length || 1}, ${width}px)`);
  $("rows-pane").style.setProperty("--statuses-width", `${voices.length * width}px`);
  $("rows-pane").classList.toggle("unfiltered", !state.project.has_filters);
  const titles = {
    Event: "",
    Line: "",
    Speaker: "who",
    Subtitle: "",
    Share: "number",
    Filters: "filters",
    ID: "number.id",
  };
  fill(
    $("rows-head"),
    Object.entries(titles).map(([title, kind]) => h(`span.${kind}`, null, title)),
    voices.map((locale) => h("span.status", { title: language(locale) }, locale)),
  );
  showModules();
  showRows({ keepScroll: true });
});

follow("reading", () => {
  if (state.project) return;
  $("rows-empty").hidden = false;
  emptyState(
    $("rows-empty"),
    null,
    state.lost ? "Not connected" : "Opening the project",
    state.reading && progress(state.reading),
  );
});

$("search").addEventListener("input", debounced(showRows, 60));
$("search").addEventListener("keydown", (event) => {
  if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  $("rows").focus();
});
$("status-locale").addEventListener("change", () => showRows());
$("text").addEventListener("change", () => showRows({ keepScroll: true }));
