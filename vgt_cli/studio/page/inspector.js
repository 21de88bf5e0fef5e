// The selected row's event: the context, why each row can or cannot play, and the line's takes.

import { latest } from "./api.js";
import { $, fill, h, percent } from "./dom.js";
import { forgetHistory, sameEvent } from "./listen.js";
import { emptyState, icon, phrase } from "./parts.js";
import { acceptTake, chooseTake } from "./row-take.js";
import { follow, set, state } from "./store.js";
import { capital, counted, language, number, seconds, share } from "./words.js";

const askDetail = latest("detail");
let shownFields = "";

async function show() {
  const row = state.selected;
  const detail =
    row && (await askDetail({ ...row, text: $("text").value, context: Object.fromEntries(state.context) }));
  if (row !== state.selected || (row && !detail)) return;
  $("details").hidden = !detail?.line;
  $("inspector-empty").hidden = Boolean(detail?.line);
  if (!detail?.line) return;
  showHead(row, detail.event);
  showContext(detail.event?.fields ?? []);
  showVerdicts(row, detail.event);
  showLine(row, detail.line);
}

function showHead(row, event) {
  if (!event) {
    return fill(
      $("event-head"),
      h("h3", null, "In no sheet"),
      h("p.soft", null, "No row names this line, so the game cannot play it."),
    );
  }
  const traits = [
    event.type,
    event.match === "best" && "best match",
    event.avoid > 0 && `avoid ${event.avoid}`,
    event.scope === "emitter" && "per emitter",
    event.chance < 100 && `chance ${share(event.chance)}`,
    event.cooldown > 0 && `cooldown ${event.cooldown} s`,
    event.priority !== 50 && `priority ${event.priority}`,
    event.busy !== "interrupt" && `${event.busy} if busy`,
  ];
  const isGated = event.chance < 100 || event.cooldown > 0;
  fill(
    $("event-head"),
    h(
      "h3",
      null,
      h("span", null, event.name),
      traits.map((trait) => trait && h("span.tag", null, trait)),
    ),
    h("div.place", null, event.place),
    isGated && h("p.faint", null, "Chance and cooldown are left out here, so every call plays."),
  );
}

function showContext(fields) {
  // Left alone while it is the same, or typing would lose its place.
  if (shownFields === JSON.stringify(fields)) return;
  shownFields = JSON.stringify(fields);
  const field = ({ name, tests, words }, at) => {
    const oninput = (event) => set({ context: state.context.set(name, event.target.value), heard: null });
    const placeholder = `Not set (${tests.join(", ")})`;
    const input = h("input", {
      value: state.context.get(name),
      list: `words-${at}`,
      placeholder,
      autocomplete: "off",
      spellcheck: false,
      oninput,
    });
    return h(
      "label",
      null,
      h("span", { title: name }, name),
      input,
      h(
        "datalist",
        { id: `words-${at}` },
        words.map((value) => h("option", { value })),
      ),
    );
  };
  $("context").hidden = !fields.length;
  fill($("context"), h("h2", null, "Context"), fields.map(field));
}

function whyPassedOver(event, verdict, picked) {
  const isItsTurn = event.verdicts.some((each) => picked.has(each.number) && each.order === verdict.order);
  if (!isItsTurn)
    return event.type === "sequence" ? `not its turn: it is step ${verdict.order}` : "not drawn this time";
  if (event.type === "shuffle") return "not drawn, or already played in this round";
  return event.avoid ? "not drawn, or played too recently" : "not drawn this time";
}

function showVerdicts(row, event) {
  $("verdicts").hidden = !event;
  if (!event) return;
  const { heard } = state;
  const isCurrent = heard && !heard.isLine && sameEvent(heard.row, row);
  const wasHeard = (each) =>
    heard.lines.some((line) => line.number === each.number && line.line === each.line);
  const picked = new Set(isCurrent ? event.verdicts.filter(wasHeard).map((each) => each.number) : []);
  const verdict = (each) => {
    const isPicked = picked.has(each.number);
    const why = each.why_not || (picked.size && !isPicked ? whyPassedOver(event, each, picked) : "");
    const kind = each.why_not ? "out" : isPicked ? "picked" : "";
    return h(
      `li.${kind}`,
      null,
      h("span.name", { title: each.text }, each.line),
      isPicked && h("span.tag.accent", null, "picked"),
      h("span.number", null, each.why_not ? "–" : share(each.expected)),
      h("span.meter", null, h("i", { style: { width: percent(each.expected / 100) } })),
      why && h("span.why", null, phrase(why), each.cell && h("span.cell", null, each.cell)),
    );
  };
  const remembers = event.entries > 1 && (["sequence", "shuffle"].includes(event.type) || event.avoid > 0);
  const restart = h(
    "button.small.quiet",
    { "data-key": "restart", title: "Forget what has played", onclick: () => forgetHistory(row) },
    "Start over",
  );
  fill(
    $("verdicts"),
    h("h2", null, "What can play", remembers && restart),
    h("ol", null, event.verdicts.map(verdict)),
    event.entries > event.verdicts.length &&
      h("p.faint", null, `The nearest ${number(event.verdicts.length)} of ${counted(event.entries, "row")}.`),
  );
}

function showLine(row, line) {
  const words = (locale) =>
    line.text[locale] && h("div.said", { lang: locale, dir: "auto" }, line.text[locale]);
  const take = (each) => {
    const { locale, status } = each;
    const facts = [
      status !== "recorded" && capital(status),
      each.seconds && seconds(each.seconds),
      each.lufs && `${each.lufs.toFixed(1)}\u00a0LUFS`,
    ];
    const label = each.file ? "Replace…" : "Add…";
    const replace = () => chooseTake(row, each.own_locale ?? locale);
    const accept = () => acceptTake(row, each.own_locale, each.words);
    return h(
      "li",
      null,
      icon(status),
      h(
        "div",
        null,
        h("b", null, language(locale)),
        " ",
        h("span.faint", { title: each.file }, facts.filter(Boolean).join(" · ")),
      ),
      h(
        "button.small.quiet",
        { "data-key": `take-${locale}`, "aria-label": `${label} ${language(locale)} take`, onclick: replace },
        label,
      ),
      words(locale),
      status === "stale" &&
        h(
          "div.said.was",
          null,
          "Recorded as ",
          h("q", { lang: locale }, each.made_for),
          " ",
          h("button.small", { onclick: accept }, "Accept"),
        ),
    );
  };
  const unvoiced = Object.keys(line.text).filter((locale) => !state.project.voices.includes(locale));
  fill(
    $("line"),
    h(
      "h2",
      null,
      h("span", null, "Line ", h("span.name", null, line.name)),
      line.id && h("span.faint", null, `ID ${line.id}`),
    ),
    line.direction && h("p.direction", null, line.direction),
    h(
      "ul",
      null,
      line.takes.map(take),
      unvoiced.map((locale) => h("li", null, h("span.faint", null, locale), words(locale))),
    ),
  );
}

emptyState(
  $("inspector-empty"),
  null,
  "No row selected",
  h("p", null, "Choose one to see its event, its takes and why it plays."),
);
$("details").hidden = true;
follow("selected context heard", show);
