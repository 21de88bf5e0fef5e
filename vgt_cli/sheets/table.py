"""The rows under a tab's headers, as checked values."""

import re
from statistics import median_low
from typing import Any

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import Diagnostic, Place, error, warning
from vgt_cli.sheets.cells import BadValue, Cell, GridRow, Tab, excerpt, is_comment, shown
from vgt_cli.sheets.headers import EVENT_KEYS, Headers, title
from vgt_cli.sheets.layout import Layout, cell_place, read_layout, starts_table
from vgt_cli.sheets.numerals import check_point, has_decimal_comma
from vgt_cli.sheets.parts import Record, Table
from vgt_cli.sheets.values import SPANS, read_text

_NEED_NO_LINE = EVENT_KEYS | {"event", "module"}
_LIKE_A_NAME = re.compile(r"[^\s:：]+")


def read_tables(tab: Tab, file: str, headers: Headers, found: list[Diagnostic]) -> list[Table]:
    """One for each header that differs from the one above it."""
    place = Place(file, tab.name)
    sections: list[tuple[_TableReader, list[GridRow]]] = []
    layout = None
    for index, row in enumerate(tab.rows):
        if not (starts_table(row, layout, headers) if layout else headers.is_header(row)):
            if sections:
                sections[-1][1].append(row)
        elif not layout or row.cells != layout.header.cells:
            layout = read_layout(row, headers, place, found)
            sections.append((_TableReader(layout, place, found), []))
            if len(sections) == 1 and index:
                sections[0][0].check_row_above(tab.rows[index - 1])
    return [Table(file, tab.name, reader.layout.letters, reader.read(rows)) for reader, rows in sections]


