// The Import view: take a drop, show the plan, and carry it out once it is confirmed.

import { ask, job } from "./api.js";
import { $, fill, h, setOptions } from "./dom.js";
import { fromArray, List } from "./list.js";
import { chips, diagnostic, emptyState, icon, phrase, progress, toast } from "./parts.js";
import { follow, go, state } from "./store.js";
import { chosenFiles, discard, upload } from "./upload.js";
import { capital, counted, language, languageOptions, place, seconds, splitPath } from "./words.js";

const ACTIONS = {
  added: "Add",
  replaced: "Replace",
  adopted: "Adopt",
  updated: "Update",
  unchanged: "Unchanged",
};
const CONTROLS = [
  "import-locale",
  "import-module",
  "import-replace",
  "import-new",
  "pick-script",
  "pick-files",
  "pick-folder",
];

let delivery = null; // {upload, skipped}; with no upload, the takes that were saved into audio/.
let shown = null; // The plan on screen, with the choices that it was made from.
let script = null; // {upload, name}
let working = null;
let kind = "";

const list = new List($("plan-list"), {
  height: 48,
  render: (item) => (item.action ? takeRow(item) : problemRow(item)),
});

const twoLines = (first, second, title) =>
  h("span.two", { title }, h("span", null, first), h("span.faint", null, second));

function takeRow(take) {
  const words = take.words && h("span", { lang: take.locale }, take.words);
  const line = [
    h("span.faint", null, `${take.module} / `),
    take.line,
    " ",
    h("span.tag", null, language(take.locale)),
  ];
  return h(
    "div.planned",
    null,
    h(
      "span",
      null,
      h(`span.action.${take.action}`, null, shown.imported ? capital(take.action) : ACTIONS[take.action]),
    ),
    twoLines(...splitPath(take.source), take.source),
    twoLines(line, words || take.target, take.target),
    h(
      "span.number",
      null,
      twoLines(seconds(take.seconds), take.old_seconds && `was ${seconds(take.old_seconds)}`),
    ),
    h("span.number.faint", null, take.id),
  );
}

function problemRow(found) {
  return h(
    "div.planned.faulty",
    null,
    h("span", null, h(`span.action.${found.severity}`, null, capital(found.severity))),
    twoLines(...splitPath(place(found)), place(found)),
    twoLines(phrase(found.message), phrase(found.hint), `${found.message}\n${found.hint}`),
  );
}

function showZone(...content) {
  $("plan").hidden = true;
  $("dropzone").hidden = false;
  emptyState($("dropzone"), ...content);
}

function invite(faults = []) {
  const how =
    "Files are matched to lines by name, and folders say the language and the module. You see the plan before anything changes.";
  const example = h(
    "code.example",
    null,
    `delivery / ${state.project?.voices[0] ?? "en"} / ${state.project?.modules[0]?.name ?? "module"} / line.wav`,
  );
  showZone(
    "drop",
    "Drop a folder or WAV files",
    h("p", null, how),
    example,
    faults.length > 0 && h("div.notice", { role: "alert" }, faults.slice(0, 5).map(diagnostic)),
  );
}

function showProgress(step) {
  const bar = $("dropzone").querySelector(".progress");
  if (bar) return bar.replaceWith(progress(step));
  const stop = () => (working.isJob ? ask("cancel") : working.abort());
  showZone(null, working.title, progress(step), h("button", { onclick: stop }, "Stop"));
}

async function busy(title, isJob, work) {
  working = Object.assign(new AbortController(), { title, isJob });
  for (const id of CONTROLS) $(id).disabled = true;
  fill($("dropzone"));
  showProgress({ stage: "Starting" });
  const answer = await work(working.signal);
  working = null;
  for (const id of CONTROLS) $(id).disabled = false;
  return answer;
}

