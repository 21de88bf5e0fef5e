"""Rows that no context can ever make the game play.

Filters alone never hide one. A row tests each field once, so its filters cannot contradict each other; and a
row with more filters tests some further field, so it cannot win under Match `best` when that is left out.
"""

from collections.abc import Iterator
from itertools import groupby

from vgt_cli.core.diagnostics import Diagnostic, Place, warning
from vgt_cli.core.script import ModuleScript, Row, ScriptEvent


def share_place(row: Row) -> Place:
    return row.place("probability" if "probability" in row.columns else "weight")


def check_reachability(script: ModuleScript) -> list[Diagnostic]:
    return [found for event in script.events.values() for found in _check(event)]


def _never(message: str, hint: str, place: Place) -> Diagnostic:
    return warning("never-plays", message, hint, place)


def _check(scripted: ScriptEvent) -> Iterator[Diagnostic]:
    event = scripted.event
    if not event.chance:
        hint = "raise it, or put `#` before the event's name to switch it off"
        yield _never(f"`{event.name}` never plays: its Chance is 0", hint, scripted.place("chance"))
        return
    for entry, row in zip(event.entries, scripted.rows, strict=True):
        if not entry.probability:
            message = f"`{entry.line}` never plays in `{event.name}`: its share is 0"
            yield _never(message, "give it a share, or delete the row", share_place(row))
    if event.type == "scene" and not all(entry.loops for entry in event.entries):
        yield from _behind_endless_lines(scripted)


def _behind_endless_lines(scripted: ScriptEvent) -> Iterator[Diagnostic]:
    """A later row is hidden if its filters are enough to make an Order of only endless rows play."""
    event = scripted.event
    playable = [pair for pair in zip(event.entries, scripted.rows, strict=True) if pair[0].probability]
    in_sight = [(entry, {repr(each) for each in entry.filters}) for entry, _ in playable]
    for order, pairs in groupby(playable, lambda pair: pair[0].order):
        group = list(pairs)
        if any(entry.loops for entry, _ in group):
            continue
        for endless, row in group:
            needed = {repr(each) for each in endless.filters}
            later = [(entry, filters) for entry, filters in in_sight if entry.order > order]
            in_sight = [(entry, filters) for entry, filters in later if not needed <= filters]
            if hidden := [entry.line for entry, filters in later if needed <= filters]:
                more = f" (and {len(hidden) - 1} more)" if len(hidden) > 1 else ""
                message = f"`{hidden[0]}`{more} never plays in `{event.name}`: `{endless.line}` never ends"
                yield _never(
                    message, "give it a number of Loops, or make it the last line", row.place("loops")
                )
