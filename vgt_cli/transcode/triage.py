"""Run a back end, and tell a bad take from a bad encoder or a full disk."""

import errno
import math
import os
import shutil
import struct
from collections.abc import Iterator
from contextlib import suppress

from vgt_cli.audio.wav import plain_header
from vgt_cli.core.diagnostics import MachineError, error
from vgt_cli.core.takes import BuiltTake
from vgt_cli.transcode.backends import BACKENDS, Bench, EncoderFault, Handover
from vgt_cli.transcode.encoders import needs_encoder
from vgt_cli.transcode.outputs import check_output


class Triage:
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
