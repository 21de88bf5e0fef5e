"""One module's part of a build: planned first, and written only once every module's plan is sound."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from vgt_cli.audio.facts import TakeError
from vgt_cli.audio.lipsync import place_shapes
from vgt_cli.bank import layout
from vgt_cli.bank.lines import Voice, pack_voices
from vgt_cli.core.diagnostics import Diagnostic, InputError, MachineError, Place, error, warning
from vgt_cli.core.files import holds, write_file, write_if_changed
from vgt_cli.core.takes import BuiltTake, Marker, MouthShape
from vgt_cli.pipeline import events_json
from vgt_cli.pipeline.encoding import Encode, Encoding
from vgt_cli.pipeline.modules import read_cues
from vgt_cli.pipeline.outputs import Outputs
from vgt_cli.pipeline.stamps import Stamp, stamp_of
from vgt_cli.pipeline.tables import event_table, script_banks
from vgt_cli.pipeline.take_index import take_diagnostic
from vgt_cli.pipeline.workspace import Workspace
from vgt_cli.project.paths import EVENTS_JSON
from vgt_cli.project.platform import Platform
from vgt_cli.rules.model import Module

_RECORD_VERSION = 1
_NOTICEABLE_LU = 0.5


class _Built(NamedTuple):
    """What is known of a built audio file, so that an unchanged one needs no look at the cache."""

    stamp: Stamp
    key: str
    sha256: str
    take: BuiltTake
    trimmed_s: float
    peak_limited_lu: float


class _Audio(NamedTuple):
    path: str
    line: str
    resource_id: int
    locale: str
    file: str
    scratch: bool
    lipsync: str | None
    encode: Encode
    built: _Built | None
    """None if the file has to be written."""


class Change(NamedTuple):
    file: str
    why: str


class ModuleBuild:
    def __init__(
        self, workspace: Workspace, module: Module, platform: Platform, encoding: Encoding, outputs: Outputs
    ) -> None:
        self._workspace = workspace
        self._platform = platform
        self._encoding = encoding
        self._outputs = outputs
        self._state_name = ("audio", workspace.project.shown(outputs.folder), module.name)
        self.summary = module.summary()
        self.changes: list[Change] = []
        self.banks_written = 0

        table = event_table(module, workspace.settings)
        self.events_json = workspace.project.root / module.folder / EVENTS_JSON
        text = events_json.json_text(events_json.to_json(table))
        self._new_text = None if holds(self.events_json, text) else text
        banks = script_banks(module, table)
        self._bank_paths = [
            *banks,
            *(layout.voice_file(each, module.name) for each in self.summary.voice_locales),
        ]
        self._new_banks = {
            path: bank for path, bank in banks.items() if not holds(outputs.folder / path, bank)
        }

        present = outputs.files(module.name)
        self._audio = list(self._plan_audio(module, present))
        self.obsolete = sorted(present.keys() - {*self._bank_paths, *(audio.path for audio in self._audio)})

    @property
    def encodes(self) -> list[Encode]:
        return [audio.encode for audio in self._audio if audio.built is None]

    def targets(self) -> Iterator[Path | str]:
        folder = self._outputs.folder
        if self._new_text is not None:
            yield self.events_json
        yield from (f"{folder}/{path}" for path in (*self._new_banks, *self.obsolete))
        yield from (f"{folder}/{audio.path}" for audio in self._audio if audio.built is None)
        for locale in self.summary.voice_locales:
            yield f"{folder}/{layout.voice_file(locale, self.summary.name)}"

    def remarks(self) -> Iterator[Diagnostic]:
        """Call once the encodes are cached."""
        if self._platform.loudness_lufs is None:
            return
        for audio in self._audio:
            made = audio.built or self._encoding.cache.get(audio.encode.key)
            if made and made.peak_limited_lu > _NOTICEABLE_LU:
                message = f"the peak limit keeps this take {made.peak_limited_lu:.1f} LU under loudness_lufs"
                hint = "tame its peaks in an audio editor, or lower loudness_lufs"
                yield warning("peak-limited", message, hint, Place(audio.file))

    def write(self) -> None:
        folder, name = self._outputs.folder, self.summary.name
        if self._new_text is not None:
            write_file(self.events_json, self._new_text)
        for path, bank in self._new_banks.items():
            write_file(folder / path, bank)
            self._wrote_bank(path)

        records = {}
        voices = defaultdict(list)
        for audio in self._audio:
            records[audio.path] = built = audio.built or self._write_audio(audio)
            take = built.take
            if audio.lipsync:
                take = take._replace(shapes=self._shapes(audio.lipsync, built))
            voices[audio.locale].append(Voice(audio.line, audio.resource_id, *take, audio.scratch))
        for locale, takes in voices.items():
            path = layout.voice_file(locale, name)
            bank = pack_voices(name, locale, self._platform.codec, self._platform.extension, takes)
            if write_if_changed(folder / path, bank):
                self._wrote_bank(path)
        if self.encodes or self.obsolete:
            self._workspace.state.save(records, _RECORD_VERSION, *self._state_name)
        self._outputs.look_again(name, {path: stamp_of(folder / path) for path in self._bank_paths}, voices)

    def _wrote_bank(self, path: str) -> None:
        self.banks_written += 1
        self.changes.append(Change(path, "its contents changed"))

    def _plan_audio(self, module: Module, present: dict[str, Stamp]) -> Iterator[_Audio]:
        saved = self._workspace.state.load(_RECORD_VERSION, *self._state_name) or {}
        for line, take, encode in self._encoding.encodes(module):
            path = layout.audio_file(take.locale, module.name, line.ids[0], self._platform.extension)
            built = _restored(saved[path]) if path in saved else None
            why = _why_write(built, encode, present.get(path))
            if why:
                self.changes.append(Change(path, why))
            yield _Audio(
                *(
                    path,
                    line.name,
                    line.ids[0],
                    take.locale,
                    take.file,
                    take.is_scratch,
                    take.lipsync,
                    encode,
                ),
                None if why or self._workspace.rehash else built,
            )

    def _write_audio(self, audio: _Audio) -> _Built:
        key, job = audio.encode
        target = f"{self._outputs.folder}/{audio.path}"
        cached = self._encoding.cache.copy_to(key, target)
        if cached is None:
            # Someone pruned the cache since it was checked.
            if faults := self._encoding.ensure([audio.encode]):
                raise InputError(*faults)
            cached = self._encoding.cache.copy_to(key, target)
        if cached is None:
            hint = "check the cache's disk, and that nothing is emptying it"
            raise MachineError(
                error("file-error", "the cache lost a take just encoded", hint, Place(audio.file))
            )
        return _Built(
            stamp_of(target), key, job.sha256, cached.take, cached.trimmed_s, cached.peak_limited_lu
        )

    def _shapes(self, file: str, built: _Built) -> tuple[MouthShape, ...]:
        try:
            cues = read_cues(self._workspace.project.root, file)
        except TakeError as fault:
            raise InputError(take_diagnostic(fault, file)) from None
        return place_shapes(cues, built)


def _restored(saved: tuple[Any, ...]) -> _Built:
    stamp, key, sha256, (frames, rate, channels, markers, mouth, _), *rest = saved
    take = BuiltTake(frames, rate, channels, tuple(Marker(*each) for each in markers), mouth)
    return _Built(stamp, key, sha256, take, *rest)


def _why_write(built: _Built | None, encode: Encode, stamp: Stamp | None) -> str | None:
    if built is None:
        return "it is new" if stamp is None else "nothing is known of the file there"
    if built.sha256 != encode.job.sha256:
        return "its take changed"
    if built.key != encode.key:
        return "the platform's settings, the encoder or its speaker's level changed"
    if built.stamp != stamp:
        return "it was missing" if stamp is None else "it was changed outside VGT"
    return None
