"""A module as the checks see it: its script, its IDs and its takes, joined by line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from vgt_cli.audio.facts import TakeFacts
from vgt_cli.core.diagnostics import Place
from vgt_cli.core.locales import COMMON, with_parents
from vgt_cli.core.script import ModuleScript, ScriptLine
from vgt_cli.core.words import same_words
from vgt_cli.project.locks import SCRATCH, TakeRecord

Status = Literal["recorded", "stale", "scratch", "missing"]


class Take(NamedTuple):
    locale: str
    file: str
    """Relative to the project's root."""
    sha256: str
    facts: TakeFacts | None
    """None unless the module was loaded with measurements and the file is a sound WAV."""
    record: TakeRecord | None
    """The record for exactly this audio; None if it was saved into `audio/` and not yet imported."""
    lipsync: str | None
    """A Rhubarb file beside it, relative to the project's root."""

    @property
    def is_scratch(self) -> bool:
        return self.record is not None and self.record.kind == SCRATCH


@dataclass(slots=True)
class Line:
    name: str
    script: ScriptLine | None = None
    ids: Sequence[int] = ()
    """The one in use, then its aliases."""
    takes: dict[str, Take] = field(default_factory=dict)
    renamed_to: tuple[str, str] | None = None
    """The module and line that this name became, if it has no ID of its own now."""

    @property
    def id(self) -> int | None:
        return self.ids[0] if self.ids else None

    @property
    def is_stranded(self) -> bool:
        """Its takes came from another branch, after the line had left this name."""
        return self.renamed_to is not None and self.script is None

    def words(self, locale: str) -> str | None:
        """A `de-CH` voice says the `de` text if it has none of its own, but never another language's."""
        text = self.script.text if self.script else {}
        return text.get(locale) or next(filter(None, map(text.get, with_parents(locale))), None)

    def is_stale(self, take: Take) -> bool:
        """Unknown words, on either side, are never stale."""
        made_for, words = take.record.words if take.record else None, self.words(take.locale)
        return made_for is not None and words is not None and not same_words(made_for, words)

    def take_for(self, locale: str) -> Take | None:
        """The take that a build would hold for this locale, without falling back to another language."""
        return (self.takes.get(locale) or self.takes.get(COMMON)) if self.ids else None

    def status(self, locale: str) -> Status:
        take = self.take_for(locale)
        if take is None:
            return "missing"
        return "scratch" if take.is_scratch else "stale" if self.is_stale(take) else "recorded"


class ModuleSummary(NamedTuple):
    """The little that checks across modules need, so that a build need not load unchanged ones."""

    name: str
    lines: int
    voice_locales: Sequence[str]
    text_locales: Sequence[str]
    text_columns: Sequence[str]
    sheet_file: str | None


@dataclass(slots=True)
class Module:
    name: str
    folder: str
    """Relative to the project's root."""
    script: ModuleScript
    lines: dict[str, Line]
    """By `name_key`: those of the sheets in their order, then those with only an ID or a file."""
    take_records: dict[str, dict[int, list[TakeRecord]]]
    """By locale, then ID."""

    def numbered_takes(self) -> Iterator[tuple[Line, Take]]:
        """The takes that a build holds."""
        return ((line, take) for line in self.lines.values() if line.ids for take in line.takes.values())

    def records(self, line: Line, locale: str) -> list[TakeRecord]:
        by_id = self.take_records.get(locale, {})
        return [record for each in line.ids for record in by_id.get(each, ())]

    def next_record(self, line: Line, locale: str, kind: str, sha256: str, words: str | None) -> TakeRecord:
        revision = 1 + max((record.revision for record in self.records(line, locale)), default=0)
        return TakeRecord(line.ids[0], revision, kind, sha256, words)

    def place(self, line: Line) -> Place:
        """The line's first cell, or failing that one of its files."""
        if line.script:
            return line.script.place()
        return Place(next((take.file for take in line.takes.values()), self.folder))

    def summary(self) -> ModuleSummary:
        written = self.script.lines.values()
        return ModuleSummary(
            self.name,
            len(self.lines),
            sorted({take.locale for _, take in self.numbered_takes()}),
            sorted({locale for line in written for locale in line.text}),
            sorted(self.script.text_locales),
            next((line.rows[0].file for line in written), None),
        )


def record_for(records: Sequence[TakeRecord], sha256: str) -> TakeRecord | None:
    """The file on disk says which take is current; its latest record says what it is."""
    fitting = [record for record in records if record.sha256 == sha256]
    return max(fitting, key=lambda record: (record.revision, record.words or ""), default=None)
