"""One module as the page lists it: a flat run of rows, ready to be searched and counted."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from vgt_cli.core.diagnostics import Diagnostic, Place
from vgt_cli.core.names import name_key
from vgt_cli.core.script import ScriptEvent
from vgt_cli.rules.model import Line, Module

_ACCENTS = re.compile("[\u0300-\u036f]")
_KATAKANA_TO_HIRAGANA = {code: code - 0x60 for code in range(0x30A1, 0x30F7)}


def searchable(text: str) -> str:
    """Without case, width or accents, and with the two kinds of kana alike."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", normalize("NFKD", text).casefold())
    return normalize("NFC", bare).translate(_KATAKANA_TO_HIRAGANA)


class Listed(NamedTuple):
    module: str
    scripted: ScriptEvent | None
    """None for a line that no sheet names."""
    number: int
    """The entry's place in its event."""
    line: Line
    words: str
    """All that a search looks through."""
    statuses: tuple[str, ...]
    """For each voice locale."""


class SheetView:
    def __init__(self, module: Module, locales: Sequence[str]) -> None:
        self.module = module
        self.summary = module.summary()
        kinds: dict[tuple[str, ...], tuple[str, ...]] = {}
        statuses = {}
        for key, line in module.lines.items():
            found: tuple[str, ...] = tuple(map(line.status, locales))
            statuses[key] = kinds.setdefault(found, found)

        def listed(scripted: ScriptEvent | None, number: int, key: str) -> Listed:
            line = module.lines[key]
            parts = [module.name, scripted.event.name if scripted else "", line.name, *map(str, line.ids)]
            parts += [line.script.speaker, *line.script.text.values()] if line.script else ()
            return Listed(module.name, scripted, number, line, searchable("\n".join(parts)), statuses[key])

        self.rows = [
            listed(scripted, number, name_key(entry.line))
            for scripted in module.script.events.values()
            for number, entry in enumerate(scripted.event.entries)
        ]
        in_rows = {name_key(row.line.name) for row in self.rows}
        self.rows += [listed(None, 0, key) for key in module.lines if key not in in_rows]
        self.has_filters = any(
            e.filters for each in module.script.events.values() for e in each.event.entries
        )
        self.coverage = {
            locale: Counter(statuses[key][at] for key in module.script.lines)
            for at, locale in enumerate(locales)
        }

    def row_of(self, found: Diagnostic) -> Listed | None:
        """The row that a diagnostic is about, if it is about one."""
        number = (found.cell or "").lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
        return self._by_place.get(Place(found.file, found.sheet, number or None))

    @cached_property
    def _by_place(self) -> dict[Place, Listed]:
        places: dict[Place, Listed] = {}
        for row in self.rows:
            if row.scripted:
                cells = row.scripted.rows[row.number]
                places[Place(cells.file, cells.sheet, str(cells.number))] = row
            for take in row.line.takes.values():
                places.setdefault(Place(take.file), row)
        return places
