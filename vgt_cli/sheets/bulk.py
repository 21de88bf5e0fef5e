"""Long tables, written straight as XML: openpyxl would take an object and some 25 µs for each cell."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from xml.sax.saxutils import escape as escape_xml

from openpyxl.cell.cell import Cell

from vgt_cli.sheets.cells import column_letter
from vgt_cli.sheets.writing import escape

Value = str | float | None


def style_number(sheet: Any, **style: Any) -> int:
    """Registers a style with the workbook, for `row_xml`."""
    cell: Any = Cell(sheet, 1, 1)
    for name, value in style.items():
        setattr(cell, name, value)
    return int(cell.style_id)


def row_xml(number: int, height: float, values: Sequence[Value], styles: Sequence[int]) -> str:
    """A string is never a formula here. Give its style the text format, so that it stays so when edited."""
    cells = []
    for column, (value, style) in enumerate(zip(values, styles, strict=True), 1):
        opening = f'<c r="{column_letter(column)}{number}" s="{style}"'
        if value is None or value == "":
            cells.append(f"{opening}/>")
        elif isinstance(value, str):
            text = escape_xml(escape(value[:32_767]))
            cells.append(f'{opening} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>')
        else:
            cells.append(f"{opening}><v>{value}</v></c>")
    return f'<row r="{number}" ht="{height}" customHeight="1">{"".join(cells)}</row>'


def with_rows(part: bytes, rows: Iterable[str]) -> bytes:
    """A worksheet's XML, with these rows after its own."""
    head, end, tail = part.partition(b"</sheetData>")
    # The size is optional, and some readers would stop where the old one ends.
    return b"".join([re.sub(rb"<dimension [^>]*>", b"", head), *(row.encode() for row in rows), end, tail])
