"""Where a tab's table starts, and what each of its columns holds."""

import re
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, Place, error, warning
from vgt_cli.core.names import bank_key
from vgt_cli.sheets.cells import BadValue, GridRow, Tab, column_letter, excerpt, is_comment, shown
from vgt_cli.sheets.headers import Headers, fold, suggestion, title
from vgt_cli.sheets.values import Reader, check_usable, reader_for

_ROWS_JUDGED = 50
_EVENT_HEADER = re.compile(r"\w{0,8}(event|イベント|事件)\w{0,5}")
_LINE_HEADER = re.compile(r"\w{0,8}(line|file|wav|ファイル|文件|檔案)\w{0,5}")


class Layout(NamedTuple):
    header: GridRow
    readers: dict[int, tuple[str, Reader]]
    """A column's number to its key and reader."""
    numbers: dict[str, int]

    @property
    def letters(self) -> dict[str, str]:
        return {key: column_letter(column) for key, column in self.numbers.items()}


def cell_place(tab: Place, column: int, row: int) -> Place:
    return tab._replace(cell=f"{column_letter(column)}{row}")


def read_layout(header: GridRow, headers: Headers, tab: Place, found: list[Diagnostic]) -> Layout:
    layout = Layout(header, {}, {})
    taken: dict[bytes, Place] = {}
    for column, cell in header.cells.items():
        place, written = cell_place(tab, column, header.number), excerpt(shown(cell))
        if key := headers.key(cell):
            first = taken.setdefault(bank_key(key), place)
            if first is place:
                layout.readers[column] = key, reader_for(key, in_csv=tab.sheet is None)
                layout.numbers[key] = column
            else:
                message = f"`{written}` is a second {title(key)} column; the first is at {first.cell}"
                found.append(
                    error("duplicate-column", message, "remove one, or start its name with `#`", place)
                )
            continue
        try:
            check_usable(cell)
        except BadValue as fault:
            found.append(error(fault.code, f"the header `{written}` {fault.message}", fault.hint, place))
            continue
        if not is_comment(written):
            hint = f"{suggestion(written)}start its name with `#` if it is a comment"
            found.append(
                warning("unknown-column", f"column `{written}` is not known, so is not read", hint, place)
            )
    return layout


def starts_table(row: GridRow, layout: Layout, headers: Headers) -> bool:
    """Whether a row below the first header is a header too, and not an entry that speaks of events."""
    names = [row.cells.get(layout.numbers[key]) for key in ("event", "line")]
    if all(names) and not any(map(headers.key, names)):
        return False
    if names == [layout.header.cells[layout.numbers[key]] for key in ("event", "line")]:
        return True
    if not headers.is_header(row):
        return False
    known = [headers.key(cell) or is_comment(shown(cell)) for cell in row.cells.values()]
    return 2 * sum(map(bool, known)) > len(known)


def _speaks_of_events(row: GridRow) -> bool:
    """It names a WAV, or has headers such as `Event name` and `File name`."""
    words = [fold(shown(cell)) for cell in row.cells.values()]
    events = {at for at, word in enumerate(words) if _EVENT_HEADER.fullmatch(word)}
    lines = {at for at, word in enumerate(words) if _LINE_HEADER.fullmatch(word)}
    return bool(events and lines - events) or any(word.endswith(".wav") for word in words)


def judge_headless(tab: Tab, headers: Headers, place: Place, alone: bool) -> Diagnostic | None:
    """What to say of a tab with no header. `alone`: the file has no table anywhere else."""
    hint = "name the columns Event and Line, or map your own headers under [sheets] columns"
    if tab.name is not None:
        hint += "; start the tab's name with `#` if it holds no events"
    rows = tab.rows[:_ROWS_JUDGED]
    for row in rows:
        keys = {key for cell in row.cells.values() if (key := headers.key(cell))}
        if len(keys) >= 3 or (keys & {"event", "line"} and len(row.cells) > 1):
            lacking = [title(key) for key in ("event", "line") if key not in keys]
            at, typo = next(iter(row.cells)), ""
            for column, cell in row.cells.items():
                if not headers.key(cell) and f"`{lacking[0]}`" in (near := suggestion(excerpt(shown(cell)))):
                    at, typo = column, near
            message = f"the header has no {' or '.join(lacking)} column"
            return error("no-header", message, typo + hint, cell_place(place, at, row.number))
    message = "no row has the headers Event and Line"
    if alone or any(map(_speaks_of_events, rows)):
        return error("no-header", message, hint, place)
    if sum(len(row.cells) > 1 for row in rows) > 1:
        return warning("ignored-value", f"{message}, so the tab is not read", hint, place)
    return None