function showPlan(remark) {
  const { takes, imported } = shown;
  const problems = [...(shown.faults ?? []), ...delivery.skipped, ...shown.diagnostics].sort((a, b) =>
    a.severity.localeCompare(b.severity),
  );
  const groups = { error: [], warning: [], replaced: [], added: [], adopted: [], updated: [], unchanged: [] };
  for (const item of [...problems, ...takes]) groups[item.action ?? item.severity].push(item);
  const filled = Object.entries(groups).filter(([, items]) => items.length);
  if (!groups[kind]?.length) kind = "";
  const every = filled.flatMap(([, items]) => items);
  const label = (value) =>
    value in ACTIONS ? (imported ? capital(value) : ACTIONS[value]) : `${capital(value)}s`;
  const choices = filled.map(([value, items]) => ({
    value,
    label: label(value),
    count: items.length,
    icon: value in ACTIONS ? null : value,
  }));
  chips($("plan-filter"), [{ value: "", label: "All", count: every.length }, ...choices], kind, (value) => {
    kind = value;
    showPlan(remark);
  });

  const changes = takes.length - groups.unchanged.length;
  const refused = shown.refused + delivery.skipped.length;
  const title = imported
    ? `Imported ${counted(changes, "take")}`
    : changes
      ? `${counted(changes, "take")} ready to import`
      : "Nothing to import";
  const notes = [
    remark,
    groups.replaced.length > 0 &&
      `${counted(groups.replaced.length, "take")} ${imported ? "replaced" : "will be replaced"}.`,
    refused > 0 && `${counted(refused, "file")} ${imported ? "left out" : "will be left out"}.`,
    shown.superseded > 0 &&
      `${counted(shown.superseded, "scratch take")} ${imported ? "removed" : "will be removed"}.`,
    imported
      ? `${counted(shown.transcoded, "take")} transcoded.`
      : !shown.faults && "Nothing has changed yet.",
  ];
  const mark = remark || refused || groups.error.length ? "warning" : imported ? "done" : "drop";
  fill(
    $("plan-summary"),
    icon(mark),
    h("div", null, h("h3", null, title), h("span.soft", null, notes.filter(Boolean).join(" "))),
  );
  fill($("confirm"), `Import ${counted(changes, "take")}`);
  fill($("discard"), imported ? "Done" : "Cancel");
  $("confirm").hidden = imported || !changes;
  $("dropzone").hidden = true;
  $("plan").hidden = false;
  list.show(fromArray(kind ? groups[kind] : every));
}

async function plan() {
  if (!delivery || working || (shown?.imported && !shown.refused)) return;
  const choices = {
    upload: delivery.upload,
    script: script?.upload,
    locale: $("import-locale").value,
    module: $("import-module").value.trim(),
    replace: $("import-replace").checked,
    new: $("import-new").checked,
  };
  const focused = document.activeElement;
  const answer = await busy("Checking the delivery", true, () => job("plan", choices));
  shown = { takes: [], refused: 0, ...answer, choices };
  showPlan();
  focused.focus();
}

async function confirm() {
  const { choices, seal } = shown;
  const answer = await busy("Importing", true, () =>
    job("import", { ...choices, seal, platform: $("platform").value }),
  );
  if (answer.ok) {
    shown = { ...answer, choices };
    showPlan(!answer.imported && "The project changed meanwhile, so this is a new plan. Check it again.");
  } else {
    shown.faults = answer.diagnostics;
    showPlan("The import did not finish; the first error says why.");
  }
  $("discard").focus();
}

async function useScript([file] = []) {
  discard(script?.upload);
  const sent = file && (await upload([file], { readsAll: true }));
  const [fault] = sent?.diagnostics ?? sent?.skipped ?? [];
  if (fault) toast(diagnostic(fault));
  script = sent && !fault ? { upload: sent.upload, name: file.path } : null;
  fill($("pick-script"), icon("sheet"), script ? `${script.name} ✕` : "Script…");
  plan();
}

function reset() {
  discard(delivery?.upload);
  [delivery, shown, kind] = [null, null, ""];
  invite();
}

/** With no files, adopts the takes that were saved straight into the project. */
export async function startImport(files) {
  go("import");
  if (working) return toast(h("div", null, "Wait for this delivery, or stop it, before the next."));
  reset();
  const answer = files
    ? await busy("Receiving the delivery", false, (signal) => upload(files, { report: showProgress, signal }))
    : { ok: true, skipped: [] };
  if (!answer?.ok) return invite(answer?.diagnostics);
  delivery = answer;
  await plan();
}

follow("project", () => {
  setOptions($("import-locale"), [
    ["", "From the folder names"],
    ...languageOptions(state.project.take_locales),
  ]);
  fill(
    $("module-names"),
    state.project.modules.map(({ name }) => h("option", { value: name })),
  );
  if (!delivery && !working) invite();
});
follow("job", () => working?.isJob && state.job && showProgress(state.job));
for (const id of CONTROLS) $(id).addEventListener("change", plan);
for (const name of ["files", "folder"]) {
  $(`pick-${name}`).addEventListener("click", () => $(name).click());
  $(name).addEventListener("change", () => startImport(chosenFiles($(name))));
}
$("confirm").addEventListener("click", confirm);
$("pick-script").addEventListener("click", () => (script ? useScript() : $("script").click()));
$("script").addEventListener("change", () => useScript(chosenFiles($("script"))));
$("discard").addEventListener("click", () => {
  reset();
  // Left on, they would apply to a delivery that they were not meant for.
  $("import-replace").checked = $("import-new").checked = false;
  useScript();
});
useScript();
invite();
