"""An event's rows to the event: defaults, order, and the checks that need all of its rows."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, error, warning
from vgt_cli.core.events import NO_DATA, ORDERED_TYPES, Entry, Event, default_avoid
from vgt_cli.core.filters import WORD_OPS, Filter
from vgt_cli.core.script import Row, ScriptEvent, ScriptLine
from vgt_cli.sheets.cells import other_cell
from vgt_cli.sheets.headers import title
from vgt_cli.sheets.shares import shares


class EntryDraft(NamedTuple):
    line: ScriptLine
    row: Row
    values: dict[str, Any]


@dataclass(slots=True)
class EventDraft:
    name: str
    first_row: Row
    entries: list[EntryDraft] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    given_in: dict[str, Row] = field(default_factory=dict)
    doubtful: bool = False
    """One of its own values was reported as bad."""
    lost_entries: bool = False
    """A row of it was reported for its Line."""


def finish_event(draft: EventDraft, found: list[Diagnostic]) -> ScriptEvent | None:
    if not draft.entries:
        if not draft.lost_entries:
            hint = "fill in Line, or start the name with `#` if this is a heading or a note"
            message = f"event `{draft.name}` has no line"
            found.append(error("missing-line", message, hint, draft.first_row.place("line")))
        return None
    if len(draft.entries) > limits.EVENT_ENTRIES:
        message = f"event `{draft.name}` has more than the limit of {limits.EVENT_ENTRIES:,} entries"
        place = draft.entries[limits.EVENT_ENTRIES].row.place()
        found.append(error("too-many-entries", message, "split the event", place))
        del draft.entries[limits.EVENT_ENTRIES :]
    remarks: list[Diagnostic] = []
    numbered = [entry for entry in draft.entries if "order" in entry.values]
    kind = draft.values.get("type") or ("sequence" if numbered else "random")
    entries, rows = [], []
    groups = _group_by_order(draft, kind, numbered, remarks)
    for order, group in groups:
        for entry, share in zip(group, shares([each[1:] for each in group], remarks), strict=True):
            entries.append(_finish_entry(entry, order, share, kind, remarks))
            rows.append(entry.row)
    event = Event(draft.name, entries=entries, **{"type": kind, "avoid": default_avoid(kind), **draft.values})
    if draft.values:
        _remark_on_idle_values(draft, event, len(groups) < len(entries), remarks)
    # After a bad cell the event is not what its writer meant, and remarks on it would only mislead.
    if remarks and not (
        draft.doubtful or draft.lost_entries or any(e.values["order"] is None for e in numbered)
    ):
        found += remarks
    if draft.first_row is not rows[0]:
        draft.given_in["event"] = draft.first_row
    return ScriptEvent(event, rows, draft.given_in)


def _group_by_order(
    draft: EventDraft, kind: str, numbered: list[EntryDraft], remarks: list[Diagnostic]
) -> list[tuple[int, list[EntryDraft]]]:
    """Each order with its alternatives, ascending."""
    entries = draft.entries
    if kind not in ORDERED_TYPES:
        if any(entry.values["order"] != 1 for entry in numbered):
            message = f"Order has no effect in the {kind} event `{draft.name}`"
            hint = "clear it, or make Type `sequence` or `scene`"
            remarks.append(warning("ignored-value", message, hint, numbered[0].row.place("order")))
        return [(1, entries)]
    if len(numbered) == len(entries) and all(entry.values["order"] is not None for entry in entries):
        groups: dict[int, list[EntryDraft]] = {}
        for entry in entries:
            groups.setdefault(entry.values["order"], []).append(entry)
        return [(order, groups[order]) for order in sorted(groups)]
    hint = "fill in Order on every row of the event; equal Orders are alternatives"
    if numbered:
        if empty := next((entry for entry in entries if "order" not in entry.values), None):
            filled = other_cell(numbered[0].row, empty.row, "order")
            message = f"Order is empty here, but filled at {filled} in event `{draft.name}`"
            remarks.append(error("unclear-order", message, hint, empty.row.place("order")))
    elif apart := next((entry for entry in entries if entry.row.file != entries[0].row.file), None):
        message = f"{kind} `{draft.name}` also has rows at {entries[0].row.place()}, and files have no order"
        remarks.append(error("unclear-order", message, hint, apart.row.place("order")))
    return [(order, [entry]) for order, entry in enumerate(entries, 1)]


def _finish_entry(entry: EntryDraft, order: int, share: float, kind: str, remarks: list[Diagnostic]) -> Entry:
    line, row, values = entry
    filters, data = [], {}
    for key, value in values.items():
        if key.startswith(("if:", "data:")) and value is not None:
            if key[0] == "d":
                data[key[5:]] = value
            else:
                op, operand = value
                filters.append(Filter(key[3:], op, list(operand) if op in (*WORD_OPS, "range") else operand))
    delay = values.get("delay") or (0.0, 0.0)
    if delay[0] < 0 and kind != "scene":
        hint = "make it 0 or more; only the lines of a `scene` can overlap"
        remarks.append(error("bad-number", f"Delay is negative in a {kind} event", hint, row.place("delay")))
        delay = 0.0, 0.0
    loops = values.get("loops")
    return Entry(
        *(line.name, None, order, share),
        # Sorted, so that moving a column changes nothing that is built.
        sorted(filters, key=lambda each: each.field) if filters else (),
        *(delay, values.get("volume") or 0.0, 1 if loops is None else loops, line.speaker),
        dict(sorted(data.items())) if data else NO_DATA,
    )


def _remark_on_idle_values(
    draft: EventDraft, event: Event, has_choice: bool, remarks: list[Diagnostic]
) -> None:
    idle = {}
    if draft.values.get("avoid") and not has_choice:
        idle["avoid"] = "has no alternatives to pick among"
    if event.match == "best" and not any(key.startswith("if:") for e in draft.entries for key in e.values):
        idle["match"] = "has no filters"
    if event.scope == "emitter" and event.type in ("random", "scene") and not (event.avoid or event.cooldown):
        idle["scope"] = "has neither Avoid nor Cooldown"
    for key, reason in idle.items():
        message = f"{title(key)} has no effect, since event `{event.name}` {reason}"
        remarks.append(warning("ignored-value", message, "clear the cell", draft.given_in[key].place(key)))