class _TableReader:
    def __init__(self, layout: Layout, tab: Place, found: list[Diagnostic]) -> None:
        self.layout, self._tab, self._found = layout, tab, found
        self._doubtful_points: set[int] = set()
        self._records: list[Record] = []
        self._event: str | None = None
        self._usual_fields = 0
        self._begun = self._in_comment = False
        self._unread = set(layout.header.cells)
        self._many_filters = sum(key.startswith("if:") for key in layout.numbers) > limits.ENTRY_FILTERS

    def _at(self, row: GridRow, key: str) -> Place:
        return cell_place(self._tab, self.layout.numbers[key], row.number)

    def _learn_decimal_mark(self, rows: list[GridRow]) -> None:
        numbers = self.layout.numbers
        numeric = {column for key, column in numbers.items() if key in SPANS or key.startswith("if:")}
        written = {cell for row in rows for column, cell in row.cells.items() if column in numeric}
        if any(has_decimal_comma(cell) for cell in written if isinstance(cell, str)):
            self._doubtful_points = numeric - {
                numbers.get(key) for key in ("probability", "chance", "volume")
            }

    def check_row_above(self, row: GridRow) -> None:
        """Sorting a tab with its header leaves entries above it, where only a title belongs."""
        names = [shown(row.cells.get(self.layout.numbers[key], "")) for key in ("event", "line")]
        touches = row.number + 1 == self.layout.header.number
        if touches and all(map(_LIKE_A_NAME.fullmatch, names)) and not is_comment(names[0]):
            message = "this looks like an entry, but rows above the header are not read"
            hint = "move the header to the top; or, if this is a title, leave an empty row below it"
            self._found.append(warning("ignored-value", message, hint, self._at(row, "line")))

    def read(self, rows: list[GridRow]) -> list[Record]:
        self._learn_decimal_mark(rows)
        if self.layout.header.fields and rows:
            self._usual_fields = max(self.layout.header.fields, median_low(row.fields for row in rows))
        for row in rows:
            self._read_row(row)
        return self._records

    def _read_row(self, row: GridRow) -> None:
        if event_cell := row.cells.get(self.layout.numbers["event"]):
            self._in_comment = isinstance(event_cell, str) and is_comment(event_cell)
        if self._in_comment:
            return
        if row.fields > self.layout.header.fields:
            self._check_for_split(row)
        if row.inherited and self.layout.readers.keys().isdisjoint(row.cells.keys() - {*row.inherited}):
            return  # two rows merged in every column that is read are one entry
        if not (values := self._read_cells(row, self._spread(row) if row.spans else row.cells)):
            return
        if "event" in values:
            self._event = values["event"]
        elif not self._begun:
            message = "the first row names no event, and there is none above to continue"
            self._found.append(error("missing-event", message, "fill in Event", self._at(row, "event")))
        self._begun = True
        if "line" not in values and not values.keys() <= _NEED_NO_LINE:
            given = next(title(key) for key in values if key not in _NEED_NO_LINE)
            hint = "fill in Line; to set the row aside, start its Event with `#`"
            self._found.append(
                error("missing-line", f"the row has {given} but no Line", hint, self._at(row, "line"))
            )
            values["line"] = None
        if self._many_filters:
            self._limit_filters(row, values)
        if struck := [column for column in row.struck if column in self.layout.readers]:
            hint = "delete what is cut, or start the row's Event with `#`; else clear the strikethrough"
            place = cell_place(self._tab, struck[0], row.number)
            self._found.append(warning("struck-row", "struck through, but the row still counts", hint, place))
        self._records.append(Record(row.number, self._event, values))

    def _spread(self, row: GridRow) -> dict[int, Cell]:
        """A cell merged sideways counts in each column; one across Event and Line is only a heading."""
        cells = dict(row.cells)
        for left, right in row.spans.items():
            covered = [column for column in self.layout.readers if left <= column <= right]
            if len(cells) == 1 and {self.layout.numbers["event"], self.layout.numbers["line"]} <= {*covered}:
                return {}
            cells.update(dict.fromkeys(covered, cells[left]))
        return cells

    def _read_cells(self, row: GridRow, cells: dict[int, Cell]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        readers = self.layout.readers
        for column, cell in cells.items():
            if column not in readers:
                self._note_unread(row, column)
                continue
            key, read = readers[column]
            try:
                if column in self._doubtful_points and isinstance(cell, str):
                    check_point(cell)
                values[key] = read(cell)
            except BadValue as fault:
                values[key] = None
                header = shown(self.layout.header.cells[column])
                message = f"{excerpt(header)} `{excerpt(shown(cell))}` {fault.message}"
                self._found.append(error(fault.code, message, fault.hint, self._at(row, key)))
        return values

    def _check_for_split(self, row: GridRow) -> None:
        """An unquoted `Well, hello` moves the rest of a CSV row one column on, perhaps into an empty one."""
        column = max(row.cells)
        if column <= self.layout.header.fields:
            prose = (at for at, (_, read) in self.layout.readers.items() if read is read_text)
            column = next((at + 1 for at in prose if at in row.cells and at + 1 in row.cells), 0)
            if not column or row.fields <= self._usual_fields:
                return
        value = excerpt(shown(row.cells[column]))
        message = f"the row has more fields than the header, so `{value}` may be part of the value before it"
        hint = "put double quotes round a value that holds the separator, or remove the extra field"
        self._found.append(error("bad-csv", message, hint, cell_place(self._tab, column, row.number)))

    def _note_unread(self, row: GridRow, column: int) -> None:
        if column in self._unread or 0 < self.layout.header.fields < column:
            return
        if not is_comment(value := excerpt(shown(row.cells[column]))):
            self._unread.add(column)
            hint = "give the column a header; start it with `#` if it is a comment"
            place = cell_place(self._tab, column, row.number)
            self._found.append(
                warning("unknown-column", f"`{value}` has no header, so is not read", hint, place)
            )

    def _limit_filters(self, row: GridRow, values: dict[str, Any]) -> None:
        if extra := [key for key in values if key.startswith("if:")][limits.ENTRY_FILTERS :]:
            message = f"the entry has more than the limit of {limits.ENTRY_FILTERS} filters"
            hint = "let the game combine some fields into one"
            self._found.append(error("too-many-filters", message, hint, self._at(row, extra[0])))
            values.update(dict.fromkeys(extra))
