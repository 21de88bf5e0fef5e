"""The hashes and measurements of takes, remembered so that a file is read only when it has changed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from vgt_cli.audio.facts import FACTS_VERSION, TakeError, TakeFacts, pack_facts
from vgt_cli.core.diagnostics import Diagnostic, Place, error
from vgt_cli.core.files import file_sha256
from vgt_cli.core.progress import Progress
from vgt_cli.core.workers import Workers
from vgt_cli.pipeline.stamps import Stamp, Stamped
from vgt_cli.pipeline.state import State
from vgt_cli.pipeline.survey import ModuleFolder, Survey, is_junk, is_wav
from vgt_cli.project.paths import Project

_BATCH = 32
# Below this, starting worker processes costs more than the reading that they would share.
_PARALLEL_BYTES = 50_000_000


class Seen(NamedTuple):
    stamp: Stamp | None
    """None if it could not be trusted."""
    sha256: str
    facts: bytes | None = None
    fault: tuple[str, str, str] | None = None
    """The code, message and hint of a file that is no sound WAV."""

    @property
    def is_measured(self) -> bool:
        return self.facts is not None or self.fault is not None


class Reading(NamedTuple):
    path: str
    size: int
    measure: bool
    known: Seen | None = None


def take_diagnostic(fault: TakeError, file: str) -> Diagnostic:
    return error(fault.code, fault.message, fault.hint, Place(file))


def _read(reading: Reading) -> Seen:
    path, _, measure, known = reading
    if known or not measure:
        sha256 = file_sha256(path)
        seen = known if known and known.sha256 == sha256 else Seen(None, sha256)
        if seen.is_measured or not measure:
            return seen
    from vgt_cli.audio.inspect import inspect_take

    try:
        facts = inspect_take(path)
    except TakeError as fault:
        return Seen(None, file_sha256(path), None, (fault.code, fault.message, fault.hint))
    return Seen(None, facts.sha256, pack_facts(facts))


def _read_batch(batch: Sequence[Reading]) -> list[Seen]:
    return [_read(reading) for reading in batch]


def read_takes(
    readings: Sequence[Reading], workers: Workers, progress: Progress
) -> Iterator[tuple[Reading, Seen]]:
    """Hash the files, and measure those that ask for it, in no order."""
    batches = [readings[start : start + _BATCH] for start in range(0, len(readings), _BATCH)]
    effort = sum((reading.size + 20_000) * (5 if reading.measure else 1) for reading in readings)
    if effort >= _PARALLEL_BYTES:
        results = workers.map(_read_batch, batches)
    else:
        results = ((batch, _read_batch(batch)) for batch in batches)
    done = 0
    for batch, seen in results:
        done += len(batch)
        progress("Checking takes", done, len(readings))
        yield from zip(batch, seen, strict=True)


class TakeIndex:
    def __init__(self, project: Project, survey: Survey, state: State, rehash: bool) -> None:
        self._root = project.root
        self._clock = survey.clock
        self._state = state
        self._rehash = rehash
        self._current: dict[str, dict[str, Seen]] = {}

    def refresh(
        self, folders: Iterable[ModuleFolder], measure: bool, workers: Workers, progress: Progress
    ) -> None:
        """Bring several modules up to date at once, so that the work spreads over all cores."""
        readings = []
        waiting: dict[str, tuple[ModuleFolder, Stamped]] = {}
        for folder in folders:
            saved = self._current.get(folder.path)
            proven = saved is not None
            saved = saved if saved is not None else self._load(folder.path)
            current = self._current[folder.path] = {}
            for stamped in _wav_files(folder):
                known = saved.get(stamped[0])
                unchanged = proven or (known is not None and known.stamp == stamped[1:] and not self._rehash)
                if known and unchanged and (known.is_measured or not measure):
                    current[stamped[0]] = known
                else:
                    readings.append(Reading(f"{self._root}/{stamped[0]}", stamped[1], measure, known))
                    waiting[readings[-1].path] = folder, stamped

        try:
            for reading, seen in read_takes(readings, workers, progress):
                folder, stamped = waiting[reading.path]
                stamp = stamped[1:] if self._clock.trusts([stamped]) else None
                self._current[folder.path][stamped[0]] = seen._replace(stamp=stamp)
        finally:
            for path in {folder.path for folder, _ in waiting.values()}:
                self._state.save(self._current[path], FACTS_VERSION, "takes", path)

    def files(self, folder: ModuleFolder) -> dict[str, Seen]:
        """By path from the project's root. Call `refresh` first."""
        return self._current[folder.path]

    def remember(self, module_folder: str, files: dict[str, tuple[Stamp, TakeFacts]]) -> None:
        """Keep what import learnt of the files that it has just written."""
        known = self._load(module_folder)
        known.update(
            {path: Seen(stamp, facts.sha256, pack_facts(facts)) for path, (stamp, facts) in files.items()}
        )
        self._state.save(known, FACTS_VERSION, "takes", module_folder)

    def _load(self, module_folder: str) -> dict[str, Seen]:
        saved = self._state.load(FACTS_VERSION, "takes", module_folder) or {}
        return {path: Seen(*seen) for path, seen in saved.items()}


def _wav_files(folder: ModuleFolder) -> Iterator[Stamped]:
    for locale, audio in folder.audio_folders.items():
        for name, size, modified, changed in folder.audio_files(locale):
            if is_wav(name) and not is_junk(name):
                yield f"{audio}/{name}", size, modified, changed
