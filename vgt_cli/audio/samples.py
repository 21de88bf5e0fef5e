"""PCM bytes to blocks of float samples, and back."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from vgt_cli.audio.facts import TakeError
from vgt_cli.audio.wav import WavLayout

Block = NDArray[np.float32]
"""Shaped (frames, channels), with full scale at 1."""

BLOCK_SAMPLES = 2**17
_LARGEST_FLOAT = 1000.0  # 60 dB past full scale: no recorder, but integers stored as floats, or noise.


def read_blocks(
    file: BinaryIO, layout: WavLayout, start: int = 0, stop: int | None = None
) -> Iterator[Block]:
    align = layout.channels * layout.sample_bytes
    stop = layout.frames if stop is None else stop
    step = BLOCK_SAMPLES // layout.channels
    for first in range(start, stop, step):
        wanted = min(step, stop - first) * align
        file.seek(layout.offset + first * align)
        raw = file.read(wanted)
        if len(raw) != wanted:
            raise TakeError("take-changed", "this file shrank while it was read", "run the command again")
        yield _decode(raw, layout, first).reshape(-1, layout.channels)


def _decode(raw: bytes, layout: WavLayout, first: int) -> Block:
    width = layout.sample_bytes
    if layout.is_float:
        floats = np.frombuffer(raw, f"{layout.order}f{width}")
        with np.errstate(invalid="ignore"):
            sound = np.abs(floats) <= _LARGEST_FLOAT
        if not sound.all():
            index = int(sound.argmin())
            seconds = (first + index // layout.channels) / layout.rate
            message = f"the sample at {seconds:.3f} s is `{floats[index]}`, which is no sound"
            raise TakeError("bad-samples", message, "export it again; a plug-in may have misbehaved")
        return floats.astype(np.float32)
    if width == 1:
        return (np.frombuffer(raw, np.uint8).astype(np.float32) - np.float32(128)) / np.float32(128)
    if width == 3:
        # Read each sample with one byte of its neighbour as the lowest, then mask that byte off.
        padded = b"\0" + raw if layout.order == "<" else raw + b"\0"
        whole = np.ndarray(len(raw) // 3, f"{layout.order}i4", padded, strides=3) & np.int32(-256)
        width = 4
    else:
        whole = np.frombuffer(raw, f"{layout.order}i{width}")
    samples: Block = whole.astype(np.float32)
    samples *= np.float32(2.0 ** (1 - 8 * width))
    return samples


def to_pcm(block: Block, sample_bytes: int) -> bytes:
    """Little-endian, 2 or 3 bytes wide. Samples that came from that width come back exactly."""
    full_scale = 2 ** (8 * sample_bytes - 1)
    scaled = block.reshape(-1) * np.float32(full_scale)
    np.clip(np.rint(scaled, out=scaled), -full_scale, full_scale - 1, out=scaled)
    if sample_bytes == 2:
        return scaled.astype("<i2").tobytes()
    return scaled.astype("<i4").view(np.uint8).reshape(-1, 4)[:, :3].tobytes()
