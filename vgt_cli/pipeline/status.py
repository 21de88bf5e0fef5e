"""How far recording has come, by locale, module and speaker."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vgt_cli.core.diagnostics import Diagnostic
from vgt_cli.core.locales import COMMON
from vgt_cli.core.names import name_key
from vgt_cli.pipeline.stamps import list_folder
from vgt_cli.pipeline.whole import named_modules, whole_modules
from vgt_cli.pipeline.wording import word_count
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.platform import Platform
from vgt_cli.rules.model import Status
from vgt_cli.sheets.collector import collector_paused

STATUSES: tuple[Status, ...] = ("recorded", "stale", "scratch", "missing")


@dataclass(slots=True)
class Tally:
    recorded: int = 0
    stale: int = 0
    scratch: int = 0
    missing: int = 0
    words_to_record: int = 0
    seconds: float = 0.0
    """Of the actors' takes, stale or not."""
    built_bytes: int = 0

    @property
    def counts(self) -> dict[Status, int]:
        return dict(zip(STATUSES, (self.recorded, self.stale, self.scratch, self.missing), strict=True))

    @property
    def lines(self) -> int:
        return self.recorded + self.to_record

    @property
    def to_record(self) -> int:
        return self.stale + self.scratch + self.missing

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means finished."""
        return 100 * self.recorded // self.lines if self.lines else 0

    def add(self, status: Status, words: int, seconds: float, size: int) -> None:
        setattr(self, status, getattr(self, status) + 1)
        self.words_to_record += words
        self.seconds += seconds
        self.built_bytes += size


class Outstanding(NamedTuple):
    status: Status
    locale: str
    module: str
    line: str
    speaker: str
    words: str | None
    recorded_words: str | None


Tallies = dict[tuple[str, str], Tally]
"""By a name and a locale."""


@dataclass
class Production:
    name: str
    platform: str
    locales: dict[str, Tally]
    modules: Tallies = field(default_factory=lambda: defaultdict(Tally))
    speakers: Tallies = field(default_factory=lambda: defaultdict(Tally))
    outstanding: list[Outstanding] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


@collector_paused()
def production_status(
    workspace: Workspace, platform: Platform, modules: Sequence[str] | None, locales: Sequence[str]
) -> Production:
    """Of the lines that the sheets name. A `common` take counts in every locale that it serves."""
    result = Production(workspace.project.root.name, platform.name, {each: Tally() for each in locales})
    voice = workspace.project.build_folder(platform.name) / "voice"
    built = set(list_folder(str(voice))[1])
    spellings: dict[str, str] = {}
    for module in whole_modules(
        workspace, named_modules(workspace, modules), result.diagnostics, measure=True
    ):
        sizes = {
            (locale, name.partition(".")[0]): size
            for locale in built & {*locales, COMMON}
            for name, size, *_ in list_folder(f"{voice}/{locale}/{module.name}")[0]
        }
        for line in module.lines.values():
            if line.script is None:
                continue
            speaker = spellings.setdefault(name_key(line.script.speaker), line.script.speaker)
            for locale, whole in result.locales.items():
                status, take, words = line.status(locale), line.take_for(locale), None
                if status != "recorded":
                    words = line.words(locale)
                    said = take.record.words if status == "stale" and take and take.record else None
                    result.outstanding.append(
                        Outstanding(status, locale, module.name, line.name, speaker, words, said)
                    )
                seconds = take.facts.seconds if take and take.facts and status != "scratch" else 0.0
                size = sizes.get((take.locale, str(line.id)), 0) if take else 0
                count = word_count(words)
                for tally in (whole, result.modules[module.name, locale], result.speakers[speaker, locale]):
                    tally.add(status, count, seconds, size)
    result.speakers = dict(sorted(result.speakers.items(), key=lambda item: name_key(item[0][0])))
    return result


def bar_widths(tally: Tally, width: int) -> dict[Status, int]:
    """Whole cells that add up to `width`, in which even one line in a million shows."""
    widths = {status: max(1, round(width * n / tally.lines)) for status, n in tally.counts.items() if n}
    if widths:
        widths[max(widths, key=lambda status: widths[status])] += width - sum(widths.values())
    return widths
