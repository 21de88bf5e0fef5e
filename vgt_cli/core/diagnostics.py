"""Problems as data: a stable code, a place, the fault and its remedy."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Place(NamedTuple):
    """`file` has forward slashes and is relative to the project's root when it lies inside it."""

    file: str | None = None
    sheet: str | None = None
    cell: str | None = None

    def __str__(self) -> str:
        inside = "!".join(part for part in (self.sheet, self.cell) if part)
        return ":".join(part for part in (self.file, inside) if part)


NOWHERE = Place()
_TABLE_FAULTS = ("bad-csv", "no-header", "no-module", "too-many-events")


class Diagnostic(NamedTuple):
    code: str
    severity: Severity
    file: str | None
    sheet: str | None
    cell: str | None
    message: str
    hint: str

    @property
    def place(self) -> Place:
        return Place(self.file, self.sheet, self.cell)

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    @property
    def hides_rows(self) -> bool:
        """An error of a whole file or table, not of one value: what else it holds is not known."""
        return self.is_error and (not self.cell or self.code in _TABLE_FAULTS)


def error(code: str, message: str, hint: str, place: Place = NOWHERE) -> Diagnostic:
    return Diagnostic(code, "error", *place, message, hint)


def warning(code: str, message: str, hint: str, place: Place = NOWHERE) -> Diagnostic:
    return Diagnostic(code, "warning", *place, message, hint)


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(found.is_error for found in diagnostics)


class VgtError(Exception):
    """A fault that ends a command, with the diagnostics to show for it."""

    exit_status = 1

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = list(diagnostics)

    def __str__(self) -> str:
        return "; ".join(found.message for found in self.diagnostics)


class InputError(VgtError):
    """The project or its input is at fault."""


class UsageError(VgtError):
    """The command line is at fault."""

    exit_status = 2


class MachineError(VgtError):
    """The machine is at fault: a missing program, a full disk, a read-only file."""

    exit_status = 3
