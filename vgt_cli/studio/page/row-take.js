// One line's take: making a WAV its take, and accepting a stale one.

import { job } from "./api.js";
import { $, fill, h, setOptions } from "./dom.js";
import { diagnostic, progress, toast, toastDone } from "./parts.js";
import { state } from "./store.js";
import { chosenFiles, discard, upload } from "./upload.js";
import { counted, language, languageOptions, seconds } from "./words.js";

let offer = null;

export async function acceptTake({ module, line }, locale, words) {
  const answer = await job("accept", { module, line, locale, words });
  if (answer.ok) toastDone(`the ${language(locale)} take of \`${line}\` now stands for the new words`);
  else toast(diagnostic(answer.diagnostics[0]));
}

export function chooseTake(row, locale) {
  $("take-file").onchange = () => offerTake(row, locale, chosenFiles($("take-file")));
  $("take-file").click();
}

export async function offerTake({ module, line }, locale, files) {
  const own = (offer = { module, line, replace: true });
  fill($("take-title"), "A take for ", h("code", null, line));
  setOptions($("take-locale"), languageOptions(state.project.take_locales));
  $("take-locale").value = locale;
  $("take-dialog").showModal();
  wait("Reading the file");
  const sent = await upload(files);
  if (offer !== own) return discard(sent.upload);
  offer.upload = sent.upload;
  if (!sent.ok || sent.skipped.length) return show({ diagnostics: sent.diagnostics ?? sent.skipped });
  await plan();
}

function wait(stage) {
  fill($("take-plan"), progress({ stage }));
  fill($("take-confirm"), "Import");
  $("take-confirm").disabled = $("take-locale").disabled = true;
}

function show({ takes = [], diagnostics, seal, superseded }, remark) {
  const [take] = takes;
  const isReplacement = take?.action === "replaced";
  const fact = (name, ...value) => [h("dt", null, name), h("dd", null, value)];
  offer.seal = seal;
  fill(
    $("take-plan"),
    remark && h("p.was", null, remark),
    take &&
      h(
        "dl",
        null,
        fact("File", `${take.source}, ${seconds(take.seconds)}`),
        fact("Goes to", take.target),
        take.words && fact("Words", h("span", { lang: take.locale }, take.words)),
        isReplacement &&
          fact(
            "Replaces",
            h(
              "span.was",
              null,
              `The present take${take.old_seconds ? `, ${seconds(take.old_seconds)}` : ""}`,
            ),
          ),
        superseded > 0 && fact("Removes", counted(superseded, "scratch take")),
      ),
    take?.action === "unchanged" && h("p", null, "This is already the line's take."),
    diagnostics.map(diagnostic),
  );
  fill($("take-confirm"), isReplacement ? "Replace the take" : "Import");
  $("take-locale").disabled = !offer.upload;
  $("take-confirm").disabled = !take || take.action === "unchanged";
  $($("take-confirm").disabled ? "take-cancel" : "take-confirm").focus();
}

async function plan() {
  const own = Object.assign(offer, { locale: $("take-locale").value });
  wait("Checking the take");
  const answer = await job("plan", own);
  if (offer === own) show(answer);
}

async function confirm() {
  // From here the files are the import's, even if the dialog is closed.
  const own = Object.assign(offer, { isImporting: true });
  wait("Importing");
  const answer = await job("import", { ...own, platform: $("platform").value });
  own.isImporting = false;
  if (offer === own && !answer.imported)
    return show(answer, answer.ok && "The project changed meanwhile. Check this again.");
  discard(own.upload);
  if (offer === own) $("take-dialog").close();
  const fault = answer.diagnostics.find((each) => each.severity === "error");
  if (fault) toast(diagnostic(fault));
  else if (answer.imported) toastDone(`\`${own.line}\` has its new ${language(own.locale)} take`);
}

$("take-locale").addEventListener("change", plan);
$("take-confirm").addEventListener("click", confirm);
$("take-cancel").addEventListener("click", () => $("take-dialog").close());
$("take-dialog").addEventListener("close", () => {
  if (!offer.isImporting) discard(offer.upload);
  offer = null;
});
