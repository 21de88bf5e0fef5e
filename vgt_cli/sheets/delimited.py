"""CSV and TSV files."""

import codecs
import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from vgt_cli.core import limits
from vgt_cli.core.diagnostics import InputError
from vgt_cli.sheets.cells import GridRow, Tab, refusal, text_cell
from vgt_cli.sheets.headers import Headers
from vgt_cli.sheets.oversize import refuse_if_oversize

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAVE_AS_UTF8 = "save it as `CSV UTF-8` or .xlsx"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_CONFLICT = re.compile(r"(?:^|[\r\n])(<{7} |>{4} ORIGINAL )")
# How exporters keep Excel from turning 007 into 7.
_QUOTED_FORMULA = re.compile(r'="([^"]*)"')
_HEADER_SEARCH_ROWS = 1000


def delimited_tab(content: bytes, encoding: str | None, headers: Headers) -> Tab:
    text = _decode(content, encoding).rstrip("\x1a")
    if _CONFLICT.search(text):
        raise refusal("bad-csv", "holds the markers of an unfinished merge", "resolve the conflict")
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = _find_separator(text, headers.is_header)
    if max(text.count("\n"), text.count("\r")) > limits.MODULE_EVENTS:
        refuse_if_oversize(_rows(text, separator), headers)
    return Tab(None, list(_rows(text, separator)))


def _find_separator(text: str, is_header: Callable[[GridRow], bool]) -> str:
    """The one that makes a header; counting would be misled by the commas in subtitles."""
    opening = text[: 2**18]
    for separator in ",;\t":
        with suppress(InputError):
            if any(map(is_header, islice(_rows(opening, separator, strict=False), _HEADER_SEARCH_ROWS))):
                return separator
    return max(",;\t", key=opening.count)


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[GridRow]:
    number = 0
    try:
        reader = csv.reader(
            StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
        )
        for number, fields in enumerate(reader, 1):
            cells = {}
            for column, field in enumerate(fields, 1):
                if field.startswith('="') and (quoted := _QUOTED_FORMULA.fullmatch(field)):
                    field = quoted[1]
                if cell := text_cell(field):
                    cells[column] = cell
            if cells:
                yield GridRow(number, cells, fields=len(fields))
    except (csv.Error, ValueError) as fault:
        raise refusal(
            "bad-csv",
            f"row {number + 1} has a quote that is not closed where its field ends ({fault})",
            'put the whole field in quotes and double those inside it: `"""Hi,"" she said"`',
            f"A{number + 1}",
        ) from None


def _decode(content: bytes, configured: str | None) -> str:
    marked = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    encoding = marked or configured or "utf-8"
    also_utf8 = None
    if configured and not marked and not content.isascii() and b"\0" not in content:
        with suppress(UnicodeError):
            also_utf8 = content.decode("utf-8")
    try:
        text = content.decode(encoding)
        text.encode()
    except LookupError:
        raise refusal("csv-encoding", f"`{encoding}` is no encoding", "correct `csv_encoding`") from None
    except UnicodeError as fault:
        if also_utf8:
            return also_utf8
        line = len((content[: getattr(fault, "start", 0)] + b".").splitlines())
        raise refusal(
            "csv-encoding",
            f"line {line} is not {encoding.removesuffix('-sig').upper()} text",
            f'{_SAVE_AS_UTF8}, or name its encoding under [sheets], as in `csv_encoding = "cp932"`',
        ) from None
    if also_utf8 and also_utf8 != text:
        raise refusal(
            "csv-encoding",
            f"reads both as UTF-8 and as the configured `{encoding}`, with different words",
            f"{_SAVE_AS_UTF8}, which marks the encoding",
        )
    if "\0" in text:
        raise refusal("csv-encoding", "is not text, or is UTF-16 with no byte order mark", _SAVE_AS_UTF8)
    return text
