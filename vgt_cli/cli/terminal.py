"""Writing to a terminal or a pipe. Rich is loaded only for a terminal, and never reads text as markup."""

import os
import re
import sys
import time
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

Span = str | tuple[str, str]

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_QUIET_S = 0.3


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal or a CI log would obey."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def is_fancy(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@cache
def console(stream: TextIO) -> "Console":
    from rich.console import Console

    return Console(file=stream, markup=False, emoji=False, highlight=False)


def write_line(stream: TextIO, *spans: Span) -> None:
    parts = [
        (printable(span), "") if isinstance(span, str) else (printable(span[0]), span[1]) for span in spans
    ]
    if is_fancy(stream):
        from rich.text import Text

        console(stream).print(Text.assemble(*parts), soft_wrap=True)
    else:
        stream.write("".join(text for text, _ in parts) + "\n")


def table_lines(
    header: Sequence[str], rows: Sequence[Sequence[Span]], right: Sequence[int] = ()
) -> list[list[Span]]:
    """Lines for `Run.say`, in columns that line up in Japanese too. `right` lists the right-aligned ones."""
    from rich.cells import cell_len

    every = [[(title, "bold") for title in header], *rows]
    widths = [
        [cell_len(printable(cell if isinstance(cell, str) else cell[0])) for cell in row] for row in every
    ]
    widest = [max(column) for column in zip(*widths, strict=True)]
    lines = []
    for row, row_widths in zip(every, widths, strict=True):
        line: list[Span] = []
        for at, cell in enumerate(row):
            padding = " " * (widest[at] - row_widths[at])
            line += [padding, cell, "  "] if at in right else [cell, padding, "  "]
        lines.append(line[: -1 if len(row) - 1 in right else -2])
    return lines


class ProgressBar:
    """A `Progress` that shows one bar on a terminal, once the work has proved to be long."""

    def __init__(self, enabled: bool = True) -> None:
        self._enabled = enabled and is_fancy(sys.stderr)
        self._began = time.monotonic()
        self._bar: tuple[Progress, TaskID] | None = None
        self._stage = ""

    def __call__(self, stage: str, done: int, total: int) -> None:
        if not self._enabled or time.monotonic() - self._began < _QUIET_S:
            return
        if self._bar is None:
            from rich import progress

            columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
            shown = progress.Progress(
                "{task.description}", *columns, console=console(sys.stderr), transient=True
            )
            shown.start()
            self._bar = shown, shown.add_task(stage)
        if stage != self._stage:
            self._stage = stage
            self._bar[0].reset(self._bar[1], description=stage)
        self._bar[0].update(self._bar[1], completed=done, total=total)

    def close(self) -> None:
        if self._bar:
            self._bar[0].stop()
        self._bar, self._stage, self._began = None, "", time.monotonic()
