// The Build and Package buttons, and what came of the last press.

import { job } from "./api.js";
import { $, fill, h } from "./dom.js";
import { diagnostic, icon, progress, toastDone } from "./parts.js";
import { follow, go, state } from "./store.js";
import { byteSize, counted, number } from "./words.js";

const MOST_SHOWN = 20;
let isRunning = false;

const showResult = (...content) => fill($("result"), h("h2", null, "Build and package"), content);

function outcome(mark, title, note) {
  return h("div.outcome", null, icon(mark), h("div", null, h("h3", null, title), h("span.soft", null, note)));
}

function built({ folder, modules, transcoded, banks_written: banks }) {
  const work = `${counted(transcoded, "take")} transcoded, ${counted(banks, "bank")} written.`;
  return [
    `built ${counted(modules, "module")} in \`${folder}\``,
    outcome("done", `Built ${folder}`, transcoded || banks ? work : "No bank had to change."),
  ];
}

function packaged({ folder, files, archives }) {
  const rows = Object.entries(archives).map(([name, size]) =>
    h("li", null, h("span", null, name), h("span.number.soft", null, byteSize(size))),
  );
  return [
    `packaged and verified \`${folder}\``,
    outcome("done", `Packaged ${folder}`, `${counted(files, "file")}, all verified.`),
    h("ul.archives", null, rows),
  ];
}

function failed(route, { diagnostics, errors = diagnostics.length }) {
  const shown = diagnostics.slice(0, MOST_SHOWN);
  const isOnlyScratch =
    errors === diagnostics.length && diagnostics.every((each) => each.code === "scratch-take");
  return [
    outcome("error", `The ${route} did not finish`, counted(errors, "error")),
    isOnlyScratch &&
      h("button", { onclick: () => run(route, { allow_scratch: true }) }, "Package with scratch takes"),
    shown.map(diagnostic),
    errors > shown.length && h("p.faint", null, `And ${number(errors - shown.length)} more.`),
  ];
}

function showButtons() {
  $("build").disabled = $("package").disabled = isRunning || Boolean(state.job) || !state.project;
}

async function run(route, options) {
  isRunning = true;
  showButtons();
  showResult(progress({ stage: "Starting" }));
  const answer = await job(route, { platform: $("platform").value, ...options });
  isRunning = false;
  showButtons();
  if (!answer.ok) {
    showResult(failed(route, answer));
    return go("problems");
  }
  const [brief, ...full] = (route === "build" ? built : packaged)(answer);
  showResult(full, answer.warnings > 0 && h("p.faint", null, `With ${counted(answer.warnings, "warning")}.`));
  if (state.view !== "problems") toastDone(brief);
}

follow("job project", () => {
  showButtons();
  if (isRunning && state.job) showResult(progress(state.job));
});
for (const route of ["build", "package"]) $(route).addEventListener("click", () => run(route));
showResult(
  h(
    "p.soft",
    null,
    h("b", null, "Build"),
    " makes what the game loads. ",
    h("b", null, "Package"),
    " also checks everything, and writes verified archives to ship.",
  ),
);
