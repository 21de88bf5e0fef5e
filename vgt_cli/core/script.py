"""What a module's sheets say. Values remember their cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vgt_cli.core.diagnostics import Place
from vgt_cli.core.events import Event


class Row(NamedTuple):
    file: str
    sheet: str | None
    """None in a CSV file."""
    number: int
    columns: Mapping[str, str]
    """Column key to its letter, shared by the rows of a table.

    A key is the English header in lower case (`event`, `line`, `probability`, ...), or
    `text:<locale>` (the Text column is that of the source locale), `if:<field>` or `data:<key>`.
    """

    def place(self, column: str = "line") -> Place:
        """That column's cell in this row, or the Line cell if the table has no such column."""
        letter = self.columns.get(column) or self.columns["line"]
        return Place(self.file, self.sheet, f"{letter}{self.number}")


@dataclass(slots=True)
class ScriptEvent:
    event: Event
    """Its entries carry no resource IDs yet, and spell each line as its `ScriptLine` does."""
    rows: list[Row]
    """One for each entry, in the same order."""
    given_in: dict[str, Row] = field(default_factory=dict)
    """Column key to the row that gives the event's value, for the values that a sheet gives."""

    def place(self, column: str = "event") -> Place:
        return self.given_in.get(column, self.rows[0]).place(column)


@dataclass(slots=True)
class ScriptLine:
    name: str
    rows: list[Row]
    """Every row that names the line, in sheet order."""
    speaker: str = ""
    direction: str = ""
    text: dict[str, str] = field(default_factory=dict)
    """By locale; an empty cell has no key."""
    given_in: dict[str, Row] = field(default_factory=dict)
    """Column key to the row that gives the value, where that is not the first row."""

    def place(self, column: str = "line") -> Place:
        return self.given_in.get(column, self.rows[0]).place(column)


@dataclass(slots=True)
class ModuleScript:
    """Events and lines are in sheet order, keyed by `name_key`."""

    name: str
    events: dict[str, ScriptEvent] = field(default_factory=dict)
    lines: dict[str, ScriptLine] = field(default_factory=dict)
    text_locales: list[str] = field(default_factory=list)
    """The locales that have a Text column in the module's sheets, filled or not."""
