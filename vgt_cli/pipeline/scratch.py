"""Synthesised takes for lines that no actor has recorded yet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, Place, UsageError, error, warning
from vgt_cli.core.locales import COMMON
from vgt_cli.core.words import counted, spoken_form
from vgt_cli.core.workers import work_folder
from vgt_cli.pipeline.delivery import Delivered, Destination
from vgt_cli.pipeline.import_apply import apply_import
from vgt_cli.pipeline.import_plan import plan_takes
from vgt_cli.pipeline.sent import take_key
from vgt_cli.pipeline.stamps import stamp_of
from vgt_cli.pipeline.synthesis import Synthesiser
from vgt_cli.pipeline.whole import named_locales, named_modules, whole_modules
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.locks import SCRATCH

# Each batch is imported before the next is spoken, so an interrupted run loses little.
_BATCH = 1_000
# By then the voice is at fault, not the lines.
_MOST_FAILURES = 3


class Utterance(NamedTuple):
    destination: Destination
    text: str
    speaker: str
    place: Place


@dataclass
class ScratchResult:
    wanted: list[Utterance] = field(default_factory=list)
    ids: dict[Destination, int] = field(default_factory=dict)
    """Of the takes that were made."""
    wordless: int = 0
    diagnostics: list[Diagnostic] = field(default_factory=list)


def plan_scratch(
    workspace: Workspace, modules: Sequence[str] | None, locales: Sequence[str] | None, redo: bool
) -> ScratchResult:
    result, chosen = ScratchResult(), named_locales(workspace, locales)
    if COMMON in chosen:
        raise UsageError(error("usage", "`common` takes have no words to speak", "name a language"))
    for module in whole_modules(workspace, named_modules(workspace, modules), result.diagnostics):
        for line in module.lines.values():
            for locale in chosen if COMMON not in line.takes else ():
                take, text = line.takes.get(locale), line.words(locale)
                if line.script is None or (take and not take.is_scratch):
                    continue
                if not text or not spoken_form(text):
                    result.wordless += take is None
                # Punctuation counts here, since it changes how a line is spoken.
                elif redo or not (take and take.record and take.record.words == text):
                    destination, place = Destination(module.name, line.name, locale), line.script.place()
                    result.wanted.append(Utterance(destination, text, line.script.speaker, place))
    return result


def make_scratch(workspace: Workspace, result: ScratchResult) -> None:
    """Speak and import what is wanted. Hold the write lock, and plan under it too."""
    if not result.wanted:
        return
    synthesiser = Synthesiser(workspace.project)
    failures = Counter[str]()
    for start in range(0, len(result.wanted), _BATCH):
        batch = result.wanted[start : start + _BATCH]
        with work_folder() as folder:
            routed = []
            spoken = _spoken(synthesiser, batch, Path(folder), workspace.workers.count, failures)
            for done, (each, outcome) in enumerate(spoken, start + 1):
                if isinstance(outcome, Delivered):
                    routed.append((outcome, each.destination))
                elif outcome:
                    result.diagnostics.append(_failure(each, outcome))
                workspace.progress("Speaking", done, len(result.wanted))
            if not routed:
                continue
            # Looked at again, because a real take may have been saved into audio/ meanwhile.
            workspace = workspace.again()
            words = {take_key(*each.destination): each.text for each in batch}
            plan = plan_takes(workspace, routed, words=words, kind=SCRATCH)
            apply_import(workspace, plan)
        result.diagnostics += plan.diagnostics
        result.ids.update({take.destination: take.resource_id for take in plan.takes})
    made = (each for each in result.wanted if each.destination in result.ids)
    if hummed := [each for each in made if synthesiser.cannot_read(each.text, each.destination.locale)]:
        message = f"eSpeak NG cannot read kanji, so they are hummed in {counted(len(hummed), 'line')}"
        hint = "set `command` under [scratch] to a synthesiser for Japanese, then run `vgt scratch --redo`"
        result.diagnostics.append(warning("scratch-kanji", message, hint, hummed[0].place))


def _spoken(
    synthesiser: Synthesiser, batch: list[Utterance], folder: Path, jobs: int, failures: Counter[str]
) -> Iterator[tuple[Utterance, Delivered | str | None]]:
    """Each with its file, or why it has none, or None if its locale has failed too often in a row."""

    def speak(number: int, each: Utterance) -> Delivered | str | None:
        locale, path = each.destination.locale, folder / f"{number}.wav"
        if failures[locale] >= _MOST_FAILURES:
            return None
        if fault := synthesiser.speak(each.text, locale, each.speaker, path):
            failures[locale] += 1
            return fault
        failures[locale] = 0
        return Delivered(
            str(path), f"the {locale} scratch take for {each.place}", stamp_of(path), (), None, ()
        )

    pool = ThreadPoolExecutor(jobs)
    try:
        yield from zip(batch, pool.map(speak, range(len(batch)), batch), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def _failure(each: Utterance, why: str) -> Diagnostic:
    _, line, locale = each.destination
    hint = f"check `command` under [scratch], or name a voice for {locale} under [scratch.voices]"
    return error("scratch-failed", f"`{line}` could not be spoken in {locale}: {why}", hint, each.place)
