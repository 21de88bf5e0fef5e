"""What the readers of the four kinds of bank have in common."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Self, TypeVar

from vgt_cli.bank.container import KIND_NAMES, Container, Record

Value = TypeVar("Value")
Decoded = TypeVar("Decoded")


class Reader(Mapping[str, Value]):
    """A read-only mapping from names to records, decoded one at a time. Threads may share it."""

    _KIND: ClassVar[int]

    def __init__(self, container: Container) -> None:
        self._container = container
        try:
            if container.kind != self._KIND:
                found = KIND_NAMES.get(container.kind, str(container.kind))
                raise container.fault(
                    "wrong-kind", f"the bank's kind is {found}, not {KIND_NAMES[self._KIND]}"
                )
            self._checked(self._read_meta, container.meta())
        except BaseException:
            container.close()
            raise

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Map the file. Raises OSError if it cannot be opened, and BankError if it is no whole bank."""
        return cls(Container.open(path))

    @classmethod
    def from_bytes(cls, data: bytes, path: str = "") -> Self:
        """Read a bank that is already in memory; `path` is only for error messages."""
        return cls(Container(data, path))

    def close(self) -> None:
        self._container.close()

    def verify(self) -> None:
        """Check every byte that a look-up could use."""
        self._container.verify()
        for record in self._container.records():
            self._checked(self._decode, record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __getitem__(self, name: str) -> Value:
        record = self._container.find(name) if isinstance(name, str) else None
        if record is None:
            raise KeyError(name)
        return self._checked(self._decode, record)

    def __iter__(self) -> Iterator[str]:
        return (record[0] for record in self._container.records())

    def __len__(self) -> int:
        return self._container.count

    def _read_meta(self, meta: Record) -> None:
        raise NotImplementedError

    @staticmethod
    def _decode(record: Record) -> Value:
        raise NotImplementedError

    def _checked(self, decode: Callable[[Record], Decoded], record: Record) -> Decoded:
        try:
            return decode(record)
        except (ValueError, TypeError, LookupError, AttributeError):
            raise self._container.fault(
                "bad-record", f"the record `{record[0]}` has the wrong shape"
            ) from None


def without_defaults(fields: Record, defaults: Record) -> Record:
    """Trailing fields at their default are left out, which keeps most records to a few bytes."""
    while defaults and fields[-1] == defaults[-1]:
        fields, defaults = fields[:-1], defaults[:-1]
    return fields


def with_defaults(fields: Record, required: int, defaults: Record) -> list[Any]:
    """The inverse, which also drops the fields that a later VGT added."""
    if len(fields) < required:
        raise ValueError("too few fields")
    return (fields + defaults[len(fields) - required :])[: required + len(defaults)]
