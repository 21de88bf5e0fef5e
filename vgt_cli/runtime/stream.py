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
_LARGEST_OPUS_PACKET_FRAMES = 5760
_LARGEST_OGG_PAGE_BYTES = 65_307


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
        start = self._count % frames
        # libsndfile garbles a read that starts in an Opus file's last packet, so none is left to start there.
        end = start + READ_FRAMES if frames - start > READ_FRAMES + _LARGEST_OPUS_PACKET_FRAMES else frames
        if 0 < loops * frames <= self._count:
            end = start
        try:
            first = self._seek_before(start) if self._must_seek else start
            piece = np.empty((end - first, self._file.channels), np.float32)
            if len(piece) and self._file.buffer_read_into(piece, "float32") < len(piece):
                raise StreamError("bad-file")
        except (soundfile.SoundFileError, OSError):
            raise StreamError("bad-file") from None
        self._count += end - start
        self._must_seek = end == frames
        self._is_drained = 0 < loops * frames <= self._count
        piece = piece[start - first :]
        if self._file.channels > 2:
            return np.asarray(piece.mean(axis=1, keepdims=True), np.float32)
        return piece

    def _seek_before(self, frame: int) -> int:
        """As near to it as is safe: libsndfile also lands late in a Vorbis file's last page."""
        if frame and self._file.subtype == "VORBIS":
            frame = min(frame, _before_last_page(self._source.path))
        frame = max(0, min(frame, self._source.frames - _LARGEST_OPUS_PACKET_FRAMES - 1))
        self._file.seek(frame)
        return frame


def _before_last_page(path: str) -> int:
    """The last frame of an Ogg file's last page but one."""
    with open(path, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - 2 * _LARGEST_OGG_PAGE_BYTES))
        tail = file.read()
    page = tail.rfind(b"OggS", 0, tail.rfind(b"OggS"))
    return max(0, int.from_bytes(tail[page + 6 : page + 14], "little", signed=True) - 1) if page >= 0 else 0
