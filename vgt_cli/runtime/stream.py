"""One built file, decoded a piece at a time at the output's rate."""

import math
import os
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

READ_FRAMES = 8192
# Output frames decoded and thrown away before a point inside a take, so that the resampler has settled.
_LEAD_IN_FRAMES = 512


class StreamError(Exception):
    """Its argument is the reason that the play is stopped with."""


class Source(NamedTuple):
    path: str
    frames: int
    rate: int
    offset: int
    loops: int


class Stream:
    """Loops are joined before the resampler, which therefore hears no seam."""

    def __init__(self, source: Source, rate: int, elapsed: int) -> None:
        """Start `elapsed` output frames after the source's offset."""
        # Only at these steps do the frames of the two rates line up.
        common = math.gcd(source.rate, rate)
        steps = max(0, elapsed - (_LEAD_IN_FRAMES if source.rate != rate else 0)) // (rate // common)
        self._source = source
        self._count = source.offset + steps * (source.rate // common)
        self._skip = elapsed - steps * (rate // common)
        self._is_drained = False
        try:
            self._file = soundfile.SoundFile(source.path)
        except (soundfile.SoundFileError, OSError):
            raise StreamError("bad-file" if os.path.exists(source.path) else "missing-file") from None
        if (self._file.frames, self._file.samplerate) != (source.frames, source.rate):
            self.close()
            raise StreamError("bad-file")
        self._must_seek = self._count % source.frames > 0
        channels = 2 if self._file.channels == 2 else 1
        self._ready: Samples = np.zeros((channels, 0), np.float32)
        self._resampler = soxr.ResampleStream(source.rate, rate, channels) if source.rate != rate else None

    def close(self) -> None:
        self._file.close()

    def read(self, frames: int) -> Samples:
        """A row for each channel, one or two. It is shorter than asked for once the last pass is over."""
        while self._ready.shape[1] < frames and not self._is_drained:
            piece = self._decode()
            if self._resampler:
                piece = self._resampler.resample_chunk(piece, last=self._is_drained)
            skipped = min(self._skip, len(piece))
            self._skip -= skipped
            self._ready = np.concatenate([self._ready, piece[skipped:].T], axis=1)
        samples, self._ready = self._ready[:, :frames], self._ready[:, frames:]
        return samples

    def _decode(self) -> Samples:
        frames, loops = self._source.frames, self._source.loops
        at = self._count % frames
        wanted = 0 if 0 < loops * frames <= self._count else min(READ_FRAMES, frames - at)
        piece = np.empty((wanted, self._file.channels), np.float32)
        try:
            if self._must_seek:
                self._file.seek(at)
            if wanted and self._file.buffer_read_into(piece, "float32") < wanted:
                raise StreamError("bad-file")
        except soundfile.SoundFileError:
            raise StreamError("bad-file") from None
        self._count += wanted
        self._must_seek = at + wanted == frames
        self._is_drained = 0 < loops * frames <= self._count
        return piece.mean(axis=1, keepdims=True) if self._file.channels > 2 else piece
