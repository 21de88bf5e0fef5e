"""The one gain that takes audio to a platform's loudness without passing its peak limit."""

import math
from typing import NamedTuple

from vgt_cli.project.platform import Platform


class Level(NamedTuple):
    gain_db: float = 0.0
    peak_limited_lu: float = 0.0
    """How far under the loudness target the peak limit keeps it."""


def sets_level(platform: Platform) -> bool:
    return platform.loudness_lufs is not None or platform.peak_dbtp is not None


def choose_level(lufs: float | None, dbtp: float | None, platform: Platform) -> Level:
    """In steps of 0.1 dB, so that no machine's rounding and no small retake changes the gain."""
    if dbtp is None or not sets_level(platform):
        return Level()
    headroom_db = math.floor(((platform.peak_dbtp or 0.0) - dbtp) * 10) / 10
    if platform.loudness_lufs is None or lufs is None:
        return Level(min(0.0, headroom_db))
    wanted_db = round(platform.loudness_lufs - lufs, 1)
    return Level(min(wanted_db, headroom_db), round(max(0.0, wanted_db - headroom_db), 1))
