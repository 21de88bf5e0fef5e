"""A module's rows from one file, in the form that is cached between builds."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgpack


class Record(NamedTuple):
    """A row's values by column key. A cell that was reported as bad is there, as None."""

    number: int
    event: str | None
    """The row's own, or the one it continues."""
    values: dict[str, Any]


class Table(NamedTuple):
    file: str
    sheet: str | None
    columns: dict[str, str]
    records: list[Record]


def pack_part(tables: list[Table]) -> bytes:
    # A file's name can hold bytes that are not Unicode.
    return bytes(msgpack.packb(tables, unicode_errors="surrogatepass"))


def unpack_part(part: bytes) -> Iterator[Table]:
    """Its records come as plain tuples."""
    return map(Table._make, msgpack.unpackb(part, use_list=False, unicode_errors="surrogatepass"))
