"""Run by hand, with atheris installed: python -m tests.fuzz.fuzz_filters -max_total_time=600"""

import sys

import atheris

with atheris.instrument_imports(include=["vgt_cli"]):
    from tests.sheets.laws import check_filter

# Coverage cannot see into a regular expression, so half of the bytes stand for the grammar's own pieces.
PIECES = [
    *'<>=!|.,"-+e0159 ~%*&\n',
    "..",
    "...",
    "＜",
    "～",
    "≦",
    "…",
    "“",
    "\u0301",
    "\u00a0",
    "怒",
    "1e308",
    "000",
]


def one_input(data):
    check_filter(data.decode("utf-8", "surrogateescape"))
    check_filter("".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data))


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
