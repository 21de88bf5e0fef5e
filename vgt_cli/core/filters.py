"""A condition on one field of the game's context."""

import math
import re
from typing import Any, NamedTuple

# A bank stores an operator as its position, so this only ever grows at the end.
OPS = ("in", "not_in", "lt", "le", "gt", "ge", "range")
WORD_OPS = ("in", "not_in")
SIGNS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


class Filter(NamedTuple):
    field: str
    op: str
    value: Any
    """A list of words for `in` and `not_in`, `[low, high]` (both included) for `range`, else a number."""

    def __str__(self) -> str:
        """As a designer would type it in the cell."""
        if self.op in WORD_OPS:
            return ("!" if self.op == "not_in" else "") + "|".join(self.value)
        if self.op == "range":
            return f"{self.value[0]:.15g}..{self.value[1]:.15g}"
        return f"{SIGNS[self.op]}{self.value:.15g}"


def plain_number(word: str) -> float | None:
    """The finite decimal number that a word spells, if it does."""
    if not _NUMBER.fullmatch(word):
        return None
    number = float(word)
    return number if math.isfinite(number) else None


def word_numbers(words: list[str]) -> list[float]:
    """The words that a number in the context can equal."""
    return [number for word in words if (number := plain_number(word)) is not None]
