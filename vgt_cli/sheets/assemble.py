"""The rows of a module, from all its files, as one script."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, error
from vgt_cli.core.names import name_key, nfc
from vgt_cli.core.script import ModuleScript, Row, ScriptLine
from vgt_cli.sheets.cells import excerpt, other_cell
from vgt_cli.sheets.collector import collector_paused
from vgt_cli.sheets.drafts import EntryDraft, EventDraft, finish_event
from vgt_cli.sheets.headers import EVENT_KEYS, title
from vgt_cli.sheets.parts import unpack_part


@collector_paused()
def assemble(module: str, parts: Sequence[bytes]) -> tuple[ModuleScript, list[Diagnostic]]:
    """`parts` come from `parse_sheet_file`, in the order of their files."""
    script = ModuleScript(module)
    found: list[Diagnostic] = []
    drafts: dict[str, EventDraft] = {}
    for part in parts:
        for file, sheet, columns, records in unpack_part(part):
            locales = {key: key[5:] for key in columns if key.startswith("text:")}
            script.text_locales += [each for each in locales.values() if each not in script.text_locales]
            line_keys = {"speaker", "direction", *locales}
            for number, event, values in records:
                row = Row(file, sheet, number, columns)
                line = _add_line(script, row, values["line"]) if values.get("line") else None
                draft = None
                if event is not None and (draft := drafts.get(event_key := name_key(event))) is None:
                    draft = drafts[event_key] = EventDraft(event, row)
                for key, value in values.items():
                    if key in line_keys:
                        if line and value is not None:
                            _give_line(line, row, key, value, found)
                    elif key in EVENT_KEYS and draft:
                        _give_event(draft, row, key, value, found)
                if draft and line:
                    draft.entries.append(EntryDraft(line, row, values))
                elif draft and "line" in values:
                    draft.lost_entries = True
    for count, (key, draft) in enumerate(drafts.items()):
        if count == limits.MODULE_EVENTS:
            message = f"module `{module}` has more than the limit of {limits.MODULE_EVENTS:,} events"
            found.append(
                error("too-many-events", message, "split the module", draft.first_row.place("event"))
            )
            break
        if finished := finish_event(draft, found):
            script.events[key] = finished
    return script, found


def _add_line(script: ModuleScript, row: Row, name: str) -> ScriptLine:
    if line := script.lines.get(key := name_key(name)):
        line.rows.append(row)
    else:
        line = script.lines[key] = ScriptLine(name, [row])
    return line


@lru_cache(maxsize=256)
def _locale_of(key: str) -> str:
    # Cached so that a million lines share one string for each locale.
    return key.partition(":")[2]


def _give_line(line: ScriptLine, row: Row, key: str, value: str, found: list[Diagnostic]) -> None:
    locale = _locale_of(key)
    if known := line.text.get(locale) if locale else getattr(line, key):
        if nfc(known) != nfc(value):
            first = line.given_in.get(key, line.rows[0])
            found.append(_conflict(f"line `{line.name}`", key, (first, known), (row, value)))
        return
    if locale:
        line.text[locale] = value
    else:
        setattr(line, key, value)
    if row is not line.rows[0]:
        line.given_in[key] = row


def _give_event(draft: EventDraft, row: Row, key: str, value: Any, found: list[Diagnostic]) -> None:
    if value is None:
        draft.doubtful = True
    elif key not in draft.values:
        draft.values[key], draft.given_in[key] = value, row
    elif draft.values[key] != value:
        draft.doubtful = True
        first = draft.given_in[key], draft.values[key]
        found.append(_conflict(f"event `{draft.name}`", key, first, (row, value)))


def _conflict(owner: str, key: str, first: tuple[Row, Any], second: tuple[Row, Any]) -> Diagnostic:
    was, now = (f"{value:.15g}" if isinstance(value, float) else str(value) for _, value in (first, second))
    # Long subtitles that differ near their ends would otherwise be cut to the same words.
    alike = next(
        (at for at, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), min(len(was), len(now))
    )
    if alike > 40:
        was, now = "..." + was[alike - 20 :], "..." + now[alike - 20 :]
    where = other_cell(first[0], second[0], key)
    message = f"{title(key)} of {owner} is `{excerpt(now)}` here, but `{excerpt(was)}` at {where}"
    return error(
        "conflicting-values", message, "make them the same, or leave one empty", second[0].place(key)
    )
