"""Rows that no context can ever make the game play."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, product
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, Place, warning
from vgt_cli.core.events import Entry
from vgt_cli.core.script import ModuleScript, Row, ScriptEvent
from vgt_cli.runtime.context import Condition

# Past this many contexts, a row gets the benefit of the doubt.
_MOST_CONTEXTS = 2000
_UNLISTED_WORD = b"\xff"


class _Row(NamedTuple):
    entry: Entry
    cells: Row
    conditions: Sequence[Condition]

    @property
    def fields(self) -> set[bytes]:
        return {condition.field for condition in self.conditions}

    def on(self, field: bytes) -> list[Condition]:
        return [condition for condition in self.conditions if condition.field == field]


def share_place(row: Row) -> Place:
    return row.place("probability" if "probability" in row.columns else "weight")


def filter_place(row: Row, field: str) -> Place:
    wanted = f"if:{field}".casefold()
    return row.place(next((column for column in row.columns if column.casefold() == wanted), "line"))


def check_reachability(script: ModuleScript) -> list[Diagnostic]:
    return [found for event in script.events.values() if _may_hide_a_row(event) for found in _check(event)]


def _may_hide_a_row(scripted: ScriptEvent) -> bool:
    """Spares the plain events, which are nearly all of them."""
    return not scripted.event.chance or any(
        entry.filters or not entry.probability or not entry.loops for entry in scripted.event.entries
    )


def _never(message: str, hint: str, place: Place) -> Diagnostic:
    return warning("never-plays", message, hint, place)


def _check(scripted: ScriptEvent) -> Iterator[Diagnostic]:
    event = scripted.event
    if not event.chance:
        hint = "raise it, or put `#` before the event's name to switch it off"
        yield _never(f"`{event.name}` never plays: its Chance is 0", hint, scripted.place("chance"))
        return
    playable = []
    for entry, cells in zip(event.entries, scripted.rows, strict=True):
        row = _Row(entry, cells, [Condition.of(written) for written in entry.filters])
        opening = f"`{entry.line}` never plays in `{event.name}`"
        if not entry.probability:
            yield _never(
                f"{opening}: its share is 0", "give it a share, or delete the row", share_place(cells)
            )
        elif field := _impossible_field(row):
            message = f"{opening}: no value of `{field}` passes its filters"
            yield _never(message, "widen the filter, or delete the row", filter_place(cells, field))
        else:
            playable.append(row)
    groups = [list(rows) for _, rows in groupby(playable, lambda row: row.entry.order)]
    if event.match == "best":
        for group in groups:
            yield from _outranked(scripted, group)
    if event.type == "scene":
        yield from _behind_endless_lines(event.name, groups)


def _telling_values(conditions: Sequence[Condition]) -> list[bytes | float]:
    """One value from each stretch over which all these conditions stay the same."""
    numbers = {number for condition in conditions for number in condition.numbers} or {0.0}
    numbers |= {math.nextafter(number, way) for number in numbers for way in (-math.inf, math.inf)}
    return [_UNLISTED_WORD, *{word for condition in conditions for word in condition.words}, *numbers]


def _passing(own: Sequence[Condition], others: Sequence[Condition] = ()) -> list[bytes | float]:
    values = _telling_values([*own, *others])
    return [value for value in values if all(condition.accepts(value) for condition in own)]


def _impossible_field(row: _Row) -> str | None:
    for written, condition in zip(row.entry.filters, row.conditions, strict=True):
        own = row.on(condition.field)
        if (len(own) > 1 or condition.op == "range") and not _passing(own):
            return written.field
    return None


def _outranked(scripted: ScriptEvent, group: Sequence[_Row]) -> Iterator[Diagnostic]:
    # A rival that tests a further field fails when the game leaves that out, so only a row that tests
    # some field twice can always win.
    doubled = [row for row in group if len(row.fields) < len(row.conditions)]
    for row in group if doubled else ():
        fields = row.fields
        rivals = [
            each for each in doubled if len(each.conditions) > len(row.conditions) and each.fields <= fields
        ]
        if rivals and _always_loses(row, rivals):
            yield _never(
                f"`{row.entry.line}` never plays in `{scripted.event.name}`: whenever its filters hold, "
                f"so do those of a row with more, such as row {rivals[0].cells.number}",
                "change its filters, or set Match to `all`",
                filter_place(row.cells, row.entry.filters[0].field),
            )


def _always_loses(row: _Row, rivals: Sequence[_Row]) -> bool:
    fields = sorted(row.fields)
    choices = [
        _passing(row.on(field), [each for rival in rivals for each in rival.on(field)]) for field in fields
    ]
    if math.prod(map(len, choices)) > _MOST_CONTEXTS:
        return False
    contexts = (dict(zip(fields, values, strict=True)) for values in product(*choices))
    return all(
        any(all(each.accepts(context[each.field]) for each in rival.conditions) for rival in rivals)
        for context in contexts
    )


def _behind_endless_lines(event: str, groups: Sequence[Sequence[_Row]]) -> Iterator[Diagnostic]:
    for at, group in enumerate(groups):
        if any(row.entry.loops for row in group):
            continue
        for endless in group:
            needed = set(endless.conditions)
            later = (row for rows in islice(groups, at + 1, None) for row in rows)
            if blocked := [row.entry.line for row in later if needed.issubset(row.conditions)]:
                more = f" (and {len(blocked) - 1} more)" if len(blocked) > 1 else ""
                yield _never(
                    f"`{blocked[0]}`{more} never plays in `{event}`: `{endless.entry.line}` never ends",
                    "give it a number of Loops, or make it the scene's last line",
                    endless.cells.place("loops"),
                )
                if not needed:
                    return
