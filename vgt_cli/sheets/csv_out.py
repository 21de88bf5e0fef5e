"""CSV for people to open in a spreadsheet, where a user's text must not run as a formula."""

import csv
from collections.abc import Iterable
from io import StringIO

from vgt_cli.sheets.cells import narrow


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. Pass numbers as numbers: the text `-3` gets an apostrophe.

    Not for a table that a program reads back, to which the apostrophe would be part of the text.
    """
    out = StringIO(newline="")
    # All text is quoted, or an Excel that splits at semicolons would find a formula after one.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return out.getvalue().encode("utf-8-sig", "backslashreplace")


def _inert(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = str(value)
    return f"'{text}" if narrow(text).lstrip().startswith(("=", "+", "-", "@")) else text
