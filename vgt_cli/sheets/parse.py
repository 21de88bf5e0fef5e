"""One sheet file to the rows of each module it feeds."""

from pathlib import PurePosixPath
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic, InputError, Place, warning
from vgt_cli.core.names import name_key
from vgt_cli.sheets.cells import is_comment
from vgt_cli.sheets.collector import collector_paused
from vgt_cli.sheets.headers import Headers
from vgt_cli.sheets.layout import judge_headless
from vgt_cli.sheets.options import SheetOptions
from vgt_cli.sheets.parts import Table, pack_part
from vgt_cli.sheets.routing import route
from vgt_cli.sheets.table import read_tables
from vgt_cli.sheets.tabs import read_tabs


class ParsedFile(NamedTuple):
    diagnostics: list[Diagnostic]
    modules: dict[str, bytes]
    """Each module fed, to a part for `assemble`. Equal rows in equal cells give equal bytes."""
    line_counts: dict[str, int]
    """How many different lines it names in each."""


@collector_paused()
def parse_sheet_file(
    content: bytes, shown: str, home_module: str | None, options: SheetOptions
) -> ParsedFile:
    """`shown` is the path for diagnostics; `home_module` is None for a file in configs/."""
    found: list[Diagnostic] = []
    try:
        tables = _read_file(content, shown, options, found)
    except InputError as refused:
        return ParsedFile([each._replace(file=shown) for each in refused.diagnostics], {}, {})
    spellings = {name_key(home_module): home_module} if home_module else {}
    modules: dict[str, list[Table]] = {}
    for table in tables:
        for module, records in route(table, home_module, table.sheet or PurePosixPath(shown).stem, found):
            own = modules.setdefault(spellings.setdefault(name_key(module), module), [])
            if not own or own[-1].columns is not table.columns:
                own.append(table._replace(records=[]))
            own[-1].records.extend(records)
    parts = {module: pack_part(own) for module, own in modules.items()}
    return ParsedFile(found, parts, {module: _count_lines(own) for module, own in modules.items()})


def _count_lines(tables: list[Table]) -> int:
    lines = (record.values.get("line") for table in tables for record in table.records)
    return len({name_key(line) for line in lines if line})


def _read_file(content: bytes, shown: str, options: SheetOptions, found: list[Diagnostic]) -> list[Table]:
    headers = Headers(options)
    tables: list[Table] = []
    headless = []
    for tab in read_tabs(content, shown, options):
        if tab.name is None and is_comment(PurePosixPath(shown).name):
            continue
        if own := read_tables(tab, shown, headers, found):
            tables += own
            if tab.hidden:
                hint = "unhide it, or start its name with `#` to leave it out"
                found.append(
                    warning(
                        "hidden-sheet", "the tab is hidden, but its rows count", hint, Place(shown, tab.name)
                    )
                )
        elif tab.rows or tab.name is None:
            headless.append(tab)
    for tab in headless:
        if remark := judge_headless(tab, headers, Place(shown, tab.name), alone=not tables):
            found.append(remark)
    return tables
