// The dock: asks the runtime for a play, and for the same play in a second version to compare.

import { ask, failure } from "./api.js";
import { $, fill, h, setOptions } from "./dom.js";
import { showMouth } from "./mouth.js";
import { diagnostic, icon } from "./parts.js";
import * as player from "./player.js";
import { follow, set, state } from "./store.js";
import { drawTimeline, movePlayhead } from "./timeline.js";
import { language, languageOptions } from "./words.js";

const WAV_HEADER_BYTES = 44;
const histories = new Map();
let last = null; // What was asked for, with the seed and history that repeat its picks.
let clips = [];
let active = 0;
let calls = 0;
let spoken;
let frame;

const eventKey = (row) => JSON.stringify([row.module, row.event]);
export const sameEvent = (one, other) => eventKey(one) === eventKey(other);

export function forgetHistory(row) {
  histories.delete(eventKey(row));
  set({ heard: null });
}

export function playOrStop() {
  const row = state.selected;
  if (player.isPlaying() && (!row || sameEvent(row, last.row))) return player.stop();
  if (row)
    hear({ row, seed: Math.floor(Math.random() * 2 ** 31), history: histories.get(eventKey(row)) }, true);
}

export const playLine = (row = state.selected) => row && hear({ row, number: row.number });
export const again = () => last && hear(last);

export function playFrom(time, clip = active) {
  if (!clips[clip]?.buffer) return;
  if (clip !== active) {
    active = clip;
    drawTimeline(clips, active, playFrom);
  }
  player.play(clips[clip].buffer, time < clips[clip].buffer.duration ? Math.max(0, time) : 0);
}

export const switchClip = () => playFrom(player.isPlaying() ? player.time() : 0, (active + 1) % clips.length);

export function skip(seconds) {
  const time = player.time() + seconds;
  if (time < clips[active]?.buffer?.duration) playFrom(time);
  else player.stop();
}

function versions() {
  const [voice, text, platform, compare] = ["voice", "text", "platform", "compare"].map((id) => $(id).value);
  const first = { voice, text, platform };
  if (!compare) return [first];
  if (compare === "source") return [first, { ...first, source: true }];
  return [first, { platform, voice: compare, text: state.project.texts.includes(compare) ? compare : text }];
}

async function fetchClip(play, version) {
  const { module, event, line } = play.row;
  if (!event) return failure("unused-take", `no sheet names \`${line}\``, "add a row for it to hear it here");
  const context = Object.fromEntries(state.context);
  const answer = await ask("listen", { ...play, row: null, module, event, line, context, ...version });
  if (answer.no_match)
    return failure(
      "no-match",
      `no row of \`${event}\` can play in this context`,
      "set the fields under Context, or press Enter to hear one row",
    );
  if (!answer.ok) return answer;
  return {
    ...answer,
    ...version,
    buffer: answer.wav.byteLength > WAV_HEADER_BYTES ? await player.decode(answer.wav) : null,
  };
}

async function hear(play, movesOn = false) {
  const call = ++calls;
  const fetched = [];
  player.stop();
  $("dock").setAttribute("aria-busy", true);
  for (const version of versions()) {
    fetched.push(await fetchClip(play, version));
    if (call !== calls) return;
    if (!fetched.at(-1).ok) break;
  }
  $("dock").setAttribute("aria-busy", false);
  const [first, fault] = [fetched[0], fetched.find((clip) => !clip.ok)];
  [last, clips, active] = [play, fault ? [] : fetched, 0];
  if (movesOn && !fault) histories.set(eventKey(play.row), first.history);
  set({ heard: fault ? null : { row: play.row, lines: first.lines, isLine: "number" in play } });
  spoken = undefined;
  if (fault)
    fill($("timeline"), h("div.notice", { role: "alert" }, fault.diagnostics.slice(0, 3).map(diagnostic)));
  else drawTimeline(clips, active, playFrom);
  showTransport();
  playFrom(0);
}

function showMoment() {
  cancelAnimationFrame(frame);
  const clip = clips[active]?.buffer && clips[active];
  const time = clip ? Math.min(player.time(), clip.buffer.duration) : 0;
  const begun = clip ? clip.lines.filter((line) => line.start <= time) : [];
  const sounding = begun.findLast((line) => time < line.end);
  const row = state.selected;
  const isAboutRow =
    clip && (player.isPlaying() || (row?.line === last.row.line && sameEvent(row, last.row)));
  const line = isAboutRow ? (sounding ?? begun.at(-1) ?? clip.lines[0]) : row;
  if (line !== spoken) {
    spoken = line;
    fill($("speaker"), line?.speaker && h("b", null, line.speaker), line?.line);
    fill($("subtitle"), line?.text || (line && h("span.faint", null, "No subtitle")));
    $("subtitle").lang = line?.text_locale ?? line?.locale ?? "";
  }
  $("clock").value = clip ? `${time.toFixed(2)} / ${clip.buffer.duration.toFixed(2)} s` : "";
  showMouth(player.isPlaying() && sounding, time, clip?.mouth_rate);
  if (clip) movePlayhead(time);
  if (player.isPlaying()) frame = requestAnimationFrame(showMoment);
}

function showTransport() {
  const stops = player.isPlaying() && (!state.selected || sameEvent(state.selected, last.row));
  fill($("play"), icon(stops ? "stop" : "play"), stops ? "Stop" : "Play event");
  $("play").disabled = !stops && !state.selected?.event;
  $("play-line").disabled = !state.selected?.event;
  $("again").disabled = !last;
  showMoment();
}

function showCompare() {
  const others = state.project.voices.filter((locale) => locale !== $("voice").value);
  setOptions($("compare"), [
    ["", "Off"],
    ["source", "Source"],
    ...others.map((locale) => [locale, language(locale)]),
  ]);
}

follow("project", () => {
  setOptions($("voice"), languageOptions(state.project.voices), state.project.reference);
  setOptions($("text"), languageOptions(state.project.texts));
  showCompare();
});
follow("selected", showTransport);
player.changes.addEventListener("change", showTransport);
$("play").addEventListener("click", playOrStop);
$("play-line").addEventListener("click", () => playLine());
$("again").addEventListener("click", again);
$("voice").addEventListener("change", showCompare);
for (const id of ["voice", "compare"]) {
  $(id).addEventListener(
    "change",
    () => last && state.selected && sameEvent(last.row, state.selected) && again(),
  );
}

const key = (name, meaning) => h("span", null, h("kbd", null, name), meaning);
fill(
  $("timeline"),
  h(
    "div.prompt",
    null,
    key("Space", "plays the event as the game would"),
    key("Enter", "plays the selected row"),
  ),
);
showTransport();
