"""What a studio is asked to record."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, InputError, error, warning
from vgt_cli.core.locales import COMMON
from vgt_cli.core.names import name_key
from vgt_cli.core.words import counted
from vgt_cli.pipeline.report_files import check_workbook_target, write_workbook
from vgt_cli.pipeline.whole import named_locales, named_modules, whole_modules
from vgt_cli.pipeline.wording import word_count
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.nearest import did_you_mean
from vgt_cli.rules.model import Line, Module
from vgt_cli.sheets.collector import collector_paused
from vgt_cli.sheets.script_book import Part, ScriptRow, script_workbook
from vgt_cli.sheets.sent_script import file_to_deliver

_KIND = "recording script"


class Selection(NamedTuple):
    locales: Sequence[str] | None = None
    speakers: Sequence[str] | None = None
    modules: Sequence[str] | None = None
    pickups: bool = False


class WrittenScript(NamedTuple):
    path: Path
    parts: list[Part]
    diagnostics: list[Diagnostic]


class _Context(NamedTuple):
    event: str = ""
    variation: str = ""
    before: Sequence[Line] = ()
    """The lines, one of which comes just before it in a scene."""


@collector_paused()
def write_script(workspace: Workspace, selection: Selection, target: Path | None) -> WrittenScript:
    locales = named_locales(workspace, selection.locales)
    target = target or _free_name(workspace, selection.pickups, locales if selection.locales else [])
    check_workbook_target(workspace, target, _KIND)
    errors: list[Diagnostic] = []
    by_part = _rows_by_part(workspace, selection, locales, errors)
    # A faulty cell could hide a line, or give it two wordings.
    if any(each.cell for each in errors):
        raise InputError(*errors)

    tabs: dict[str, list[ScriptRow]] = {locale: [] for locale in locales}
    parts = []
    for locale, speaker in sorted(by_part, key=lambda key: (locales.index(key[0]), not key[1], key[1])):
        tabs[locale] += (rows := by_part[locale, speaker])
        parts.append(Part(locale, rows[0].speaker, len(rows), sum(word_count(row.text) for row in rows)))
    title = f"{workspace.project.root.name}: {'pickups' if selection.pickups else 'recording script'}"
    write_workbook(workspace, target, _KIND, script_workbook(title, parts, tabs))
    return WrittenScript(target, parts, [*errors, *workspace.settings.apply_rules(_untranslated(tabs))])


def _free_name(workspace: Workspace, pickups: bool, locales: list[str]) -> Path:
    """An earlier script may be with a studio, and is needed when its takes come back."""
    stem = "-".join(["pickups" if pickups else "script", *locales[:4]])
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for name in names if not (path := workspace.project.root / f"{name}.xlsx").exists())


def _rows_by_part(
    workspace: Workspace, selection: Selection, locales: list[str], errors: list[Diagnostic]
) -> dict[tuple[str, str], list[ScriptRow]]:
    """By locale and speaker's key; in each, by module and then as in the sheets."""
    wanted = {name_key(speaker): speaker for speaker in selection.speakers or ()}
    nested = {
        key
        for name in workspace.modules.values()
        for key in workspace.sheets.script(name)[0].lines
        if "/" in key
    }
    speakers: dict[str, str] = {}
    by_part = defaultdict(list)
    for module in whole_modules(workspace, named_modules(workspace, selection.modules), errors, measure=True):
        contexts = _contexts(module)
        for key, line in module.lines.items():
            if line.script is None:
                continue
            speakers.setdefault(speaker := name_key(line.script.speaker), line.script.speaker)
            shadowed = name_key(f"{module.name}/{line.name}") in nested
            for locale in locales if speaker in wanted or not wanted else ():
                if _is_asked(line, locale, selection.pickups):
                    file = file_to_deliver(locale, module.name, line.name, shadowed)
                    row = _row(workspace, module, line, locale, file, contexts.get(key, _Context()))
                    by_part[locale, speaker].append(row)
    for key, typed in wanted.items():
        if key not in speakers:
            hint = did_you_mean(typed, speakers.values()) + "`vgt status --all` shows the speakers"
            raise InputError(error("unknown-speaker", f"no line here is spoken by `{typed}`", hint))
    return by_part


def _is_asked(line: Line, locale: str, pickups: bool) -> bool:
    if pickups and line.status(locale) == "recorded":
        return False
    if locale == COMMON:
        return COMMON in line.takes or not (line.takes or (line.script and line.script.text))
    return locale in line.takes or COMMON not in line.takes


def _contexts(module: Module) -> dict[str, _Context]:
    """A line of several events gets the lead-in of its first scene, and its first set of variations."""
    contexts: dict[str, _Context] = {}
    events = (each.event for each in module.script.events.values())
    for event in sorted(events, key=lambda event: event.type != "scene"):
        steps: dict[int, dict[str, None]] = defaultdict(dict)
        for entry in event.entries:
            steps[entry.order if event.type == "scene" else 0][name_key(entry.line)] = None
        before: list[Line] = []
        for keys in steps.values():
            for number, key in enumerate(keys, 1):
                variation = f"{number} of {len(keys)}" if len(keys) > 1 else ""
                known = contexts.setdefault(key, _Context(event.name, variation, before))
                if variation and not known.variation:
                    contexts[key] = known._replace(event=event.name, variation=variation)
            before = [module.lines[key] for key in keys]
    return contexts


def _row(
    workspace: Workspace, module: Module, line: Line, locale: str, file: str, context: _Context
) -> ScriptRow:
    assert line.script
    source = workspace.settings.source_locale
    text, original = line.words(locale) or "", line.words(source) or ""
    reference = line.takes.get(workspace.settings.reference_locale)
    facts = reference.facts if reference and not reference.is_scratch else None
    status, take = line.status(locale), line.take_for(locale)
    return ScriptRow(
        speaker=line.script.speaker,
        file=file,
        cue=context.event,
        variation=context.variation,
        before=_lead_in(context.before, locale, source),
        text=text,
        original="" if original == text else original,
        direction=line.script.direction,
        reference_s=round(facts.seconds, 2) if facts else None,
        status=f'stale; was "{take.record.words}"' if status == "stale" and take and take.record else status,
        locale=locale,
        module=module.name,
        line=line.name,
        id=line.id,
    )


def _lead_in(before: Sequence[Line], locale: str, source: str) -> str:
    if not before:
        return ""
    line = before[0]
    speaker = f"{line.script.speaker}: " if line.script and line.script.speaker else ""
    others = f" (or {counted(len(before) - 1, 'other')})" if before[1:] else ""
    return f"{speaker}{line.words(locale) or line.words(source) or line.name}{others}"


def _untranslated(tabs: dict[str, list[ScriptRow]]) -> Iterator[Diagnostic]:
    for locale, rows in tabs.items():
        if blank := [row for row in rows if row.original and not row.text]:
            first = f"`{blank[0].module}/{blank[0].line}`"
            message = f"the script has no {locale} words for {counted(len(blank), 'line')}, such as {first}"
            yield warning("missing-text", message, f"fill in Text:{locale} before you send it")
