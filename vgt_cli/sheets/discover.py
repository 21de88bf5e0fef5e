"""Which files in a folder are event sheets."""

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
DELIMITED_SUFFIXES = (".csv", ".tsv")
# Picked up so that they are refused by name; skipping one would lose its events without a word.
REFUSED_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")

_SUFFIXES = WORKBOOK_SUFFIXES + DELIMITED_SUFFIXES + REFUSED_SUFFIXES


def is_sheet_file(name: str) -> bool:
    """`name` has no folders. The lock and temporary files of editors are not sheets."""
    return name.lower().endswith(_SUFFIXES) and not name.startswith((".", "~"))
