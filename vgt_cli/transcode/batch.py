"""One batch, in whichever process runs it: check the sources, condition, encode, check the outputs."""

import errno
import hashlib
import io
import math
import os
import shutil
import struct
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from vgt_cli.audio.facts import TakeError
from vgt_cli.audio.inspect import IN_MEMORY_BYTES
from vgt_cli.audio.wav import plain_header
from vgt_cli.core.diagnostics import MachineError, error
from vgt_cli.core.takes import BuiltTake
from vgt_cli.core.workers import work_folder
from vgt_cli.project.platform import Platform
from vgt_cli.transcode.backends import BACKENDS, Bench, EncoderFault, Handover
from vgt_cli.transcode.cache import CachedTake
from vgt_cli.transcode.encoders import needs_encoder
from vgt_cli.transcode.jobs import Job
from vgt_cli.transcode.outputs import check_output

Keep = Callable[[str, CachedTake, BinaryIO], None]
"""Takes each good result: its key, its description and its audio."""


def encode_batch(platform: Platform, root: Path, keep: Keep, jobs: Mapping[str, Job]) -> dict[str, TakeError]:
    """Returns the failures by key. Raises MachineError or OSError if the fault is no one take's."""
    from vgt_cli.audio.condition import condition

    failures = {}
    with work_folder() as folder:
        bench = Bench(platform, root, folder)
        ready = {}
        for key, job in jobs.items():
            # Named for the key alone, since an encoder may write the name into the file.
            name = key[:20]
            try:
                with _snapshot(job, folder) as source, open(bench.path(f"{name}-in.wav"), "wb") as target:
                    made = condition(source, target, platform, job.level)
            except TakeError as failure:
                failures[key] = failure
                continue
            except OSError as failure:
                failure.filename = failure.filename or folder
                raise
            output = f"{name}.{platform.extension}" if needs_encoder(platform) else f"{name}-in.wav"
            ready[Handover(f"{name}-in.wav", output, made.take)] = key, made

        for file, outcome in _Encoder(bench).encode(list(ready)):
            key, made = ready[file]
            if isinstance(outcome, EncoderFault):
                hint = (
                    "check that the platform's codec suits this take's rate and channels, or export it again"
                )
                failures[key] = TakeError("transcode-failed", f"the encoder {outcome}", hint)
                continue
            with open(bench.path(file.output), "rb") as audio:
                size = os.fstat(audio.fileno()).st_size
                keep(key, CachedTake(outcome, made.trimmed_s, made.peak_limited_lu, size), audio)
    return failures


def source_gone() -> TakeError:
    return TakeError("take-changed", "this file went away during the build", "run the command again")


@contextmanager
def _snapshot(job: Job, folder: str) -> Iterator[BinaryIO]:
    """A private copy of the source, so that the bytes that were hashed are the bytes that are encoded."""
    try:
        is_small = os.path.getsize(job.source) <= IN_MEMORY_BYTES
    except FileNotFoundError:
        raise source_gone() from None
    with io.BytesIO() if is_small else tempfile.TemporaryFile(dir=folder) as copy:
        digest = hashlib.sha256()
        with open(job.source, "rb") as source:
            while piece := source.read(2**20):
                digest.update(piece)
                copy.write(piece)
        if digest.hexdigest() != job.sha256:
            raise TakeError("take-changed", "this file changed after it was checked", "run the command again")
        yield copy


class _Encoder:
    """Runs a back end, and halves a failed group until the bad takes stand alone."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._backend = BACKENDS[bench.platform.transcoder]
        self._has_worked = False

    def encode(self, files: list[Handover]) -> Iterator[tuple[Handover, BuiltTake | EncoderFault]]:
        if not needs_encoder(self._bench.platform):
            yield from ((file, file.take) for file in files)
            return
        step = self._backend.files_per_run
        groups = [files[at : at + step] for at in range(0, len(files), step)]
        while groups:
            group = groups.pop(0)
            failed = []
            for file, outcome in zip(group, self._attempt(group), strict=True):
                if isinstance(outcome, EncoderFault):
                    self._rule_out_the_machine(outcome)
                    if len(group) > 1:
                        failed.append(file)
                        continue
                yield file, outcome
            half = len(failed) // 2
            groups += [part for part in (failed[:half], failed[half:]) if part]

    def _attempt(self, group: list[Handover]) -> list[BuiltTake | EncoderFault]:
        bench = self._bench
        for file in group:
            with suppress(FileNotFoundError):
                os.unlink(bench.path(file.output))
        try:
            self._backend.encode(bench, group)
        except EncoderFault as fault:
            return [fault] * len(group)
        outcomes: list[BuiltTake | EncoderFault] = []
        for file in group:
            try:
                outcomes.append(check_output(bench.path(file.output), file.take, bench.platform))
                self._has_worked = True
            except EncoderFault as fault:
                outcomes.append(fault)
        return outcomes

    def _rule_out_the_machine(self, fault: EncoderFault) -> None:
        """Before any take is blamed: is there room, and does the encoder work on a plain tone?"""
        platform, _, folder = self._bench
        if "No space left on device" in str(fault) or shutil.disk_usage(folder).free < 2**20:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), os.path.dirname(folder))
        if self._has_worked:
            return
        (outcome,) = self._attempt([self._tone()])
        if isinstance(outcome, EncoderFault):
            message = f"the encoder of platform `{platform.name}` fails even on a test tone: it {outcome}"
            hint = f"check `[platforms.{platform.name}]` in configs/vgt.toml, and try the encoder by hand"
            raise MachineError(error("encoder-broken", message, hint))

    def _tone(self) -> Handover:
        from vgt_cli.audio.condition import built_rate

        platform = self._bench.platform
        rate, channels = built_rate(48000, platform), platform.channels or 1
        wave = (round(8000 * math.sin(frame / 10)) for frame in range(rate // 2))
        with open(self._bench.path("tone-in.wav"), "wb") as file:
            file.write(plain_header(rate // 2, rate, channels, 2))
            file.write(b"".join(struct.pack("<h", sample) * channels for sample in wave))
        return Handover("tone-in.wav", f"tone.{platform.extension}", BuiltTake(rate // 2, rate, channels))
