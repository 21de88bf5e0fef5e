"""A first look at a huge CSV file, so that one past a limit is refused before it fills the memory."""

from collections.abc import Iterator

from vgt_cli.core import limits
from vgt_cli.core.names import line_name, name_key
from vgt_cli.sheets.cells import GridRow, column_letter, is_comment, refusal, shown
from vgt_cli.sheets.headers import Headers


def refuse_if_oversize(rows: Iterator[GridRow], headers: Headers) -> None:
    """Counts only the first table, and only hashes, so it can miss an excess but never invent one."""
    header = next(filter(headers.is_header, rows), None)
    if header is None:
        return
    columns = {headers.key(cell): column for column, cell in reversed(header.cells.items())}
    events: set[int] = set()
    lines: set[int] = set()
    in_comment = False
    for row in rows:
        event, line = row.cells.get(columns["event"]), row.cells.get(columns["line"])
        if headers.is_header(row):
            return
        in_comment = is_comment(shown(event)) if event else in_comment
        if in_comment:
            continue
        if event and "module" not in columns:
            events.add(hash(name_key(shown(event))))
        if line:
            lines.add(hash(name_key(line_name(shown(line)))))
        if len(events) > limits.MODULE_EVENTS:
            message = f"has more than a module's limit of {limits.MODULE_EVENTS:,} events"
            cell = f"{column_letter(columns['event'])}{row.number}"
            raise refusal("too-many-events", message, "split the module", cell)
        if len(lines) > limits.PROJECT_LINES:
            message = f"has more than a project's limit of {limits.PROJECT_LINES:,} lines"
            raise refusal("limit", message, "split it into several projects")
