"""The game's context, and the filters that test it."""

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple

from vgt_cli.core.filters import WORD_OPS, Filter, word_numbers
from vgt_cli.core.names import bank_key

Value = str | float | bool
Context = Mapping[bytes, bytes | float]
"""Fields and text as bank keys, and numbers as doubles."""

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}


def context_value(value: Value) -> bytes | float:
    # What a comparison of numpy's gives is no `bool`, and would otherwise count as the number 1 or 0.
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool):
        return b"true" if value else b"false"
    return bank_key(value) if isinstance(value, str) else float(value)


def make_context(fields: Mapping[str, Value | None] | None) -> dict[bytes, bytes | float]:
    given = (fields or {}).items()
    return {bank_key(field): context_value(value) for field, value in given if value is not None}


class Condition(NamedTuple):
    """A filter, ready to test."""

    field: bytes
    op: str
    numbers: tuple[float, ...]
    words: frozenset[bytes] = frozenset()

    @classmethod
    def of(cls, written: Filter) -> "Condition":
        field, op, value = written
        if op in WORD_OPS:
            return cls(bank_key(field), op, tuple(word_numbers(value)), frozenset(map(bank_key, value)))
        return cls(bank_key(field), op, tuple(map(float, value if op == "range" else [value])))

    def accepts(self, value: bytes | float | None) -> bool:
        if value is None:
            return False
        if self.op in WORD_OPS:
            found = value in self.words if isinstance(value, bytes) else value in self.numbers
            return found == (self.op == "in")
        if isinstance(value, bytes):
            return False
        if self.op == "range":
            return self.numbers[0] <= value <= self.numbers[1]
        return _COMPARISONS[self.op](value, self.numbers[0])
