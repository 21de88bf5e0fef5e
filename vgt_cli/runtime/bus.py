"""The sum of the voices: gain ramps into it, and a limiter out of it."""

import numpy as np

from vgt_cli.runtime.space import Gains
from vgt_cli.runtime.stream import Samples, Stream

_RAMP_SECONDS = 0.005
_RELEASE_SECONDS = 0.5


class Bus:
    """Holds one block and a ramp beyond it, so that a fade-out is mixed at once and its file can close."""

    def __init__(self, rate: int, block_frames: int) -> None:
        self.frame = 0
        """The first that has not been taken."""
        self.ramp_frames = round(rate * _RAMP_SECONDS)
        rising = np.minimum(np.arange(1, block_frames + 2 * self.ramp_frames + 1) / self.ramp_frames, 1)
        self.ramp = np.array([1 - rising, rising], np.float32)
        """The shares of the old gain and the new, by frames since the change."""
        self._sum = np.zeros((2, block_frames + self.ramp_frames), np.float32)
        self._recovery = np.arange(1, block_frames + 1) / (rate * _RELEASE_SECONDS)
        self._limit = 1.0

    def add(self, frame: int, samples: Samples) -> None:
        start = frame - self.frame
        part = self._sum[:, start : start + samples.shape[1]]
        part += samples

    def take(self, out: Samples) -> None:
        frames, spare = len(out), self.ramp_frames
        block = self._sum[:, :frames]
        if self._limit < 1 or not np.abs(block).max() <= 1:
            block = self._limited(block)
        out[:, 0], out[:, 1] = block
        self._sum[:, :spare] = self._sum[:, frames : frames + spare]
        self._sum[:, spare:] = 0
        self.frame += frames

    def _limited(self, block: Samples) -> Samples:
        """The gain falls at once to what a peak needs, and climbs back slowly. It adds no delay."""
        block = np.nan_to_num(block)
        needed = 1 / np.maximum(np.abs(block).max(axis=0), 1)
        recovery = self._recovery[: block.shape[1]]
        gain = np.minimum(np.minimum.accumulate(needed - recovery), self._limit) + recovery
        self._limit = 1.0 if gain[-1] > 1 - 1e-9 else float(gain[-1])
        limited: Samples = np.clip(block * gain, -1, 1).astype(np.float32)
        return limited


class Channel:
    """A stream on its way into the bus."""

    def __init__(self, bus: Bus, stream: Stream, frame: int, gains: Gains) -> None:
        self.stream = stream
        self._bus, self._frame = bus, frame
        self._gains = self._ramp_from = gains
        self._ramped = bus.ramp_frames
        # A row for each ear: where its ramp starts, and where it ends.
        self._ends = np.array([gains, gains], np.float32).T.copy()
        self._steady = self._ends[:, 1:]

    def aim(self, frame: int, gains: Gains) -> None:
        """Ramp to these gains from that frame on."""
        if gains != self._gains:
            self.run(frame)
            done = min(1, self._ramped / self._bus.ramp_frames)
            (left, right), (to_left, to_right) = self._ramp_from, self._gains
            self._ramp_from = left + (to_left - left) * done, right + (to_right - right) * done
            self._gains, self._ramped = gains, 0
            ends = self._ends
            (ends[0, 0], ends[1, 0]), (ends[0, 1], ends[1, 1]) = self._ramp_from, gains

    def run(self, until: int) -> None:
        if until <= self._frame:
            return
        samples = self.stream.read(until - self._frame)
        if self._ramped < self._bus.ramp_frames:
            first, self._ramped = self._ramped, self._ramped + samples.shape[1]
            gains = self._ends @ self._bus.ramp[:, first : self._ramped]
        else:
            gains = self._steady
        self._bus.add(self._frame, samples * gains)
        self._frame = until
