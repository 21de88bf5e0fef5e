"""The project's settings that bear on how a sheet is read."""

from typing import NamedTuple


class SheetOptions(NamedTuple):
    source_locale: str
    csv_encoding: str | None = None
    columns: tuple[tuple[str, str], ...] = ()
    """A studio's own header, and the VGT header it stands for."""
